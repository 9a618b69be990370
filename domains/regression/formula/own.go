package formula

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/pounce-gp/pounce/codegen/vm"
)

// maxOwn and the built-in functions together fit the bits of a word.
const maxOwn = 48

var own vm.Functions

// Define adds a package's own functions, as its generated PounceFunctions returns
// them, to those that formulas can call, and returns them. A program can have one such
// package, of up to 48 functions, and must define it before it uses formulas on
// other goroutines.
func Define(functions vm.Functions) ([]Func, error) {
	primitives := functions.Table.Set.Primitives
	switch {
	case own.Table == functions.Table:
		return Funcs()[builtIn:], nil
	case own.Table != nil:
		return nil, errors.New("the functions of another package are defined already")
	case len(primitives) > maxOwn:
		return nil, fmt.Errorf("there are %d functions, and the limit is %d", len(primitives), maxOwn)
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

// Fingerprint sums up the function's values at some fixed points, to fewer digits
// than CPUs agree on. It nearly always changes when the function does. Stored
// models hold it, so the points and the digits must stay as they are.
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
