package formula

import (
	"fmt"
	"math"

	"github.com/pounce-gp/pounce/bytecode/spelling"
)

// Func is a function that a formula can call.
type Func uint8

// The functions. Min and Max give NaN if either argument is NaN; Pow has the
// special cases of [math.Pow].
const (
	Add Func = iota
	Sub
	Mul
	Div
	Neg
	Abs
	Square
	Sqrt
	Exp
	Log
	Sin
	Cos
	Tanh
	Pow
	Min
	Max
	builtIn // counts those above; any from [Define] follow
)

// A description says all that evaluation, printing and the search for poles
// need to know of a function. Those of one argument ignore the second.
type description struct {
	name     string
	arity    int
	operator string  // How it is written between two arguments, if it is.
	binding  binding // How tightly its operator holds them.
	apply    func(x, y float64) float64
	bound    func(x, y Interval) Interval
}

var descriptions = [builtIn + maxOwn]description{
	Add:    {"add", 2, " + ", bindsSum, add, atCorners(add)},
	Sub:    {"sub", 2, " - ", bindsSum, sub, atCorners(sub)},
	Mul:    {"mul", 2, "*", bindsProduct, mul, atCorners(mul)},
	Div:    {"div", 2, "/", bindsProduct, div, boundDiv},
	Neg:    {"neg", 1, "", bindsSign, neg, atCorners(neg)},
	Abs:    {"abs", 1, "", bindsAtom, unary(math.Abs), boundAbs},
	Square: {"square", 1, "", bindsPower, square, boundSquare},
	Sqrt:   {"sqrt", 1, "", bindsAtom, unary(math.Sqrt), atCorners(unary(math.Sqrt))},
	Exp:    {"exp", 1, "", bindsAtom, unary(exp), rising(exp)},
	Log:    {"log", 1, "", bindsAtom, unary(log), rising(log)},
	Sin:    {"sin", 1, "", bindsAtom, unary(sin), wave(sin, math.Pi/2)},
	Cos:    {"cos", 1, "", bindsAtom, unary(cos), wave(cos, 0)},
	Tanh:   {"tanh", 1, "", bindsAtom, unary(tanh), boundTanh},
	Pow:    {"pow", 2, "", bindsPower, pow, boundPow},
	Min:    {"min", 2, "", bindsAtom, lesser, atCorners(lesser)},
	Max:    {"max", 2, "", bindsAtom, greater, atCorners(greater)},
}

func add(x, y float64) float64     { return x + y }
func sub(x, y float64) float64     { return x - y }
func mul(x, y float64) float64     { return float64(x * y) } // Rounded, so never fused with a sum.
func div(x, y float64) float64     { return float64(x / y) }
func neg(x, _ float64) float64     { return -x }
func square(x, _ float64) float64  { return mul(x, x) }
func lesser(x, y float64) float64  { return min(x, y) }
func greater(x, y float64) float64 { return max(x, y) }

func unary(f func(float64) float64) func(x, y float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

// Funcs returns every function, and last those from [Define].
func Funcs() []Func {
	all := make([]Func, int(builtIn)+len(own.Exact))
	for i := range all {
		all[i] = Func(i)
	}
	return all
}

// FuncNamed returns the function of that name, or an error that suggests the nearest.
func FuncNamed(name string) (Func, error) {
	var names []string
	for _, fn := range Funcs() {
		if fn.String() == name {
			return fn, nil
		}
		names = append(names, fn.String())
	}
	if name == "ln" {
		return 0, fmt.Errorf("unknown function %q; the natural logarithm is %q", name, Log)
	}
	return 0, spelling.Unknown("function", name, names)
}

// String returns the function's name, such as "sqrt".
func (fn Func) String() string { return descriptions[fn].name }

// Arity returns the number of arguments that the function takes.
func (fn Func) Arity() int { return descriptions[fn].arity }

func (fn Func) arityMismatch(given int) string {
	takes := [...]string{1: "one argument", 2: "two arguments"}[fn.Arity()]
	return fmt.Sprintf("%s takes %s, not %d", fn, takes, given)
}

// Apply returns the function's value. One of a single argument ignores y.
func (fn Func) Apply(x, y float64) float64 { return descriptions[fn].apply(x, y) }

// Bound encloses the function's values over two intervals. The result is not
// [Interval.Finite] if a pole or an undefined point lies within them.
func (fn Func) Bound(x, y Interval) Interval { return descriptions[fn].bound(x, y) }
