package engine

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/pounce-gp/pounce/bytecode"
)

// cacheBytes is what the caches of all workers may hold together.
const cacheBytes = 256 << 20

// A crew is an evaluator for each worker.
type crew []Evaluator

// newCrew makes as many evaluators as the settings ask for, but no more than there are tasks.
func newCrew(e *Experiment, grammar *bytecode.Grammar, tasks int, o *options) (crew, error) {
	workers := max(1, min(cmp.Or(e.Settings.Workers, runtime.GOMAXPROCS(0)), tasks))
	setup := Setup{Grammar: grammar, Team: e.team(), Backend: e.Settings.Backend, Cache: e.Settings.Cache, CacheBytes: cacheBytes / workers}
	for _, adjust := range o.setups {
		adjust(&setup)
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

// each shares out tasks among the workers. After a failure no more are begun,
// and the error is that of the earliest task, whichever worker had it.
func (c crew) each(tasks int, do func(worker, task int) error) error {
	var (
		next     atomic.Int64
		running  sync.WaitGroup
		mutex    sync.Mutex
		earliest = tasks
		failure  error
	)
	work := func(worker int) {
		for task := int(next.Add(1) - 1); task < tasks; task = int(next.Add(1) - 1) {
			if err := do(worker, task); err != nil {
				next.Store(int64(tasks))
				mutex.Lock()
				if task < earliest {
					earliest, failure = task, err
				}
				mutex.Unlock()
			}
		}
	}
	for worker := 1; worker < len(c); worker++ {
		running.Go(func() { work(worker) })
	}
	work(0)
	running.Wait()
	return failure
}

// score returns one program's score.
func (c crew) score(ctx context.Context, program bytecode.Program, cases Cases) (Score, error) {
	b := Batch{Programs: []bytecode.Program{program}, Cases: cases, Scores: make([]Score, 1)}
	err := c[0].Evaluate(ctx, &b)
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
