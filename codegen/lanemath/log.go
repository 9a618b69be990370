package lanemath

import "math"

const sqrtHalfBits = 0x3f3504f3

// Log returns the natural logarithm of x to within 5 ulp. It gives NaN for a
// negative x, and -Inf for zero and for subnormal numbers, which count as zero.
func Log(x float32) float32 {
	if x < 0 {
		return notANumber()
	}
	if x < minNormal {
		return -infinity()
	}
	if !(x <= math.MaxFloat32) {
		return x
	}
	exponent, rest := logParts(x)
	return mulAdd(exponent, math.Ln2, rest)
}

// logParts splits ln x into exponent·ln 2 + rest, with a whole exponent and
// |rest| ≤ ½ ln 2, for a positive normal x.
func logParts(x float32) (exponent, rest float32) {
	bits := math.Float32bits(x)
	whole := int32(bits-sqrtHalfBits) >> fractionWidth
	m := math.Float32frombits(bits - uint32(whole)<<fractionWidth)
	// ln m = 2 atanh s. One division replaces five terms of a series in m-1:
	// this minimax polynomial has a relative error of 1.2e-7.
	s := (m - 1) / (m + 1)
	square := float32(s * s)
	p := mulAdd(square, 0.412971228, 0.666522026)
	return float32(whole), float32(s * mulAdd(square, p, 2.00000024))
}
