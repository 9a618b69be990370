package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/jit"
	"github.com/pounce-gp/pounce/codegen/vm"
)

const (
	// MaxSteps is the most steps in one episode. A longer one is an error.
	MaxSteps = 10_000_000
	// stepsPerCheck is how often the VM looks for cancellation within an episode.
	stepsPerCheck = 1000
	// casesPerBlock keeps the worlds in the CPU's cache while each program plays them.
	casesPerBlock = 256
)

// A referee is the [Evaluator] of [Episodes].
type referee[C, W any] struct {
	problem *Episodes[C, W]
	grammar *bytecode.Grammar
	usage   Usage

	machine    vm.Machine[W]
	decoder    *vm.Decoder
	hasFitness bool
	player     *jit.Player[W] // nil if the VM does everything
	mustJIT    bool
	cacheBytes int
	newborn    bool

	own        []C // one program's own cases
	worlds     []W // a block's worlds, for the jit
	world      W   // for the VM
	scores     []Score
	unfinished []int
	playing    bytecode.Program
	playingOn  *C
}

// NewEvaluator implements [Problem].
func (p *Episodes[C, W]) NewEvaluator(setup Setup) (Evaluator, error) {
	d, err := p.domain()
	if err != nil {
		return nil, err
	}
	r := &referee[C, W]{
		problem: p, grammar: setup.Grammar, hasFitness: d.HasFitness, mustJIT: setup.Backend == JIT,
		machine: d.NewMachine(), decoder: vm.NewDecoder(setup.Grammar, setup.Team),
	}
	switch {
	case setup.Backend == VM:
	case d.Lanes == nil:
		err = r.giveUpJIT(errors.New(d.NotLifted))
	default:
		if r.player, err = jit.NewPlayer[W](d.Lanes, setup.Grammar, setup.Team); err != nil {
			err = r.giveUpJIT(err)
		}
	}
	if setup.Cache != CacheOff {
		r.cacheBytes = setup.CacheBytes
		r.LimitCache(r.cacheBytes)
	}
	return r, err
}

func (r *referee[C, W]) giveUpJIT(reason error) error {
	if r.mustJIT {
		return fmt.Errorf("the jit cannot serve: %w", reason)
	}
	err := r.Close()
	r.player, r.usage.NoJIT = nil, reason
	return err
}

func (r *referee[C, W]) Usage() Usage {
	usage := r.usage
	usage.VM = r.machine.Executions()
	return usage
}

func (r *referee[C, W]) LimitCache(bytes int) {
	if r.player != nil {
		r.player.Remember(min(bytes, r.cacheBytes))
	}
}

func (r *referee[C, W]) Close() error {
	if r.player == nil {
		return nil
	}
	return r.player.Close()
}

func (r *referee[C, W]) Evaluate(ctx context.Context, b *Batch) (err error) {
	r.playing, r.playingOn, r.newborn = nil, nil, b.Newborn
	defer func() {
		if cause := recover(); cause != nil {
			err = r.inContext(fmt.Errorf("the domain panicked: %v\n%s", cause, debug.Stack()))
		}
	}()
	if b.Cases != nil {
		cases, ok := b.Cases.(CaseList[C])
		if !ok {
			return errors.New("the cases belong to another problem")
		}
		return r.evaluate(ctx, b, 0, len(b.Programs), cases)
	}
	r.own = slices.Grow(r.own[:0], b.Count)[:b.Count]
	for i := range b.Programs {
		clear(r.own)
		r.problem.Draw(r.own, &b.Streams[i])
		if err := r.evaluate(ctx, b, i, i+1, r.own); err != nil {
			return err
		}
	}
	return nil
}

func (r *referee[C, W]) inContext(err error) error {
	if r.playingOn != nil {
		err = fmt.Errorf("%w\ncase: %+v", err, *r.playingOn)
	}
	if r.playing != nil {
		err = fmt.Errorf("%w\nprogram: %s", err, r.grammar.Format(r.playing))
	}
	return err
}

// evaluate scores a range of a batch's programs. Each sum runs in the order of the cases.
func (r *referee[C, W]) evaluate(ctx context.Context, b *Batch, from, to int, cases []C) error {
	clear(b.Scores[from:to])
	for first := 0; first < len(cases); first += casesPerBlock {
		block := cases[first:min(first+casesPerBlock, len(cases))]
		if err := r.load(block); err != nil {
			return err
		}
		for i := from; i < to; i++ {
			if err := r.play(ctx, b.Programs[i], block); err != nil {
				return err
			}
			sum := b.Scores[i]
			for _, s := range r.scores {
				sum = Score{sum.Fitness + s.Fitness, sum.Extra + s.Extra, sum.Hits + s.Hits}
			}
			if b.Scores[i] = sum; b.PerCase != nil {
				copy(b.PerCase[i][first:], r.scores)
			}
		}
	}
	for i := from; i < to; i++ {
		b.Scores[i].Fitness /= float64(len(cases))
		b.Scores[i].Extra /= float64(len(cases))
	}
	return nil
}

func (r *referee[C, W]) load(block []C) error {
	r.scores = slices.Grow(r.scores[:0], len(block))[:len(block)]
	if r.player == nil {
		return nil
	}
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

// play sets scores to a program's results on the loaded block. The VM takes
// over whatever the jit cannot finish.
func (r *referee[C, W]) play(ctx context.Context, program bytecode.Program, block []C) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	r.playing, r.unfinished = program, r.unfinished[:0]
	if r.player != nil && r.player.Field(program) == nil {
		if err := r.playInLanes(ctx, block); err != nil || len(r.unfinished) == 0 {
			return err
		}
	} else {
		for i := range block {
			r.unfinished = append(r.unfinished, i)
		}
	}
	r.machine.Field(r.decoder.Decode(program))
	for _, i := range r.unfinished {
		var err error
		if r.scores[i], err = r.playOnVM(ctx, &block[i]); err != nil {
			return err
		}
	}
	return nil
}

func (r *referee[C, W]) playInLanes(ctx context.Context, block []C) error {
	outcome, err := r.player.Play(ctx, r.worlds, MaxSteps)
	if err != nil {
		return err
	}
	unfinished := outcome.Unfinished
	r.unfinished = append(r.unfinished, unfinished...)
	if r.usage.JIT += outcome.Executions; outcome.Remembered && r.newborn {
		r.usage.Spared += int64(r.grammar.Size(r.playing...))
	}
	for i := range block {
		if len(unfinished) > 0 && unfinished[0] == i {
			unfinished = unfinished[1:]
			continue
		}
		r.playingOn = &block[i]
		r.scores[i] = r.problem.Score(&r.worlds[i], &block[i])
	}
	return nil
}

func (r *referee[C, W]) playOnVM(ctx context.Context, c *C) (Score, error) {
	r.playingOn = c
	r.problem.Start(&r.world, c)
	for range MaxSteps / stepsPerCheck {
		fitness, done := r.machine.Play(&r.world, stepsPerCheck)
		if err := ctx.Err(); err != nil {
			return Score{}, err
		}
		if done && r.hasFitness {
			return Score{Fitness: fitness}, nil
		} else if done {
			return r.problem.Score(&r.world, c), nil
		}
	}
	return Score{}, r.inContext(fmt.Errorf("an episode is not done after %d steps", MaxSteps))
}
