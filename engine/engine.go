// Package engine evolves programs. [Run] is its front door, and [Evaluate]
// scores programs that exist already.
//
// The settings and the seed fix every bit of a result: the back end, the number
// of workers and the CPU do not. Time and cancellation decide only at which
// generation a run stops. Once warm, a run allocates nothing for each individual.
package engine

import (
	"context"
	"errors"
	"time"

	"github.com/pounce-gp/pounce/bytecode"
)

// An Option adds to what [Run] does.
type Option func(*options)

type options struct {
	observers []func(Progress)
	setups    []func(*Setup) // applied to what every evaluator of the run gets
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

// Progress describes a run after a generation.
type Progress struct {
	Generations int // done so far
	Elapsed     time.Duration
	// Individuals and Nodes count all that have been given a fitness so far.
	Individuals, Nodes int64

	// These describe the latest generation, on its own cases. Average leaves out
	// any fitness that is not finite.
	Best              Score
	Average, MeanSize float64

	// Train is the score of the run's best program: on the whole training set
	// if there is one, and otherwise on the cases that it was given.
	Train Score
}

// A Stop is why a run ended.
type Stop string

// The reasons.
const (
	AllGenerations Stop = "generations"
	OutOfTime      Stop = "time"
	Solved         Stop = "solved"
	Interrupted    Stop = "interrupted"
)

// A Result is a finished run.
type Result struct {
	Progress
	Stop Stop

	// Program is the best of the run, and Text is its text form.
	Program bytecode.Program
	Text    string
	Size    int
	// Test is its score in the generality test, if Tested.
	Test   Score
	Tested bool

	// Digest is a hash of the last generation's programs and fitness values.
	// It is empty if no generation was completed.
	Digest string
	Usage  Usage
}

// grace is how long an interrupted run may spend on scoring its best program.
const grace = 500 * time.Millisecond

// Run evolves programs for an experiment. If the context is cancelled, it drops
// the generation under way and returns the best so far, with [Interrupted].
func Run(ctx context.Context, e *Experiment, opts ...Option) (_ *Result, err error) {
	start := time.Now()
	o := gather(opts)
	v, err := newEvolution(e, o)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, v.crew.close()) }()
	stop, err := v.evolve(ctx, func() {
		for _, observer := range o.observers {
			observer(v.progress(start))
		}
	})
	if err != nil {
		return nil, err
	}
	finishing, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })()
	return v.finish(finishing, stop, start)
}

func (v *evolution) evolve(ctx context.Context, observe func()) (Stop, error) {
	timed := ctx
	if v.Settings.Time > 0 {
		var cancel context.CancelFunc
		timed, cancel = context.WithTimeout(ctx, v.Settings.Time)
		defer cancel()
	}
	for v.generations < v.Settings.Generations {
		switch err := v.advance(timed); {
		case err != nil && errors.Is(err, ctx.Err()):
			return Interrupted, nil
		case err != nil && errors.Is(err, timed.Err()):
			return OutOfTime, nil
		case err != nil:
			return "", err
		}
		if observe(); v.Settings.StopWhenSolved && v.solved() {
			return Solved, nil
		}
	}
	return AllGenerations, nil
}

func (v *evolution) progress(start time.Time) Progress {
	return Progress{
		Generations: v.generations, Elapsed: time.Since(start),
		Individuals: v.total.individuals, Nodes: v.total.nodes,
		Best: v.latest.bestScore, Train: v.championScore,
		Average:  v.latest.fitness / float64(v.latest.finite),
		MeanSize: float64(v.latest.nodes) / float64(v.latest.individuals),
	}
}

func (v *evolution) finish(ctx context.Context, stop Stop, start time.Time) (*Result, error) {
	r := &Result{Stop: stop}
	if v.generations > 0 {
		r.Digest = v.current.digest()
	} else if err := v.salvage(ctx); err != nil {
		return nil, err
	}
	if cases := v.TestCases(); cases != nil {
		test, err := v.crew.score(ctx, v.champion, cases)
		switch {
		case err == nil:
			r.Test, r.Tested = test, true
		case errors.Is(err, ctx.Err()):
			r.Stop = Interrupted
		default:
			return nil, err
		}
	}
	r.Program, r.Text, r.Size = v.champion, v.grammar.Format(v.champion), v.grammar.Size(v.champion...)
	r.Progress, r.Usage = v.progress(start), v.crew.usage()
	return r, nil
}
