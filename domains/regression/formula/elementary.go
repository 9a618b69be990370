package formula

import "math"

// The elementary functions of package math differ in their last bits between
// CPUs. These use only operations that IEEE 754 defines exactly, math.FMA
// among them, and are within 4 ulp of the true value (pow: 4 + |y|/50).

const (
	// Constants in parts: each is the nearest float64 to what those before it leave.
	ln2High      = 0x1.62e42fefa39efp-1
	ln2Low       = math.Ln2 - ln2High
	halfPiHigh   = 0x1.921fb54442d18p+0
	halfPiMiddle = 0x1.1a62633145c07p-54
	halfPiLow    = math.Pi/2 - halfPiHigh - halfPiMiddle

	maxReducedAngle = 1 << 40
	expSaturated    = 750 // Beyond this, exp is zero or infinite.
	tanhSaturated   = 20
)

// Taylor coefficients, lowest first, after the leading terms that callers add themselves.
var (
	expSeries = [...]float64{1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040, 1.0 / 40320,
		1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800}
	sinSeries = [...]float64{-1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800,
		1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000}
	cosSeries = [...]float64{-1.0 / 2, 1.0 / 24, -1.0 / 720, 1.0 / 40320, -1.0 / 3628800,
		1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000}
	logSeries = [...]float64{2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17,
		2.0 / 19, 2.0 / 21, 2.0 / 23}
)

func polynomial(x float64, coefficients []float64) float64 {
	sum := coefficients[len(coefficients)-1]
	for i := len(coefficients) - 2; i >= 0; i-- {
		sum = mul(sum, x) + coefficients[i]
	}
	return sum
}

// exactSum returns the rounded sum and what rounding lost, for |x| ≥ |y| or x = 0.
func exactSum(x, y float64) (sum, lost float64) {
	sum = x + y
	return sum, y - (sum - x)
}

// exactProduct returns the rounded product and what rounding lost.
func exactProduct(x, y float64) (product, lost float64) {
	product = mul(x, y)
	return product, math.FMA(x, y, -product)
}

// expParts writes e^(high+low) as 2ⁿ·(1 + r + tail).
func expParts(high, low float64) (n int, r, tail float64) {
	whole := math.RoundToEven(mul(high, math.Log2E))
	r, lost := exactSum(math.FMA(whole, -ln2High, high), math.FMA(whole, -ln2Low, low))
	return int(whole), r, math.FMA(mul(r, r), polynomial(r, expSeries[:]), lost)
}

func exp(x float64) float64 { return expOfSum(x, 0) }

func expOfSum(high, low float64) float64 {
	switch {
	case high < -expSaturated:
		return 0
	case !(high <= expSaturated):
		return high + math.Inf(1) // Keeps a NaN.
	}
	n, r, tail := expParts(high, low)
	sum, lost := exactSum(1, r)
	return math.Ldexp(sum+(lost+tail), n)
}

func tanh(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	n, r, tail := expParts(mul(2, min(math.Abs(x), tanhSaturated)), 0)
	scale := math.Ldexp(1, n)
	grown := math.FMA(scale, r+tail, scale-1)
	return math.Copysign(grown/(grown+2), x)
}

func log(x float64) float64 {
	if x <= 0 || !finite(x) {
		return math.Log(x)
	}
	high, _ := logParts(x)
	return high
}

// logParts returns ln x, for a positive finite x, with the extra bits that pow needs.
func logParts(x float64) (high, low float64) {
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exponent = m+m, exponent-1
	}
	// ln m = 2 atanh s, for s = (m-1)/(m+1).
	divisor, divisorLost := exactSum(2, m-1)
	s := div(m-1, divisor)
	sLost := div(math.FMA(-s, divisorLost, math.FMA(-s, divisor, m-1)), divisor)
	squared := mul(s, s)
	tail := math.FMA(mul(s, squared), polynomial(squared, logSeries[:]), mul(sLost+sLost, 1+squared))

	whole, wholeLost := exactProduct(float64(exponent), ln2High)
	high, lost := exactSum(whole, s+s)
	return exactSum(high, lost+math.FMA(float64(exponent), ln2Low, wholeLost)+tail)
}

func pow(x, y float64) float64 {
	if x == 0 || !finite(x) || !finite(y) {
		return math.Pow(x, y) // Zero, one, infinite or NaN on every CPU.
	}
	if y == 2 {
		return mul(x, x) // The bits of Square, which Simplify puts in its place.
	}
	if x < 0 && y != math.Trunc(y) {
		return math.NaN()
	}
	high, low := logParts(math.Abs(x))
	product, lost := exactProduct(y, high)
	power := expOfSum(product, math.FMA(y, low, lost))
	if x < 0 && math.Mod(y, 2) != 0 {
		return -power
	}
	return power
}

func sin(x float64) float64 {
	if x == 0 || !(math.Abs(x) <= maxReducedAngle) {
		return math.Sin(x)
	}
	return sinAhead(x, 0)
}

func cos(x float64) float64 {
	if !(math.Abs(x) <= maxReducedAngle) {
		return math.Cos(x)
	}
	return sinAhead(x, 1)
}

// sinAhead returns the sine of x plus some quarter turns.
func sinAhead(x float64, quarters int64) float64 {
	n := math.RoundToEven(mul(x, 2/math.Pi))
	r := math.FMA(n, -halfPiLow, math.FMA(n, -halfPiMiddle, math.FMA(n, -halfPiHigh, x)))
	squared := mul(r, r)
	quarters += int64(n)
	var value float64
	if quarters&1 == 0 {
		value = math.FMA(mul(r, squared), polynomial(squared, sinSeries[:]), r)
	} else {
		value = math.FMA(squared, polynomial(squared, cosSeries[:]), 1)
	}
	if quarters&2 != 0 {
		return -value
	}
	return value
}
