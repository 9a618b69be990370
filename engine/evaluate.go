package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/engine/internal/gang"
)

// An Evaluation is the scores of some programs.
type Evaluation struct {
	Scores []Score
	// PerCase has each program's score on each case, if that was asked for.
	PerCase [][]Score
	Usage   Usage
}

// largestBatch is about as many programs as the jit holds the code of.
const largestBatch = 512

// Evaluate scores programs of the experiment's grammar on the same cases, with
// the experiment's back end and workers.
func Evaluate(ctx context.Context, e *Experiment, programs []bytecode.Program, cases Cases, perCase bool, opts ...Option) (_ *Evaluation, err error) {
	grammar, err := e.Grammar()
	if err = errors.Join(err, e.Settings.Check()); err != nil {
		return nil, err
	}
	if cases == nil || cases.Len() == 0 {
		return nil, errors.New("there are no cases to score programs on")
	}
	for i, program := range programs {
		if len(program) != grammar.Trees() {
			return nil, fmt.Errorf("program %d has %d trees, and those of %s have %d", i+1, len(program), e.Name, grammar.Trees())
		}
	}
	c, err := newCrew(e, grammar, e.Settings.workers(broods(len(programs))), min(mostCacheBytes, e.Settings.memory()/2), gather(opts))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, c.close()) }()
	if p := c.previewer(len(programs), cases.Len()); p != nil {
		if err := p.preview(ctx, programs, cases.Len()); err != nil {
			return nil, err
		}
	}
	workers := gang.New(len(c))
	defer workers.Dismiss()
	result := &Evaluation{Scores: make([]Score, len(programs))}
	for i := 0; perCase && i < len(programs); i++ {
		result.PerCase = append(result.PerCase, make([]Score, cases.Len()))
	}
	// A larger batch finds more programs with the same code, and smaller ones keep several workers busy to the end.
	size := largestBatch
	if len(c) > 1 {
		size = min(max(len(programs)/(4*len(c)), broodSize), largestBatch)
	}
	err = workers.Each((len(programs)+size-1)/size, func(worker, task int) error {
		from, to := task*size, min((task+1)*size, len(programs))
		b := Batch{Programs: programs[from:to], Cases: cases, Scores: result.Scores[from:to]}
		if perCase {
			b.PerCase = result.PerCase[from:to]
		}
		return c[worker].Evaluate(ctx, &b)
	})
	if err != nil {
		return nil, err
	}
	result.Usage = c.usage()
	return result, nil
}
