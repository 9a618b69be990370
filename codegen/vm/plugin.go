package vm

import (
	"context"
	"errors"
	"reflect"
	"time"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/excerpt"
)

// A Compiler takes programs off the VM. Package plugins has one, and only the
// programs that use it link it. It is safe for concurrent use.
type Compiler interface {
	Compile(context.Context, *Job) (*Plugin, error)
}

// ErrPluginLimit is the error of a [Compiler] that may load no more.
var ErrPluginLimit = errors.New("this process has loaded as many plugins as it may, and Go never unloads one")

// A Job is programs to be compiled together.
type Job struct {
	Source     *excerpt.Domain
	World      reflect.Type
	HasFitness bool
	Grammar    *bytecode.Grammar
	// Team has the member of a program that each agent runs.
	Team     []int
	Programs []bytecode.Program
}

// Rows is the world of a job for a [Table]. One step sets every output.
type Rows[V Word] struct {
	Inputs  [][]V
	Outputs []V
	Row     int
}

// A Plugin is a job's programs as machine code. It is safe for concurrent use.
type Plugin struct {
	// Play is [Machine.Play] for the program at a position in the job, given a pointer to a world.
	Play func(program int, world reflect.Value, steps int) (fitness float64, done bool, executions int64)
	// Compiling is the time that grew with the programs, and Linking the rest.
	// Both are 0 if the plugin had been built before.
	Compiling, Linking time.Duration
}
