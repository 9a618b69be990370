package engine

import (
	"io"

	"github.com/pounce-gp/pounce/codegen/vm"
)

// An Option adds to what [Run] does. Those that report, such as [Observe], may be given
// several times, and are called in that order.
type Option func(*options)

type options struct {
	observers   []func(Progress)
	goals       []func(Progress) bool
	checkpoints []func(*State) error
	surveys     []func(*evolution)
	finishing   []func(Progress)
	saved       io.Reader
	births      []func(*Birth) error
	compiler    vm.Compiler
}

func gather(opts []Option) *options {
	o := new(options)
	for _, opt := range opts {
		opt(o)
	}
	return o
}

// Observe calls a function after each generation, on the goroutine that called [Run].
func Observe(observer func(Progress)) Option {
	return func(o *options) { o.observers = append(o.observers, observer) }
}

// Until ends a run as [Solved] after the first generation that meets a goal.
func Until(goal func(Progress) bool) Option {
	return func(o *options) { o.goals = append(o.goals, goal) }
}

// Plugins lets programs be compiled as Go, by the compiler from package
// codegen/plugins. Without it, [Auto] never does so and [Plugin] is an error.
func Plugins(compiler vm.Compiler) Option {
	return func(o *options) { o.compiler = compiler }
}
