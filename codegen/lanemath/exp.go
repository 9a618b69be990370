package lanemath

import "math"

const (
	// ln 2 in two parts. The first is short, so its multiples are exact.
	ln2High = 355.0 / 512
	ln2Low  = math.Ln2 - ln2High

	// The arguments for which Exp gives a normal number.
	expLowest  = -87.33654
	expHighest = 88.72283

	// From here on tanh rounds to 1.
	tanhSaturated = 10
)

// Exp returns eˣ to within 3 ulp. It overflows to +Inf, and gives 0 where the
// result would be subnormal, since CPUs are slow with such numbers.
func Exp(x float32) float32 {
	if x < expLowest {
		return 0
	}
	if !(x <= expHighest) {
		return x + infinity() // Keeps a NaN.
	}
	shifted := mulAdd(x, math.Log2E, roundingShift)
	n := shifted - roundingShift
	r := mulAdd(n, -ln2Low, mulAdd(n, -ln2High, x))
	return math.Float32frombits(scaledBits(1+expMinusOne(r), shifted))
}

// Tanh returns the hyperbolic tangent of x to within 11 ulp. It is exactly odd
// and never leaves [-1, 1].
func Tanh(x float32) float32 {
	size := Abs(x)
	if size > tanhSaturated {
		size = tanhSaturated
	}
	// tanh x = g/(g+2) for g = e²ˣ-1, which does not cancel near zero. The
	// quotient flattens as n grows, so ln 2 needs no second part.
	twice := size + size
	shifted := mulAdd(twice, math.Log2E, roundingShift)
	r := mulAdd(shifted-roundingShift, -math.Ln2, twice)
	scale := math.Float32frombits(scaledBits(1, shifted))
	grown := mulAdd(scale, expMinusOne(r), scale-1)
	return flipSign(grown/(grown+2), math.Float32bits(x)&signBit)
}

// expMinusOne returns eʳ-1 for |r| ≤ ½ ln 2. The polynomial minimises the
// greatest relative error of eʳ, which is 1.1e-7.
func expMinusOne(r float32) float32 {
	p := mulAdd(r, 0.00831267703, 0.0418906175)
	p = mulAdd(r, p, 0.166671142)
	p = mulAdd(r, p, 0.499992281)
	return float32(r * mulAdd(r, p, 1))
}
