package formula

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"slices"

	"github.com/pounce-gp/pounce/codegen/vm"
)

// MostOwn is the most functions that [Define] takes.
const MostOwn = 48

var own vm.Functions

// Define adds a package's own functions, as its generated PounceFunctions returns
// them, to those that formulas can call, and returns them. A program can have one
// such package, and must define it before it uses formulas on other goroutines.
func Define(functions vm.Functions) ([]Func, error) {
	primitives := functions.Table.Set.Primitives
	switch {
	case own.Table == functions.Table:
		return Funcs()[builtIn:], nil
	case own.Table != nil:
		return nil, errors.New("the functions of another package are defined already")
	case len(primitives) > MostOwn:
		return nil, fmt.Errorf("there are %d functions, and the limit is %d", len(primitives), MostOwn)
	}
	for _, p := range primitives {
		if _, err := FuncNamed(p.Name); err == nil || slices.Contains([]string{"inf", "nan", "pi", "constant", "column"}, p.Name) {
			return nil, fmt.Errorf("the name %q is built in; give your function another after //pounce:function", p.Name)
		}
	}
	for i, p := range primitives {
		apply := guarded(builtIn+Func(i), functions.Exact[i])
		descriptions[int(builtIn)+i] = description{p.Name, len(p.Args), "", bindsAtom, apply, sampled(apply, len(p.Args))}
	}
	own = functions
	return Funcs()[builtIn:], nil
}

// Defined returns what [Define] was given. Its Table is nil until then.
func Defined() vm.Functions { return own }

// Own reports whether the function came from [Define], and its place there.
func (fn Func) Own() (place int, isOwn bool) { return int(fn) - int(builtIn), fn >= builtIn }

// OwnFuncs returns the functions from [Define] that e calls, in their order.
func (e *Expr) OwnFuncs() []Func {
	var found []Func
	if _, isOwn := e.fn.Own(); isOwn {
		found = append(found, e.fn)
	}
	for _, arg := range e.args {
		found = append(found, arg.OwnFuncs()...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// A PanicError is what a formula panics with when a function from [Define] does. See [Catch].
type PanicError struct {
	Call  *Expr
	Cause string
	Stack []byte
}

func (p *PanicError) Error() string {
	return fmt.Sprintf("%s panicked: %s\n%s", p.Call.Format(nil), p.Cause, p.Stack)
}

// Catch, when it is deferred, turns a panic with a [*PanicError] into that error.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *PanicError:
		*err = cause
	default:
		panic(cause)
	}
}

func guarded(fn Func, apply func(x, y float64) float64) func(x, y float64) float64 {
	return func(x, y float64) float64 {
		defer func() {
			if cause := recover(); cause != nil {
				panic(&PanicError{Call(fn, []*Expr{Const(x), Const(y)}[:fn.Arity()]...), fmt.Sprint(cause), debug.Stack()})
			}
		}()
		return apply(x, y)
	}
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

// Fingerprint sums up the function's values at some fixed points, to fewer digits
// than CPUs agree on. It nearly always changes when the function does.
func (fn Func) Fingerprint() string {
	hash := sha256.New()
	points := []float64{-1234.5, -37.1, -2.3, -0.61, -0.013, 0, 0.017, 0.43, 1, 1.7, 5.9, 43.3, 2345.6, 3.3e6}
	for _, x := range points {
		for _, y := range points {
			value, _ := fn.tryAt(x, y) // a panic outside the data is one more kind of value
			fmt.Fprintf(hash, "%.8g ", value)
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

func (fn Func) tryAt(x, y float64) (value float64, err error) {
	defer Catch(&err)
	return fn.Apply(x, y), nil
}
