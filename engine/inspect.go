package engine

import (
	"context"
	"fmt"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/jit"
	"github.com/pounce-gp/pounce/codegen/lane"
	"github.com/pounce-gp/pounce/codegen/vm"
)

// An Inspection is what a program does on some cases, as it was bred and with lazy arguments lazy.
type Inspection struct {
	// Counts has the executions of each node of the program, in prefix order.
	Counts []int64
	// Decisions has how often an agent ran it in each episode. Tables have none.
	Decisions []int64
}

// An Inspector is a [Problem] that a profiler can look into.
type Inspector interface {
	// Inspect counts what a program executes.
	Inspect(context.Context, *Experiment, bytecode.Program, Cases) (Inspection, error)
	// Operations returns the lane operations in each primitive of the set, or nil if they are not lifted.
	Operations() []int
	// Listing returns the code that the jit makes for a program.
	Listing(*Experiment, bytecode.Program) (*jit.Listing, error)
}

// Inspect implements [Inspector].
func (p *Episodes[C, W]) Inspect(ctx context.Context, e *Experiment, program bytecode.Program, cases Cases) (found Inspection, err error) {
	grammar, err := e.Grammar()
	if err != nil {
		return found, err
	}
	evaluator, err := p.NewEvaluator(Setup{Grammar: grammar, Team: e.team(), Backend: VM, Cache: CacheOff})
	if err != nil {
		return found, err
	}
	r := evaluator.(*referee[C, W])
	list, err := listOf[C](cases)
	if err != nil {
		return found, err
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = r.inContext(fmt.Errorf("the domain panicked: %v", cause))
		}
	}()
	var counters []*vm.Instr
	r.playing = program
	r.machine.Field(vm.Team{Grammar: grammar, Members: e.team(), Program: program, Counters: &counters})
	for i := range list {
		before := r.machine.Executions()
		if _, err := r.playEpisode(ctx, r.machine, &list[i]); err != nil {
			return found, err
		}
		found.Decisions = append(found.Decisions, r.machine.Executions()-before)
	}
	for _, counter := range counters {
		found.Counts = append(found.Counts, int64(counter.Operand))
	}
	return found, nil
}

// Operations implements [Inspector].
func (p *Episodes[C, W]) Operations() (operations []int) {
	if d, err := p.domain(); err == nil && d.Lanes != nil {
		for i := range d.Lanes.Primitives {
			operations = append(operations, d.Lanes.Primitives[i].Operations())
		}
	}
	return operations
}

// Listing implements [Inspector].
func (p *Episodes[C, W]) Listing(e *Experiment, program bytecode.Program) (*jit.Listing, error) {
	grammar, err := e.Grammar()
	if err != nil {
		return nil, err
	}
	d, err := p.domain()
	if err != nil {
		return nil, err
	}
	if d.Lanes == nil {
		return nil, fmt.Errorf("the domain is not lifted: %s", d.NotLifted)
	}
	return jit.List(d.Lanes, grammar, program)
}

// Inspect implements [Inspector]. Nothing in a table is lazy, so the counts follow from the calls of ADFs.
func (p *Tables[S, V]) Inspect(_ context.Context, e *Experiment, program bytecode.Program, cases Cases) (found Inspection, err error) {
	grammar, err := e.Grammar()
	if err != nil {
		return found, err
	}
	t, err := p.table(cases)
	if err != nil {
		return found, err
	}
	runs := make([]int64, len(program))
	runs[len(runs)-1] = int64(len(t.Target()))
	for i := len(program) - 1; i > 0; i-- {
		for at := 0; at < len(program[i]); {
			var op bytecode.Op
			if op, _, at = grammar.Node(program[i], at); grammar.Symbols()[op].Kind == bytecode.Call {
				runs[grammar.Symbols()[op].Index] += runs[i]
			}
		}
	}
	for i, tree := range program {
		for range grammar.Size(tree) {
			found.Counts = append(found.Counts, runs[i])
		}
	}
	return found, nil
}

// Operations implements [Inspector].
func (p *Tables[S, V]) Operations() (operations []int) {
	if table, err := p.generated(); err == nil && table.NotLifted == "" {
		for _, kernel := range table.Kernels[:len(table.Set.Primitives)] {
			operations = append(operations, kernel.Lanes.Operations())
		}
	}
	return operations
}

// Listing implements [Inspector]. A table's program runs as a kernel for each function that it uses.
func (p *Tables[S, V]) Listing(e *Experiment, program bytecode.Program) (*jit.Listing, error) {
	grammar, err := e.Grammar()
	if err != nil {
		return nil, err
	}
	table, err := p.generated()
	if err != nil {
		return nil, err
	}
	if table.NotLifted != "" {
		return nil, fmt.Errorf("the domain is not lifted: %s", table.NotLifted)
	}
	var listing jit.Listing
	listed := map[*lane.Func]bool{nil: true}
	for _, tree := range program {
		for at := 0; at < len(tree); {
			var op bytecode.Op
			op, _, at = grammar.Node(tree, at)
			if s := &grammar.Symbols()[op]; s.Kind == bytecode.FromSet && len(s.Args) > 0 && !listed[table.Kernels[s.Index].Lanes] {
				listed[table.Kernels[s.Index].Lanes] = true
				listing.AddKernel(s.Name, table.Kernels[s.Index].Lanes)
			}
		}
	}
	return &listing, nil
}
