// Package formula is the float64 formula that users see: an immutable tree
// over the columns of a table, which can be evaluated, printed, parsed,
// simplified and checked for poles.
//
// Printing a formula and parsing the text gives the same tree, to the last bit
// of every constant, whatever the columns are called. Functions are
// unprotected, as in mathematics: 1/0 is infinite and log(-1) is NaN.
//
// Values have the same bits on every CPU, except for the sign and payload of a
// NaN, and the sine and cosine of angles beyond 2⁴⁰, which come from package math.
package formula

import (
	"fmt"
	"math"
	"slices"
)

// Expr is a constant, a column, or a function of other expressions. It never
// changes, so goroutines and other expressions can share it.
type Expr struct {
	fn     Func
	args   []*Expr // Empty for a constant or a column.
	value  float64
	column int // Negative unless this is a column.
	size   int
	height int
}

// Const returns the constant with the given value.
func Const(value float64) *Expr { return &Expr{value: value, column: -1, size: 1} }

// Var returns the variable that reads a column, counted from 0.
func Var(column int) *Expr {
	if column < 0 {
		panic(fmt.Sprintf("formula: negative column %d", column))
	}
	return &Expr{column: column, size: 1}
}

// Call returns fn applied to args. It panics unless there are fn.Arity() of them.
func Call(fn Func, args ...*Expr) *Expr {
	if len(args) != fn.Arity() {
		panic("formula: " + fn.arityMismatch(len(args)))
	}
	e := &Expr{fn: fn, args: slices.Clone(args), column: -1, size: 1}
	for _, arg := range args {
		e.size += arg.size
		e.height = max(e.height, arg.height+1)
	}
	return e
}

// AsConst returns the value of a constant; ok is false for anything else.
func (e *Expr) AsConst() (value float64, ok bool) { return e.value, e.size == 1 && e.column < 0 }

// AsVar returns the column of a variable; ok is false for anything else.
func (e *Expr) AsVar() (column int, ok bool) { return e.column, e.column >= 0 }

// AsCall returns the function and arguments of a call; ok is false for anything else.
func (e *Expr) AsCall() (fn Func, args []*Expr, ok bool) {
	return e.fn, slices.Clone(e.args), e.size > 1
}

// Size counts the nodes of e: functions, variables and constants.
func (e *Expr) Size() int { return e.size }

// Columns returns the columns that e reads, in rising order.
func (e *Expr) Columns() []int {
	columns := e.appendColumns(nil)
	slices.Sort(columns)
	return slices.Compact(columns)
}

func (e *Expr) appendColumns(columns []int) []int {
	if column, ok := e.AsVar(); ok {
		return append(columns, column)
	}
	for _, arg := range e.args {
		columns = arg.appendColumns(columns)
	}
	return columns
}

// Equal reports whether two trees are the same. All NaNs are alike; 0 and -0 are not.
func (e *Expr) Equal(other *Expr) bool {
	return e == other || e.size == other.size && e.fn == other.fn && e.column == other.column &&
		identical(e.value, other.value) && slices.EqualFunc(e.args, other.args, (*Expr).Equal)
}

func (e *Expr) calls(fn Func) bool { return e.size > 1 && e.fn == fn }

func identical(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
