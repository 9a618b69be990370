package engine

import (
	"cmp"
	"context"
	"errors"
	"runtime"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/engine/internal/foundry"
)

// A crew is an evaluator for each worker.
type crew []Evaluator

// workers returns as many as the settings ask for, but no more than there are tasks.
func (s *Settings) workers(tasks int) int {
	return max(1, min(cmp.Or(s.Workers, runtime.GOMAXPROCS(0)), tasks))
}

// newCrew makes evaluators whose caches may hold some bytes together.
func newCrew(e *Experiment, grammar *bytecode.Grammar, workers int, cacheBytes int64, o *options) (crew, error) {
	setup := Setup{Grammar: grammar, Team: e.team(), Backend: e.Settings.Backend, Cache: e.Settings.Cache, CacheBytes: int(cacheBytes) / workers}
	if o.compiler != nil {
		setup.foundry = foundry.New(o.compiler)
	}
	var c crew
	for range workers {
		evaluator, err := e.Problem.NewEvaluator(setup)
		if err != nil {
			return nil, errors.Join(err, c.close())
		}
		c = append(c, evaluator)
	}
	return c, nil
}

// score returns one program's score.
func (c crew) score(ctx context.Context, worker int, program bytecode.Program, cases Cases) (Score, error) {
	b := Batch{Programs: []bytecode.Program{program}, Cases: cases, Scores: make([]Score, 1)}
	err := c[worker].Evaluate(ctx, &b)
	return b.Scores[0], err
}

func (c crew) usage() Usage {
	var sum Usage
	for _, evaluator := range c {
		sum = sum.plus(evaluator.Usage())
	}
	return sum
}

func (c crew) close() error {
	var err error
	for _, evaluator := range c {
		err = errors.Join(err, evaluator.Close())
	}
	return err
}
