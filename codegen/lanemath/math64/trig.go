package math64

import "math"

const (
	// π/2 in four parts. The first three have 23 bits, so their multiples are exact up to maxAngle.
	quarterTurn1 = 0x1.921fb4p+0
	quarterTurn2 = 0x1.4442dp-24
	quarterTurn3 = 0x1.846988p-48
	quarterTurn4 = math.Pi/2 - quarterTurn1 - quarterTurn2 - quarterTurn3

	maxAngle = 1 << 30
)

// Sin returns the sine of x, or NaN for |x| > 2³⁰.
func Sin(x float64) float64 {
	sin, _ := Sincos(x)
	return sin
}

// Cos returns the cosine of x, or NaN for |x| > 2³⁰.
func Cos(x float64) float64 {
	_, cos := Sincos(x)
	return cos
}

// Tan returns the tangent of x, or NaN for |x| > 2³⁰.
func Tan(x float64) float64 {
	sin, cos := Sincos(x)
	return sin / cos
}

// Sincos returns [Sin] and [Cos] of x, for the price of one.
func Sincos(x float64) (sin, cos float64) {
	switch {
	case x == 0:
		return x, 1
	case !(math.Abs(x) <= maxAngle):
		return math.NaN(), math.NaN()
	}
	whole, quarters := nearest(mul(x, 2/math.Pi))
	r := x - mul(whole, quarterTurn1) - mul(whole, quarterTurn2) - mul(whole, quarterTurn3) - mul(whole, quarterTurn4)
	square := mul(r, r)
	sin = r + mul(mul(r, square), polynomial(square,
		1.0/355687428096000, -1.0/1307674368000, 1.0/6227020800, -1.0/39916800, 1.0/362880, -1.0/5040, 1.0/120, -1.0/6))
	cos = polynomial(square,
		1.0/20922789888000, -1.0/87178291200, 1.0/479001600, -1.0/3628800, 1.0/40320, -1.0/720, 1.0/24, -1.0/2, 1)
	if quarters&1 != 0 {
		sin, cos = cos, -sin
	}
	if quarters&2 != 0 {
		return -sin, -cos
	}
	return sin, cos
}

// Atan returns the arctangent of x.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Atan2 returns the angle of the point (x, y), from -π to π.
func Atan2(y, x float64) float64 {
	const tanEighthPi = math.Sqrt2 - 1
	rise, run := math.Abs(y), math.Abs(x)
	slope, angle := min(rise, run)/max(rise, run), 0.0
	switch {
	case rise == 0 && run == 0:
		slope = 0
	case rise == run: // which may be infinite
		slope = 1
	}
	if slope > tanEighthPi {
		slope, angle = (slope-1)/(slope+1), math.Pi/4
	}
	square := mul(slope, slope)
	angle += slope + mul(mul(slope, square), polynomial(square, -1.0/39, 1.0/37, -1.0/35, 1.0/33, -1.0/31, 1.0/29, -1.0/27,
		1.0/25, -1.0/23, 1.0/21, -1.0/19, 1.0/17, -1.0/15, 1.0/13, -1.0/11, 1.0/9, -1.0/7, 1.0/5, -1.0/3))
	if rise > run {
		angle = math.Pi/2 - angle
	}
	if math.Signbit(x) {
		angle = math.Pi - angle
	}
	return math.Copysign(angle, y)
}
