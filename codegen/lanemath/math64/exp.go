package math64

import "math"

const (
	// ln 2 in two parts. The first is short, so its multiples are exact.
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High

	expSaturated  = 750 // beyond this, Exp is 0 or infinite
	tanhSaturated = 20
)

// Exp returns eˣ.
func Exp(x float64) float64 { return expOfSum(x, 0) }

func expOfSum(high, low float64) float64 {
	switch {
	case high < -expSaturated:
		return 0
	case !(high <= expSaturated):
		return high + math.Inf(1) // keeps a NaN
	}
	n, grown := splitExp(high, low)
	// In two steps, since 2ⁿ itself may be out of range.
	return mul(mul(1+grown, powerOfTwo(n>>1)), powerOfTwo(n-n>>1))
}

// splitExp writes e^(high+low) as 2ⁿ·(1 + grown).
func splitExp(high, low float64) (n int32, grown float64) {
	whole, n := nearest(mul(high, math.Log2E))
	r := high - mul(whole, ln2High) + (low - mul(whole, ln2Low))
	series := polynomial(r, 1.0/6227020800, 1.0/479001600, 1.0/39916800, 1.0/3628800, 1.0/362880, 1.0/40320,
		1.0/5040, 1.0/720, 1.0/120, 1.0/24, 1.0/6, 1.0/2)
	return n, r + mul(mul(r, r), series)
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	n, grown := splitExp(mul(2, min(math.Abs(x), tanhSaturated)), 0)
	scale := powerOfTwo(n)
	grown = mul(scale, grown) + (scale - 1)
	return math.Copysign(grown/(grown+2), x)
}

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case !(x > 0):
		return math.NaN()
	case x > math.MaxFloat64:
		return x
	}
	twos, m := splitLog(x)
	f := m - 1
	s := f / (m + 1)
	// 2s = f - sf, in which the larger term is exact.
	return mul(twos, ln2High) + (f - (mul(s, f) - atanhTail(s) - mul(twos, ln2Low)))
}

// splitLog writes a positive x as 2^twos·m, with m between √½ and √2.
func splitLog(x float64) (twos, m float64) {
	const sqrtHalfBits, subnormalShift = 0x3fe6a09e667f3bcd, 54
	if x < 0x1p-1022 {
		x, twos = mul(x, 1<<subnormalShift), -subnormalShift
	}
	n := int64(math.Float64bits(x)-sqrtHalfBits) >> fractionWidth
	return twos + float64(int32(n)), math.Float64frombits(math.Float64bits(x) - uint64(n)<<fractionWidth)
}

// atanhTail returns 2 atanh s - 2s. With s = (m-1)/(m+1), 2 atanh s is ln m.
func atanhTail(s float64) float64 {
	square := mul(s, s)
	return mul(mul(s, square), polynomial(square, 2.0/23, 2.0/21, 2.0/19, 2.0/17, 2.0/15, 2.0/13, 2.0/11, 2.0/9, 2.0/7, 2.0/5, 2.0/3))
}

// Pow returns x to the power y, within 4 + |y|/20 ulp.
func Pow(x, y float64) float64 {
	size, whole := math.Abs(x), y == math.Trunc(y)
	var power float64
	switch {
	case y == 0 || size == 1 && (x == 1 || math.IsInf(y, 0)):
		return 1
	case math.IsNaN(x) || math.IsNaN(y) || x < 0 && !whole && size <= math.MaxFloat64:
		return math.NaN()
	case size != 0 && size <= math.MaxFloat64 && math.Abs(y) <= math.MaxFloat64:
		power = powOfPositive(size, y)
	case (size > 1) == (y > 0):
		power = math.Inf(1)
	}
	if half := mul(y, 0.5); whole && half != math.Trunc(half) {
		return math.Copysign(power, x)
	}
	return power
}

// powOfPositive carries the logarithm in two parts, since y magnifies its error.
func powOfPositive(x, y float64) float64 {
	twos, m := splitLog(x)
	divisor := upperHalf(m + 1)
	s := (m - 1) / (m + 1)
	sHigh := upperHalf(s)
	sLow := (m - 1 - mul(sHigh, divisor) - mul(sHigh, m-(divisor-1))) / (m + 1)
	whole, rest := mul(twos, ln2High), mul(twos, ln2Low)+mul(2, sLow)+atanhTail(s)
	logHigh := upperHalf(whole + mul(2, sHigh) + rest)
	logLow := whole - logHigh + mul(2, sHigh) + rest

	yHigh := upperHalf(y)
	return expOfSum(mul(yHigh, logHigh), mul(y-yHigh, logHigh)+mul(y, logLow))
}
