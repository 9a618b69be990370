// Package engine evolves programs. [Run] is its front door, and [Evaluate]
// scores programs that exist already.
//
// The settings and the seed fix every bit of a result: the back end, the number
// of workers and the CPU do not. Time and cancellation decide only at which
// generation a run stops. Once warm, a run allocates nothing for each individual.
package engine

import (
	"context"
	"encoding/hex"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/vm"
)

// An Option adds to what [Run] does.
type Option func(*options)

type options struct {
	observers   []func(Progress)
	goals       []func(Progress) bool
	checkpoints func(*State) error
	finishing   func(Progress)
	saved       io.Reader
	births      func(*Birth) error
	compiler    vm.Compiler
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

// Until ends a run as [Solved] after the first generation that meets a goal.
func Until(goal func(Progress) bool) Option {
	return func(o *options) { o.goals = append(o.goals, goal) }
}

// Plugins lets programs be compiled as Go, by the compiler from package
// codegen/plugins. Without it, [Auto] never does so and [Plugin] is an error.
func Plugins(compiler vm.Compiler) Option {
	return func(o *options) { o.compiler = compiler }
}

// Progress describes a run after a generation.
type Progress struct {
	Generations int // done so far
	Elapsed     time.Duration
	// Individuals and Nodes count all that have been given a fitness so far.
	Individuals, Nodes int64

	// These describe the children of the latest generation, on its own cases. Average
	// leaves out any fitness that is not finite.
	Best              Score
	Average, MeanSize float64

	// Program is the best of the run. The caller may keep it, but not change it.
	Program bytecode.Program
	// Train is its score: on the whole training set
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
	Converged      Stop = "converged"
	Interrupted    Stop = "interrupted"
	OutOfMemory    Stop = "memory"
	OutOfPlugins   Stop = "plugins"
)

// A Result is a finished run.
type Result struct {
	Progress
	Stop Stop
	// Notice explains a stop for [OutOfMemory] or [OutOfPlugins].
	Notice string

	// Text and Size are those of the best program.
	Text string
	Size int
	// Test is its score in the generality test, if Tested.
	Test   Score
	Tested bool

	// Front is the run's best programs for their size, from small to large, with
	// scores like Train. If generations see samples, it is drawn from the best of
	// each, and from the fronts of every sixteenth and the last.
	Front []Solution

	// Digest is a hash of the last generation's programs and fitness values.
	// It is empty if there is no complete generation.
	Digest string
	Usage  Usage
}

// grace is how long an interrupted run may spend on scoring its best programs.
const grace = 500 * time.Millisecond

// Run evolves programs for an experiment. If the context is cancelled, it drops
// the generation under way and returns the best so far, with [Interrupted].
// [Checkpoints] has an exception for large populations.
func Run(ctx context.Context, e *Experiment, opts ...Option) (_ *Result, err error) {
	o := gather(opts)
	v, err := newEvolution(e, o)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, v.close()) }()
	if o.saved != nil {
		if err := v.restore(ctx, o.saved); err != nil {
			return nil, err
		}
	}
	r := new(Result)
	switch r.Stop, err = v.evolve(ctx, o); {
	case errors.Is(err, errOutOfMemory):
		r.Stop, r.Notice = OutOfMemory, err.Error()
	case errors.Is(err, ErrPluginLimit) && v.generations > 0:
		r.Stop, r.Notice = OutOfPlugins, err.Error()
	case err != nil:
		return nil, err
	}
	if err := v.offerState(o, true); err != nil {
		return nil, err
	}
	finishing, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })()
	if err := v.finish(finishing, r); err != nil {
		return nil, err
	}
	return r, nil
}

func (v *evolution) evolve(ctx context.Context, o *options) (Stop, error) {
	timed := ctx
	if v.Settings.Time > 0 {
		var cancel context.CancelFunc
		timed, cancel = context.WithTimeout(ctx, v.Settings.Time)
		defer cancel()
	}
	for {
		met := func(goal func(Progress) bool) bool { return goal(v.progress()) }
		if v.generations > 0 && (v.Settings.StopWhenSolved && v.solved() || slices.ContainsFunc(o.goals, met)) {
			return Solved, nil
		}
		if v.generations >= v.Settings.Generations {
			return AllGenerations, nil
		}
		if v.stagnant() {
			return Converged, nil
		}
		switch err := v.step(ctx, timed, o); {
		case err != nil && errors.Is(err, ctx.Err()):
			return Interrupted, nil
		case err != nil && errors.Is(err, timed.Err()), errors.Is(err, errOutOfTime):
			return OutOfTime, nil
		case err != nil:
			return "", err
		}
	}
}

var errOutOfTime = errors.New("another generation would not end in time")

// step makes a generation and reports it. One that consumes its parents cannot be
// dropped without losing the population, so it is begun only if it should end in time.
func (v *evolution) step(ctx, timed context.Context, o *options) error {
	start := time.Now()
	g, err := v.begin(timed)
	if err != nil {
		return err
	}
	switch deadline, limited := timed.Deadline(); {
	case g.consuming && v.Settings.Time > 0 && limited && start.Add(v.pace).After(deadline):
		return errOutOfTime
	case g.consuming && o.checkpoints != nil:
		err = v.advanceRegardless(ctx, g, o.finishing)
	case g.consuming:
		err = v.advance(ctx, g)
	default:
		err = v.advance(timed, g)
	}
	if err != nil {
		return err
	}
	if v.pace = time.Since(start); o.births != nil {
		if err := v.reportBirths(o.births); err != nil {
			return err
		}
	}
	for _, observer := range o.observers {
		observer(v.progress())
	}
	return v.offerState(o, false)
}

// advanceRegardless completes a generation even if the context is cancelled, and then notifies at once.
func (v *evolution) advanceRegardless(ctx context.Context, g *season, notify func(Progress)) error {
	if notify != nil {
		sofar, notified := v.progress(), make(chan struct{})
		stop := context.AfterFunc(ctx, func() { notify(sofar); close(notified) })
		defer func() {
			if !stop() {
				<-notified
			}
		}()
	}
	return v.advance(context.WithoutCancel(ctx), g)
}

func (v *evolution) progress() Progress {
	return Progress{
		Generations: v.generations, Elapsed: time.Since(v.started),
		Individuals: v.individuals, Nodes: v.nodes,
		Best: v.latest.best.score, Program: v.bestProgram, Train: v.champion.score,
		Average:  v.latest.fitness / float64(v.latest.finite),
		MeanSize: float64(v.latest.nodes) / float64(v.latest.individuals),
	}
}

// intact reports whether there is a complete generation.
func (v *evolution) intact() bool { return v.generations > 0 && !v.lost }

func (v *evolution) finish(ctx context.Context, r *Result) error {
	if v.intact() {
		r.Digest = hex.EncodeToString(v.digest())
	} else if v.generations == 0 {
		if err := v.conclude(ctx); err != nil {
			return err
		}
	}
	switch err := v.assess(ctx, r); {
	case err == nil, r.Stop == OutOfPlugins && errors.Is(err, ErrPluginLimit):
	case errors.Is(err, ctx.Err()):
		r.Stop = Interrupted
	default:
		return err
	}
	r.Text, r.Size, r.Front = v.grammar.Format(v.bestProgram), v.champion.size, v.front.solutions(v.grammar)
	r.Progress, r.Usage = v.progress(), v.earlier.plus(v.crew.usage())
	return nil
}

// assess does the scoring that an interrupted run may have to leave out.
func (v *evolution) assess(ctx context.Context, r *Result) error {
	if v.trustsSample() {
		whole := v.champion
		if err := v.judge(ctx, 0, &whole); err != nil {
			return err
		}
		v.champion = whole
	}
	if cases := v.TestCases(); cases != nil {
		test, err := v.crew.score(ctx, 0, v.bestProgram, cases)
		if err != nil {
			return err
		}
		r.Test, r.Tested = test, true
	}
	if !v.intact() || !v.sampler.samplesTraining() {
		return nil
	}
	judged, err := v.judgeFront(ctx, v.current, v.Settings.Population)
	if err == nil {
		v.front.merge(&front{steps: judged})
	}
	return err
}
