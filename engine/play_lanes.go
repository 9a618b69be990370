package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pounce-gp/pounce/codegen/jit"
	"github.com/pounce-gp/pounce/engine/internal/scratch"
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
		return fmt.Errorf("%w: %w", ErrNoJIT, reason)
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

func (r *referee[C, W]) load() error {
	block := r.round.block
	// Cases never change, so the same slice of shared ones is the same worlds.
	if len(block) == len(r.loaded) && &block[0] == &r.loaded[0] {
		return nil
	}
	r.loaded = nil
	r.worlds = scratch.Resized(r.worlds, len(block))
	for i := range block {
		r.playingOn = &block[i]
		r.problem.Start(&r.worlds[i], &block[i])
	}
	if err := r.player.Load(r.worlds, r.round.each); err != nil {
		return r.giveUpJIT(err)
	}
	return nil
}

// playInLanes plays a round, unless the jit gives up.
func (r *referee[C, W]) playInLanes(ctx context.Context) error {
	if err := r.load(); err != nil || r.player == nil {
		return err
	}
	r.loaded = nil
	err := r.player.Play(ctx, r.round.batch.Programs[r.round.from:r.round.to], MaxSteps, r)
	if err == nil && r.round.batch.Cases != nil {
		r.loaded = r.round.block
	}
	return err
}

// Recall gives a program the scores of one with the same code, in the episodes that the code finished.
func (r *referee[C, W]) Recall(ctx context.Context, program, record int) error {
	program += r.round.from
	r.playing, r.spared = r.round.batch.Programs[program], true
	copy(r.scores, r.records[record*len(r.scores):])
	return r.finishOnVM(ctx, program, r.unfinished[record])
}

// Judge scores a program's episodes from the jit. The VM takes over whatever the jit could not finish.
func (r *referee[C, W]) Judge(ctx context.Context, outcome *jit.Outcome[W]) error {
	program := r.round.from + outcome.Program
	r.playing, r.spared = r.round.batch.Programs[program], false
	r.usage.JIT += outcome.Executions
	cases, unfinished := r.round.casesOf(program), outcome.Unfinished
	for i := range cases {
		if len(unfinished) > 0 && unfinished[0] == i {
			unfinished = unfinished[1:]
			continue
		}
		r.playingOn = &cases[i]
		r.scores[i] = r.problem.Score(&outcome.Worlds[i], &cases[i])
	}
	if err := r.finishOnVM(ctx, program, outcome.Unfinished); err != nil {
		return err
	}
	if record := outcome.Record; record != jit.NoRecord {
		r.records = append(r.records[:record*len(r.scores)], r.scores...)
		r.unfinished = slices.Grow(r.unfinished[:record], 1)[:record+1]
		r.unfinished[record] = append(r.unfinished[record][:0], outcome.Unfinished...)
	}
	return r.spotCheck(ctx, cases)
}

// finishOnVM plays some of a program's cases, and then credits it with all its scores.
func (r *referee[C, W]) finishOnVM(ctx context.Context, program int, unfinished []int) (err error) {
	if len(unfinished) > 0 {
		r.fieldOnVM(r.playing)
	}
	for _, i := range unfinished {
		if r.scores[i], err = r.playEpisode(ctx, r.machine, &r.round.casesOf(program)[i]); err != nil {
			return err
		}
	}
	r.credit(program)
	return nil
}
