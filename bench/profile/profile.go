// Package profile says where a run's time goes, down to the subtrees of the
// programs that evolved.
//
// The phases are measured, by sampling the CPU. The costs of primitives and
// subtrees are estimates: executions, counted on the VM after the run for a
// sample of its last generation, times the operations in each primitive.
// Nothing here touches a run that is not profiled.
package profile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime/pprof"

	stacks "github.com/google/pprof/profile"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/engine"
)

const (
	// surveyed is how many programs of the last generation are looked into.
	surveyed = 200
	// mostCases bounds the episodes that one program plays to be counted.
	mostCases = 1000
)

// A Report is a run and its profile.
type Report struct {
	*engine.Result
	// CPU is Go's profile of the process, with a name for machine code.
	CPU    *stacks.Profile
	Phases []Phase

	// The rest is empty if the problem is no [engine.Inspector], or no generation was completed.
	Programs, Cases int // that the estimates rest on
	Primitives      []Primitive
	Subtrees        []Subtree
	// Stacks has the estimates as a profile whose stacks are paths down the trees.
	Stacks *stacks.Profile
	// Unreached is the branches of the best program that none of BestCases reaches.
	Unreached []Branch
	BestCases int
	// Lanes is nil unless the programs were played in lanes.
	Lanes *Lanes
}

// Run profiles a run, which must give the options that it is passed to
// [engine.Run], after any of its own.
func Run(ctx context.Context, e *engine.Experiment, run func(...engine.Option) (*engine.Result, error)) (*Report, error) {
	var samples bytes.Buffer
	if err := pprof.StartCPUProfile(&samples); err != nil {
		return nil, err
	}
	var programs []bytecode.Program
	var cases engine.Cases
	result, err := run(engine.Survey(surveyed, func(p []bytecode.Program, c engine.Cases) { programs, cases = p, c }))
	if pprof.StopCPUProfile(); err != nil {
		return nil, err
	}
	r := &Report{Result: result}
	if r.CPU, err = stacks.Parse(&samples); err != nil {
		return nil, fmt.Errorf("reading the CPU profile: %w", err)
	}
	nameMachineCode(r.CPU)
	r.Phases = phasesOf(r.CPU)
	if inspector, ok := e.Problem.(engine.Inspector); ok && len(programs) > 0 {
		// An interrupted run keeps its result and its phases.
		if err := r.inspect(ctx, e, inspector, programs, cases); err != nil && !errors.Is(err, ctx.Err()) {
			return nil, err
		}
	}
	return r, nil
}

func (r *Report) inspect(ctx context.Context, e *engine.Experiment, inspector engine.Inspector, programs []bytecode.Program, cases engine.Cases) error {
	grammar, err := e.Grammar()
	if err != nil {
		return err
	}
	cases, census, lanes := limited(cases), newCensus(grammar, inspector.Operations()), laneCount{}
	for _, program := range programs {
		found, err := inspector.Inspect(ctx, e, program, cases)
		if err != nil {
			return err
		}
		census.add(program, found.Counts)
		if r.Usage.JIT > 0 && found.Decisions != nil {
			listing, err := inspector.Listing(e, program)
			if err == nil { // one that is too large was played on the VM
				lanes.add(found.Decisions, listing)
			}
		}
	}
	r.Programs, r.Cases, r.Lanes = len(programs), cases.Len(), lanes.summary()
	r.Primitives, r.Subtrees, r.Stacks = census.primitives(), census.hottest(), census.flames.profile()

	if test := e.TestCases(); test != nil {
		cases = limited(test)
	}
	found, err := inspector.Inspect(ctx, e, r.Program, cases)
	if err != nil {
		return err
	}
	r.Unreached, r.BestCases = unreached(grammar, r.Program, found.Counts), cases.Len()
	return nil
}

func limited(cases engine.Cases) engine.Cases {
	if cases.Len() <= mostCases {
		return cases
	}
	positions := make([]int, mostCases)
	for i := range positions {
		positions[i] = i
	}
	return cases.Subset(positions)
}
