package lanemath

import "math"

const (
	// π in three parts. The first two are short, so their multiples are exact.
	piHigh   = 201.0 / 64
	piMiddle = 0x1.fb4p-11
	piLow    = math.Pi - piHigh - piMiddle

	// Beyond this, neighbouring float32 values are an eighth of a radian apart.
	maxAngle = 1 << 20
)

// Sin returns the sine of x, which never leaves [-1, 1].
//
// It is within 3 ulp for |x| ≤ 100, and within 2e-7 of the true value for
// |x| ≤ 10,000. Further out the error stays below the spacing of float32
// values at x. For |x| > 2²⁰ the result is NaN.
func Sin(x float32) float32 {
	shifted := mulAdd(x, 1/math.Pi, roundingShift)
	return sinReduced(x, shifted-roundingShift, shifted)
}

// Cos returns the cosine of x, with the range and accuracy of [Sin].
func Cos(x float32) float32 {
	shifted := mulAdd(x, 1/math.Pi, 0.5) + roundingShift
	return sinReduced(x, shifted-roundingShift-0.5, shifted)
}

// sinReduced returns sin(x - halfTurns·π), negated if the whole number held in
// shifted is odd.
func sinReduced(x, halfTurns, shifted float32) float32 {
	if !(Abs(x) <= maxAngle) {
		return notANumber()
	}
	r := x - float32(halfTurns*piHigh) - float32(halfTurns*piMiddle) - float32(halfTurns*piLow)
	// Minimax on ±π/2, with a relative error of 6e-9.
	square := float32(r * r)
	p := mulAdd(square, 2.60579145e-06, -0.000198096677)
	p = mulAdd(square, p, 0.00833306834)
	p = mulAdd(square, p, -0.166666597)
	return flipSign(withinOne(float32(r*mulAdd(square, p, 1))), math.Float32bits(shifted)<<31)
}

// withinOne undoes rounding past ±1, which would make sqrt(1 - sin²x) NaN.
// Signed bits order the positive floats, and unsigned bits the negative ones.
func withinOne(x float32) float32 {
	const oneBits = 127 << fractionWidth
	bits := uint32(min(int32(math.Float32bits(x)), oneBits))
	return math.Float32frombits(min(bits, signBit|oneBits))
}
