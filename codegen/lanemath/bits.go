package lanemath

import "math"

// The layout of a float32.
const (
	fractionWidth = 23
	signBit       = 1 << 31
	infinityBits  = 255 << fractionWidth
	minNormalBits = 1 << fractionWidth
	minNormal     = 0x1p-126
)

// roundingShift, added to a number below 2²² in size, rounds it to a whole
// number and leaves that number in the low bits of the sum. This spares a
// conversion to int32, on which CPUs disagree when the value is out of range.
const roundingShift = 0x1.8p23

func infinity() float32 { return math.Float32frombits(infinityBits) }

func notANumber() float32 { return math.Float32frombits(infinityBits | 1<<(fractionWidth-1)) }

// scaledBits returns the bits of x·2ⁿ, given n + roundingShift. They mean
// nothing unless the product is a normal number.
func scaledBits(x, shifted float32) uint32 {
	return math.Float32bits(x) + math.Float32bits(shifted)<<fractionWidth
}

// flipSign negates x if the top bit of flip, its only bit, is set.
func flipSign(x float32, flip uint32) float32 {
	return math.Float32frombits(math.Float32bits(x) ^ flip)
}

// mulAdd returns x·y + z with the product rounded, so that no CPU fuses the two.
func mulAdd(x, y, z float32) float32 { return float32(x*y) + z }
