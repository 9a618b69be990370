package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pounce-gp/pounce/codegen/jit"
)

func (r *referee[C, W]) startJIT() (err error) {
	if r.domain.Lanes == nil {
		return r.giveUpJIT(errors.New(r.domain.NotLifted))
	}
	if r.player, err = jit.NewPlayer[W](r.domain.Lanes, r.setup.Grammar, r.setup.Team); err != nil {
		return r.giveUpJIT(err)
	}
	return nil
}

func (r *referee[C, W]) giveUpJIT(reason error) error {
	if r.setup.Backend == JIT {
		return fmt.Errorf("the jit cannot serve: %w", reason)
	}
	r.usage.NoJIT = reason
	return r.closeJIT()
}

func (r *referee[C, W]) closeJIT() error {
	player := r.player
	if r.player = nil; player == nil {
		return nil
	}
	return player.Close()
}

func (r *referee[C, W]) load(block []C) error {
	r.worlds = slices.Grow(r.worlds[:0], len(block))[:len(block)]
	for i := range block {
		r.playingOn = &block[i]
		r.problem.Start(&r.worlds[i], &block[i])
	}
	if err := r.player.Load(r.worlds); err != nil {
		return r.giveUpJIT(err)
	}
	return nil
}

// playInLanes sets scores to the fielded program's results on the loaded block.
// The VM takes over whatever the jit cannot finish.
func (r *referee[C, W]) playInLanes(ctx context.Context, block []C) error {
	outcome, err := r.player.Play(ctx, r.worlds, MaxSteps)
	if err != nil {
		return err
	}
	r.usage.JIT, r.spared = r.usage.JIT+outcome.Executions, outcome.Remembered
	unfinished := outcome.Unfinished
	if len(unfinished) > 0 {
		r.fieldOnVM(r.playing)
	}
	for i := range block {
		r.playingOn = &block[i]
		if len(unfinished) == 0 || unfinished[0] != i {
			r.scores[i] = r.problem.Score(&r.worlds[i], &block[i])
			continue
		}
		unfinished = unfinished[1:]
		if r.scores[i], err = r.playEpisode(ctx, r.machine, &block[i]); err != nil {
			return err
		}
	}
	return nil
}
