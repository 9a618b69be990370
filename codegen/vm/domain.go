package vm

import (
	"fmt"
	"reflect"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/excerpt"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// A Domain is what pounce gen writes for a package whose world has type W.
type Domain[W any] struct {
	Set bytecode.Set
	// Result is the type that the world expects of a program.
	Result bytecode.Type
	// HasFitness says that W has a fitness method in place of a step.
	HasFitness bool

	NewMachine func() Machine[W]
	// Source returns what is needed to write programs as Go.
	Source func() *excerpt.Domain

	// Lanes is nil if the domain cannot be lifted, and NotLifted then says why.
	Lanes     *lane.Module
	NotLifted string

	// Stale is what [CheckOriginals] says of the package.
	Stale error
}

// DomainOf returns the generated code of the package that declares the world W,
// unless the source that it was copied from has changed.
func DomainOf[W any]() (*Domain[W], error) {
	generated, ok := any(new(W)).(interface{ PounceDomain() *Domain[W] })
	if !ok {
		return nil, fmt.Errorf("%s has no generated code; run pounce gen on its package", reflect.TypeFor[W]())
	}
	d := generated.PounceDomain()
	if d.Stale != nil {
		return nil, fmt.Errorf("%s: %w", reflect.TypeFor[W](), d.Stale)
	}
	return d, nil
}

// A Machine is a generated VM. It belongs to one goroutine.
type Machine[W any] interface {
	// Field sets the programs that the agents run.
	Field(Team)
	// Play steps the world until it is done, or for the given number of steps.
	// A fitness method is called once, and its result is returned.
	Play(world *W, steps int) (fitness float64, done bool)
	// Executions returns how many times a program has been run.
	Executions() int64
}
