package engine

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"time"

	"github.com/pounce-gp/pounce/bytecode"
)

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

func (v *evolution) progress() Progress {
	return Progress{
		Generations: v.generations, Elapsed: time.Since(v.started),
		Individuals: v.individuals, Nodes: v.nodes,
		Best: v.latest.best.score, Program: v.bestProgram, Train: v.champion.score,
		Average:  v.latest.fitness / float64(v.latest.finite),
		MeanSize: float64(v.latest.nodes) / float64(v.latest.individuals),
	}
}

func (v *evolution) finish(ctx context.Context, r *Result) error {
	if v.intact() {
		r.Digest = hex.EncodeToString(v.digest())
	} else if v.generations == 0 {
		if err := v.conclude(ctx); errors.Is(err, errNothingScored) && r.Stop == OutOfTime {
			return fmt.Errorf("the time limit of %v came before any program had been scored; allow more time, or use fewer cases or smaller programs", v.Settings.Time)
		} else if err != nil {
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
