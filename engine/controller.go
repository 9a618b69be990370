package engine

import (
	"fmt"
	"reflect"

	"github.com/pounce-gp/pounce/codegen/vm"
)

// Controller turns the text of a program into the function that a world's step
// is given: it runs the program of an agent, numbered from 0, and returns its
// decision. A is the agent's type and R the decision's.
//
// The function runs on the VM, does not allocate, and belongs to one goroutine.
func Controller[A, R any](e *Experiment, text string) (func(agent int, a *A) R, error) {
	grammar, err := e.Grammar()
	if err != nil {
		return nil, err
	}
	program, err := grammar.Parse(text)
	if err != nil {
		return nil, err
	}
	problem, ok := e.Problem.(interface{ newMachine() (fielder, error) })
	if !ok {
		return nil, fmt.Errorf("%s has no agents, since it is not made of episodes", e.Name)
	}
	machine, err := problem.newMachine()
	if err != nil {
		return nil, err
	}
	decider, ok := machine.(interface{ Decide(int, *A) R })
	if !ok {
		return nil, fmt.Errorf("the step of %s does not take a %s", e.Name, reflect.TypeFor[func(int, *A) R]())
	}
	machine.Field(vm.Team{Grammar: grammar, Members: e.team(), Program: program})
	return decider.Decide, nil
}

// A fielder is a [vm.Machine] for any world.
type fielder interface{ Field(vm.Team) }

func (p *Episodes[C, W]) newMachine() (fielder, error) {
	d, err := p.domain()
	if err != nil {
		return nil, err
	}
	return d.NewMachine(), nil
}
