package engine

import (
	"context"
	"fmt"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/simplify"
	"github.com/pounce-gp/pounce/codegen/vm"
	"github.com/pounce-gp/pounce/engine/internal/scratch"
)

// stepsPerCheck is how often cancellation is looked for within an episode.
const stepsPerCheck = 1000

// worthSimplifying is the cases from which a shorter program repays the time to
// find it, even if no other can share its scores.
const worthSimplifying = 16

// A stepper is the VM or a plugin, with a program fielded.
type stepper[W any] interface {
	Play(world *W, steps int) (fitness float64, done bool)
}

func (r *referee[C, W]) simplified(program bytecode.Program) bytecode.Program {
	if r.simplifier == nil {
		r.simplifier = simplify.New(r.domain.Lanes, r.setup.Grammar)
	}
	return r.simplifier.Simplify(program)
}

func (r *referee[C, W]) fieldOnVM(program bytecode.Program) { r.machine.Field(r.teamOf(program)) }

func (r *referee[C, W]) teamOf(program bytecode.Program) vm.Team {
	return vm.Team{Grammar: r.setup.Grammar, Members: r.setup.Team, Program: program}
}

// playSingly sets scores to the results of the current program, the batch's ith, a case at a time.
func (r *referee[C, W]) playSingly(ctx context.Context, i int) error {
	round, program, cases := &r.round, r.playing, r.round.casesOf(i)
	if round.recurs || len(cases) >= worthSimplifying {
		program = r.simplified(program)
	}
	if r.spared = round.recurs && r.known.Find(program, round.first, r.scores); r.spared {
		return nil
	}
	// The cache knows a mother by her own bytes only where nothing is simplified.
	inherits := round.recurs && r.simplifier == nil && r.known.Enabled() && round.batch.parents != nil
	var err error
	switch r.spared = inherits && r.known.Inherit(r.setup.Grammar, r.motherOf(i), r.scores); {
	case r.spared:
	case r.foundry != nil && r.foundry.InUse():
		err = r.playCounted(ctx, program, cases)
	default:
		team := r.teamOf(program)
		if inherits {
			team.Untaken = &r.known.Untaken
		}
		r.machine.Field(team)
		err = r.playBlock(ctx, r.machine, cases)
	}
	if err == nil && round.recurs {
		r.known.Keep(r.scores)
	}
	return err
}

func (r *referee[C, W]) motherOf(i int) bytecode.Program {
	r.mother = scratch.Resized(r.mother, len(r.playing))
	r.round.batch.parents[i].mother.trees(r.mother)
	return r.mother
}

func (r *referee[C, W]) playBlock(ctx context.Context, on stepper[W], block []C) (err error) {
	for i := 0; i < len(block) && err == nil; i++ {
		r.scores[i], err = r.playEpisode(ctx, on, &block[i])
	}
	return err
}

func (r *referee[C, W]) playEpisode(ctx context.Context, on stepper[W], c *C) (Score, error) {
	r.playingOn = c
	r.problem.Start(&r.world, c)
	for range MaxSteps / stepsPerCheck {
		fitness, done := on.Play(&r.world, stepsPerCheck)
		if err := ctx.Err(); err != nil {
			return Score{}, err
		}
		if done && r.domain.HasFitness {
			return Score{Fitness: fitness}, nil
		} else if done {
			return r.problem.Score(&r.world, c), nil
		}
	}
	return Score{}, r.inContext(fmt.Errorf("an episode is not done after %d steps", MaxSteps))
}
