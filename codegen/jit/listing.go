package jit

import (
	"fmt"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/internal/expand"
	"github.com/pounce-gp/pounce/codegen/internal/native"
	"github.com/pounce-gp/pounce/codegen/internal/regalloc"
	"github.com/pounce-gp/pounce/codegen/internal/room"
	"github.com/pounce-gp/pounce/codegen/internal/x86"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// A Listing is compiled code for people to read. It can be made on any platform.
type Listing struct {
	Routines []Routine
	// StepOperations is the size of the world's step, and StepCalls how many programs it runs.
	StepOperations, StepCalls int
}

// A Routine is one function, as lane IR and as x86-64 machine code.
type Routine struct {
	Name  string
	Lanes *lane.Func
	Code  []byte
}

// List returns the code of each member of a program. Only its displacements
// differ from those of a run with few cases, which depend on what else has been compiled.
func List(module *lane.Module, grammar *bytecode.Grammar, program bytecode.Program) (*Listing, error) {
	module = tailored(module, grammar, 1)
	listing := &Listing{StepOperations: module.Step.Operations()}
	for _, in := range module.Step.Code {
		if in.Op == lane.Call {
			listing.StepCalls++
		}
	}
	expander := expand.New(module, grammar)
	for member := range grammar.Members() {
		outcome, ok := expander.Member(grammar.Member(program, member))
		if !ok {
			return nil, fmt.Errorf("the program is %w", ErrTooLarge)
		}
		graph, f := expander.Graph(), new(lane.Func)
		graph.Extract(f, graph.Elements(outcome), nil)
		compiler, links := listing.add(fmt.Sprintf("member %d", member), f, module, native.Lanes())
		ring := compiler.NewRing(graph)
		ring.Reset(regalloc.Layout{Scratch: f.Params}, links)
		if steps, _, ok := ring.Plan(graph.Elements(outcome)); ok {
			listing.Routines[member].Code = compiler.CompileSteps(steps)
		}
	}
	return listing, nil
}

// AddKernel lists a kernel's body, for one vector of rows.
func (l *Listing) AddKernel(name string, f *lane.Func) { l.add(name, f, new(lane.Module), lane.Width) }

// add lists a function as the allocator compiles it.
func (l *Listing) add(name string, f *lane.Func, module *lane.Module, lanes int) (*x86.Compiler, *regalloc.Links) {
	links, compiler := regalloc.NewLinks(regalloc.NewConstants(lanes, room.PoolVectors), module.Tables), x86.NewCompiler(lanes)
	for i := range module.Loops {
		links.Loops = append(links.Loops, regalloc.Callee{Entry: links.Constants.Splat(0), Params: f.Params, Results: len(module.Loops[i].Returned())})
	}
	code, _ := compiler.Compile(f, regalloc.Layout{Scratch: f.Params}, &links)
	l.Routines = append(l.Routines, Routine{name, f, slices.Clone(code)})
	return compiler, &links
}
