// Package engine evolves programs. [Run] is its front door, and [Evaluate]
// scores programs that exist already.
//
// The settings and the seed fix every bit of a result: the back end, the number
// of workers and the CPU do not. Time and cancellation decide only at which
// generation a run stops. Once warm, a run allocates nothing for each individual.
//
// An [Experiment] joins a [Problem] to [Settings]. The two kinds of problem are
// [Episodes], in which a world calls programs, and [Tables], in which programs map rows to values.
package engine

import (
	"context"
	"errors"
	"slices"
	"time"
)

// grace is how long an interrupted run may spend on scoring its best programs,
// and the least time that a first generation gets, so that there is a result.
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
	for _, survey := range o.surveys {
		if v.intact() {
			survey(v)
		}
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
	first, later := ctx, ctx
	if limit := v.Settings.Time; limit > 0 {
		var cancelFirst, cancelLater context.CancelFunc
		first, cancelFirst = context.WithTimeout(ctx, max(limit, grace))
		later, cancelLater = context.WithTimeout(ctx, limit)
		defer cancelFirst()
		defer cancelLater()
	}
	for {
		timed := later
		if v.generations == 0 {
			timed = first
		}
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
func (v *evolution) advanceRegardless(ctx context.Context, g *season, notify []func(Progress)) error {
	if notify != nil {
		sofar, notified := v.progress(), make(chan struct{})
		stop := context.AfterFunc(ctx, func() {
			defer close(notified)
			for _, tell := range notify {
				tell(sofar)
			}
		})
		defer func() {
			if !stop() {
				<-notified
			}
		}()
	}
	return v.advance(context.WithoutCancel(ctx), g)
}

// stagnant reports whether the run's best has stood for as long as [Settings.Patience] allows.
func (v *evolution) stagnant() bool {
	born := int(v.champion.id / int64(v.Settings.Population))
	return v.Settings.Patience > 0 && v.generations-1-born >= v.Settings.Patience
}

func (v *evolution) solved() bool {
	cases := v.Settings.Sample
	if v.sampler.training != nil {
		cases = v.sampler.training.Len()
	}
	return v.champion.score.Hits >= cases
}
