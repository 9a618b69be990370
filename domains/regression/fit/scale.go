package fit

import (
	"math"
	"strconv"

	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// A spread sums up a column.
type spread struct{ mean, deviation, largest float64 }

// unit returns a power of two in which no square of the column overflows or vanishes.
func (s spread) unit() float64 {
	_, exponent := math.Frexp(s.largest)
	return math.Ldexp(0.5, exponent)
}

func spreadOf(column []float64) spread {
	var s spread
	for _, x := range column {
		s.largest = max(s.largest, math.Abs(x))
	}
	unit, rows := s.unit(), float64(len(column))
	var sum, squares float64
	for _, x := range column {
		sum += x / unit
	}
	for _, x := range column {
		squares += square(x/unit - sum/rows)
	}
	s.mean, s.deviation = float64(sum/rows*unit), float64(math.Sqrt(squares/rows)*unit)
	return s
}

// A scale gives the search (x - centre) / unit in place of a column x.
type scale struct{ centre, unit float64 }

const (
	// maxRemoteness is how many deviations a column's mean may be from 0. Beyond
	// it, the column's products with others are lost in float32's rounding.
	maxRemoteness = 50
	// maxMagnitude is how far from 1 a column's values may be. The square of a
	// product of four such values is still within float32's range.
	maxMagnitude = 1e4
)

// scaleOf changes a column only if float32 needs it, and by round numbers. A
// column that is left alone needs no constants to take part in a law.
func scaleOf(column []float64) scale {
	s, size := scale{unit: 1}, spreadOf(column)
	typical := max(math.Abs(size.mean), size.deviation)
	if varies(column) && typical > maxRemoteness*size.deviation {
		s.centre, typical = roundWithin(size.mean, size.deviation), size.deviation
	}
	if typical > maxMagnitude || typical < 1/maxMagnitude && typical > 0 {
		s.unit = powerOfTen(typical)
	}
	return s
}

// powerOfTen returns one that is within a factor of twenty of x.
func powerOfTen(x float64) float64 {
	_, exponent := math.Frexp(x)
	return math.Pow10(max(-300, exponent*30103/100000))
}

// roundWithin returns the number with the fewest digits that is within a distance of x.
func roundWithin(x, distance float64) float64 {
	for digits := range 16 {
		rounded, err := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits, 64), 64)
		if err == nil && math.Abs(rounded-x) <= distance {
			return rounded
		}
	}
	return x
}

func (s scale) apply(x float64) float64 { return (x - s.centre) / s.unit }

func (s scale) applyTo(column []float64) []float64 {
	if s == (scale{unit: 1}) {
		return column
	}
	scaled := make([]float64, len(column))
	for i, x := range column {
		scaled[i] = s.apply(x)
	}
	return scaled
}

// forward writes the scaled value in terms of the user's.
func (s scale) forward(x *formula.Expr) *formula.Expr {
	if s.centre != 0 {
		x = formula.Call(formula.Sub, x, formula.Const(s.centre))
	}
	if s.unit != 1 {
		x = formula.Call(formula.Div, x, formula.Const(s.unit))
	}
	return x
}

// backward writes the user's value in terms of the scaled one.
func (s scale) backward(x *formula.Expr) *formula.Expr {
	if s.unit != 1 {
		x = formula.Call(formula.Mul, formula.Const(s.unit), x)
	}
	if s.centre != 0 {
		x = formula.Call(formula.Add, x, formula.Const(s.centre))
	}
	return x
}

// rewrite rebuilds a formula from its leaves up, passing each part through a function.
func rewrite(e *formula.Expr, change func(*formula.Expr) *formula.Expr) *formula.Expr {
	if fn, args, ok := e.AsCall(); ok {
		for i, arg := range args {
			args[i] = rewrite(arg, change)
		}
		e = formula.Call(fn, args...)
	}
	return change(e)
}

// substitute passes each variable through a method of its column's scale.
func substitute(e *formula.Expr, scales []scale, by func(scale, *formula.Expr) *formula.Expr) *formula.Expr {
	return rewrite(e, func(part *formula.Expr) *formula.Expr {
		if column, ok := part.AsVar(); ok {
			return by(scales[column], part)
		}
		return part
	})
}
