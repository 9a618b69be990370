package formula

import (
	"fmt"
	"runtime/debug"
)

// A panicError is what a formula panics with when a function from [Define] does. See [Catch].
type panicError struct {
	call  *Expr
	cause string
	stack []byte
}

func (p *panicError) Error() string {
	return fmt.Sprintf("%s panicked: %s\n%s", p.call.Format(nil), p.cause, p.stack)
}

// Catch, when it is deferred, turns the panic of a function from [Define] into
// an error with its arguments and stack. Other panics go on.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *panicError:
		*err = cause
	default:
		panic(cause)
	}
}

func guarded(fn Func, apply func(x, y float64) float64) func(x, y float64) float64 {
	return func(x, y float64) float64 {
		defer func() {
			if cause := recover(); cause != nil {
				panic(&panicError{Call(fn, []*Expr{Const(x), Const(y)}[:fn.Arity()]...), fmt.Sprint(cause), debug.Stack()})
			}
		}()
		return apply(x, y)
	}
}
