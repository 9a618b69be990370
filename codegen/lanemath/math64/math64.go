// Package math64 stands in for the functions of package math that keep a
// domain off the jit, mostly because their last bits differ between CPUs.
//
// These take the same arguments, are written in liftable Go, and give the same
// bits on every CPU and every back end. They are within 4 ulp of the true value,
// and have the special cases of package math, unless they say otherwise.
package math64

import "math"

const (
	fractionWidth = 52
	exponentBias  = 1023
	// roundingShift, added to a number below 2⁵¹ in size, rounds it to a whole number that its low bits then hold.
	roundingShift = 0x1.8p52
)

// mul rounds the product, so that no CPU fuses it with a sum.
func mul(x, y float64) float64 { return float64(x * y) }

// polynomial takes the coefficients from the highest power down.
func polynomial(x float64, coefficients ...float64) float64 {
	sum := coefficients[0]
	for _, c := range coefficients[1:] {
		sum = mul(sum, x) + c
	}
	return sum
}

// nearest rounds a number of moderate size. It spares a conversion, on which CPUs disagree when it is out of range.
func nearest(x float64) (whole float64, n int32) {
	shifted := x + roundingShift
	return shifted - roundingShift, int32(math.Float64bits(shifted))
}

func powerOfTwo(n int32) float64 {
	return math.Float64frombits(uint64(uint32(n+exponentBias)) << fractionWidth)
}

// upperHalf keeps 26 bits, so that the product of two such numbers is exact.
func upperHalf(x float64) float64 { return math.Float64frombits(math.Float64bits(x) &^ (1<<27 - 1)) }

// Hypot returns √(x² + y²), without needless overflow.
func Hypot(x, y float64) float64 {
	large, small := max(math.Abs(x), math.Abs(y)), min(math.Abs(x), math.Abs(y))
	switch {
	case math.IsInf(x, 0) || math.IsInf(y, 0):
		return math.Inf(1)
	case large == 0:
		return 0
	}
	return mul(large, math.Sqrt(1+mul(small/large, small/large)))
}

// Mod returns the exact remainder of x/y, with the sign of x. It takes two steps for each bit of the quotient.
func Mod(x, y float64) float64 {
	rest, divisor := math.Abs(x), math.Abs(y)
	switch {
	case !(divisor > 0 && rest <= math.MaxFloat64):
		return math.NaN()
	case rest < divisor:
		return x
	}
	multiple := divisor
	for multiple+multiple <= rest {
		multiple += multiple
	}
	for ; multiple >= divisor; multiple = mul(multiple, 0.5) {
		if rest >= multiple {
			rest -= multiple
		}
	}
	return math.Copysign(rest, x)
}
