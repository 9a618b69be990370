package formula

import (
	"math"
	"slices"
)

// Shares of a typical value by which rounding may move a result.
const (
	stepTolerance  = 1e-12
	totalTolerance = 1e-10
)

// maxPasses is ample: a pass after the first only finds what the last one uncovered.
const maxPasses = 8

// Simplify returns a formula that is easier to read and no larger than e. It
// folds constants, merges factors, offsets and like terms, and drops
// operations that do nothing.
//
// What is safe depends on the numbers: 3*(t - 1.7e9) + 1 loses digits when
// multiplied out if t is a timestamp. So columns holds the data, as for
// EvalColumns, and on a sample of its rows the result agrees with e to rounding
// or to 1e-10 of e's spread. Away from the data it may be defined where e is
// not, as x/x is at 0. With no rows, only exact rewrites are made.
func (e *Expr) Simplify(columns [][]float64) *Expr {
	rows := sampleRows(columns, e.Columns())
	want := rows.values(e)
	allowed := mul(totalTolerance, spread(want))
	// Steps that are each harmless can add up, or be magnified by a steep function.
	sizes := map[*Expr]float64{}
	for _, tolerance := range [...]float64{stepTolerance, 0} {
		result := simplifier{rows, tolerance, sizes}.settle(e)
		if agree(rows.values(result), want, allowed) {
			return result
		}
	}
	return simplifier{}.settle(e)
}

type simplifier struct {
	rows      sample
	tolerance float64
	// sizes has the typical values found so far. Each level of a long sum asks for those of all below it.
	sizes map[*Expr]float64
}

func (s simplifier) typicalSize(e *Expr) float64 {
	size, known := s.sizes[e]
	if !known {
		size = typicalSize(s.rows.values(e))
		s.sizes[e] = size
	}
	return size
}

func (s simplifier) settle(e *Expr) *Expr {
	for range maxPasses {
		before := e
		if e = s.pass(e); e.Equal(before) {
			break
		}
	}
	return e
}

func (s simplifier) pass(e *Expr) *Expr {
	if len(e.args) == 0 {
		return e
	}
	args := make([]*Expr, len(e.args))
	for i, arg := range e.args {
		args[i] = s.pass(arg)
	}
	if !slices.Equal(args, e.args) {
		e = Call(e.fn, args...)
	}
	e = rewriteExactly(e)
	if len(e.args) == 0 || s.rows.count == 0 {
		return e
	}
	return s.smallestFaithful(e, slices.Concat(s.regroupedSums(e, 1), s.regroupedProducts(e), inverted(e)))
}

// smallestFaithful returns the smallest candidate that has e's values, or e if none is smaller.
func (s simplifier) smallestFaithful(e *Expr, candidates []*Expr) *Expr {
	candidates = slices.DeleteFunc(candidates, func(c *Expr) bool { return bySize(c, e) >= 0 })
	if len(candidates) == 0 {
		return e
	}
	slices.SortStableFunc(candidates, bySize)
	want := s.rows.values(e)
	if !slices.ContainsFunc(want, finite) {
		return e
	}
	allowed := mul(s.tolerance, typicalSize(want))
	for _, candidate := range candidates {
		if agree(s.rows.values(candidate), want, allowed) {
			return candidate
		}
	}
	return e
}

// bySize breaks a tie by the number of variables, which puts 2*x before x + x.
func bySize(a, b *Expr) int {
	if a.size != b.size {
		return a.size - b.size
	}
	return len(a.appendColumns(nil)) - len(b.appendColumns(nil))
}

// inverted proposes the argument of a function that the next one undoes.
func inverted(e *Expr) []*Expr {
	inner := e.args[0]
	switch {
	case e.fn == Log && inner.calls(Exp), e.fn == Exp && inner.calls(Log), e.fn == Square && inner.calls(Sqrt):
		return []*Expr{inner.args[0]}
	case e.fn == Sqrt && inner.calls(Square):
		return []*Expr{Call(Abs, inner.args[0])}
	}
	return nil
}

// rewriteExactly applies a rule that changes no value, apart from the sign of a zero.
func rewriteExactly(e *Expr) *Expr {
	if !slices.ContainsFunc(e.args, varies) {
		if value := e.Eval(nil); finite(value) {
			return Const(value)
		}
		return e
	}
	if len(e.args) == 2 {
		return rewriteBinary(e, e.args[0], e.args[1])
	}
	x := e.args[0]
	even := e.fn == Abs || e.fn == Square || e.fn == Cos
	switch {
	case e.fn == Neg && x.calls(Neg):
		return x.args[0]
	case even && (x.calls(Neg) || x.calls(Abs)):
		return Call(e.fn, x.args[0])
	case e.fn == Abs && (x.calls(Square) || x.calls(Exp) || x.calls(Sqrt)):
		return x
	}
	return e
}

func rewriteBinary(e, x, y *Expr) *Expr {
	switch e.fn {
	case Add, Sub:
		if y.equals(0) {
			return x
		}
		if x.equals(0) && e.fn == Add {
			return y
		}
		if positive, found := withoutMinus(y); found {
			return Call(Add+Sub-e.fn, x, positive)
		}
	case Mul:
		if !varies(y) {
			x, y = y, x
			e = Call(Mul, x, y)
		}
		if x.equals(1) {
			return y
		}
		if x.Equal(y) {
			return Call(Square, x)
		}
	case Div, Pow:
		if y.equals(1) {
			return x
		}
		if y.equals(2) && e.fn == Pow {
			return Call(Square, x)
		}
	case Min, Max:
		if x.Equal(y) {
			return x
		}
	}
	return e
}

// withoutMinus returns -e if e is printed with a leading minus.
func withoutMinus(e *Expr) (*Expr, bool) {
	switch {
	case !varies(e) && e.value < 0:
		return Const(math.Abs(e.value)), true
	case e.calls(Neg):
		return e.args[0], true
	case e.calls(Mul) || e.calls(Div):
		if first, found := withoutMinus(e.args[0]); found {
			return Call(e.fn, first, e.args[1]), true
		}
	}
	return nil, false
}

func varies(e *Expr) bool {
	_, constant := e.AsConst()
	return !constant
}

func (e *Expr) equals(value float64) bool { return !varies(e) && e.value == value }
