package formula

import "math"

// Interval is the numbers from Low to High, both included.
//
// Intervals enclose the values that Eval computes. Rounding keeps order, so
// arithmetic needs no outward rounding, and sqrt(x - 1) is defined from x = 1.
type Interval struct{ Low, High float64 }

// lastBits covers the error of the elementary functions, which may break their order.
const lastBits = 0x1p-49

var undefined = Interval{math.NaN(), math.NaN()}

func (x Interval) contains(value float64) bool { return x.Low <= value && value <= x.High }

// Finite reports whether both ends are.
func (x Interval) Finite() bool { return finite(x.Low) && finite(x.High) }

func (x Interval) width() float64 { return x.High - x.Low }

func (x Interval) hull(y Interval) Interval { return Interval{min(x.Low, y.Low), max(x.High, y.High)} }

func (x Interval) widened() Interval {
	return Interval{x.Low - mul(math.Abs(x.Low), lastBits), x.High + mul(math.Abs(x.High), lastBits)}
}

func (x Interval) withinOne() Interval { return Interval{max(x.Low, -1), min(x.High, 1)} }

// atCorners bounds a function that is monotonic in each argument.
func atCorners(f func(x, y float64) float64) func(x, y Interval) Interval {
	return func(x, y Interval) Interval {
		a, b, c, d := f(x.Low, y.Low), f(x.Low, y.High), f(x.High, y.Low), f(x.High, y.High)
		return Interval{min(a, b, c, d), max(a, b, c, d)}
	}
}

func rising(f func(float64) float64) func(x, y Interval) Interval {
	return func(x, _ Interval) Interval { return Interval{f(x.Low), f(x.High)}.widened() }
}

// wave bounds the sine or cosine, given an angle at which it is 1.
func wave(f func(float64) float64, peak float64) func(x, y Interval) Interval {
	return func(x, _ Interval) Interval {
		bounds := atCorners(unary(f))(x, x).widened()
		if x.passes(peak) {
			bounds.High = 1
		}
		if x.passes(peak + math.Pi) {
			bounds.Low = -1
		}
		return bounds.withinOne()
	}
}

// passes reports whether x may hold the angle, give or take whole turns.
func (x Interval) passes(angle float64) bool {
	turns := Interval{div(x.Low-angle, 2*math.Pi), div(x.High-angle, 2*math.Pi)}.widened()
	return math.Ceil(turns.Low) <= turns.High
}

func boundDiv(x, y Interval) Interval {
	if y.contains(0) {
		return undefined
	}
	return atCorners(div)(x, y)
}

func boundAbs(x, _ Interval) Interval { return Interval{max(x.Low, -x.High, 0), max(-x.Low, x.High)} }

func boundSquare(x, y Interval) Interval { return atCorners(square)(boundAbs(x, y), y) }

func boundTanh(x, y Interval) Interval { return rising(tanh)(x, y).withinOne() }

func boundPow(x, y Interval) Interval {
	wholeExponent := y.Low == y.High && y.Low == math.Trunc(y.Low)
	if x.Low < 0 && !wholeExponent {
		return undefined
	}
	corners := atCorners(pow)
	bounds := corners(x, y)
	if x.contains(0) {
		bounds = bounds.hull(corners(Interval{}, y))
	}
	return bounds.widened()
}

// sampled bounds a function whose inside is unknown by its values at the ends
// of the intervals, at even steps between them and at 0, where most poles are.
func sampled(apply func(x, y float64) float64, arity int) func(x, y Interval) Interval {
	const most = 16
	return func(x, y Interval) Interval {
		var forX, forY [most + 2]float64
		steps, ys := most, forY[:1]
		if arity == 2 {
			steps, ys = most/4, y.points(forY[:0], most/4)
		}
		bounds := Interval{math.Inf(1), math.Inf(-1)}
		for _, a := range x.points(forX[:0], steps) {
			for _, b := range ys {
				value := apply(a, b)
				bounds = bounds.hull(Interval{value, value})
			}
		}
		return bounds
	}
}

func (x Interval) points(points []float64, steps int) []float64 {
	for step := 0; step < steps && x.Low < x.High; step++ {
		share := div(float64(step), float64(steps))
		points = append(points, mul(1-share, x.Low)+mul(share, x.High))
	}
	if x.Low < 0 && x.High > 0 {
		points = append(points, 0)
	}
	return append(points, x.High)
}
