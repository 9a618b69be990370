package engine

import (
	"context"
	"fmt"
	"time"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/jit"
	"github.com/pounce-gp/pounce/codegen/simplify"
	"github.com/pounce-gp/pounce/codegen/vm"
	"github.com/pounce-gp/pounce/engine/internal/foundry"
	"github.com/pounce-gp/pounce/engine/internal/scorecache"
	"github.com/pounce-gp/pounce/engine/internal/scratch"
	"github.com/pounce-gp/pounce/engine/internal/timing"
)

const (
	// MaxSteps is the most steps in one episode. A longer one is an error.
	MaxSteps = 10_000_000
	// casesPerBlock keeps the worlds in the CPU's cache while each program plays them.
	casesPerBlock = 256
	scoreBytes    = 24
)

// A referee is the [Evaluator] of [Episodes]. It plays a block of cases either
// in lanes, on the jit, or singly, on the VM or in a plugin.
type referee[C, W any] struct {
	problem     *Episodes[C, W]
	domain      *vm.Domain[W]
	setup       Setup
	usage       Usage
	races       timing.Races
	spotChecker spotChecker

	player  *jit.Player[W] // nil if the jit cannot serve
	worlds  []W            // a block's
	loaded  []C            // the block that the player has, if it can be played again
	records []Score        // of each of the player's records in turn
	// unfinished has, for each record, the cases that were left to the VM.
	unfinished [][]int

	machine    vm.Machine[W]
	simplifier *simplify.Simplifier // made when it is first needed
	known      scorecache.Cache[C, Score]
	mother     bytecode.Program // a view
	world      W
	singly     timing.Cost // of an episode

	foundry *foundry.Foundry // nil if there are to be no plugins
	plugin  pluginStepper[W]
	key     []byte

	own    []C // the cases that programs have drawn for themselves
	round  round[C]
	scores []Score
	// spared says that the latest scores came from a cache.
	spared    bool
	playing   bytecode.Program
	playingOn *C
}

// NewEvaluator implements [Problem].
func (p *Episodes[C, W]) NewEvaluator(setup Setup) (Evaluator, error) {
	d, err := p.domain()
	if err != nil {
		return nil, err
	}
	r := &referee[C, W]{problem: p, domain: d, setup: setup, machine: d.NewMachine()}
	if err := r.joinFoundry(); err != nil {
		return nil, err
	}
	if setup.Backend == Auto || setup.Backend == JIT {
		err = r.startJIT()
	}
	if setup.Cache != CacheOff {
		r.LimitCache(setup.CacheBytes)
	}
	return r, err
}

func (r *referee[C, W]) Usage() Usage {
	usage := r.usage
	usage.VM, usage.Plugin = r.machine.Executions()-r.spotChecker.executions, r.plugin.executions
	if r.foundry != nil {
		usage.NoPlugin = r.foundry.Failed()
	}
	return usage
}

func (r *referee[C, W]) LimitCache(bytes int) {
	if r.setup.Cache == CacheOff {
		return
	}
	bytes = min(bytes, r.setup.CacheBytes)
	if r.player != nil {
		bytes /= 2
		r.player.Remember(bytes / (2 * scoreBytes)) // a slice may be twice as large as its contents
		r.records, r.unfinished = nil, nil
	}
	r.known = scorecache.New[C, Score](bytes)
}

func (r *referee[C, W]) Close() error {
	if r.foundry != nil {
		r.foundry.Stop()
	}
	return r.closeJIT()
}

func (r *referee[C, W]) Evaluate(ctx context.Context, b *Batch) (err error) {
	r.playing, r.playingOn = nil, nil
	defer func() {
		if cause := recover(); cause != nil {
			err = r.inContext(r.withShortTeam(panicked(cause)))
		}
	}()
	if r.setup.Backend == Plugin { // for any that were not previewed
		if err := r.foundry.Require(ctx, b.Programs, r.simplified); err != nil {
			return err
		}
	}
	clear(b.Scores[:len(b.Programs)])
	count := b.Count
	if b.Cases == nil {
		err = r.playOwnCases(ctx, b)
	} else {
		count, err = b.Cases.Len(), r.playSharedCases(ctx, b)
	}
	for i := range b.Programs {
		b.Scores[i].Fitness /= float64(count)
		b.Scores[i].Extra /= float64(count)
	}
	return err
}

// withShortTeam names a likely cause of a panic. It is no error in itself, since settings may keep a step from running an agent.
func (r *referee[C, W]) withShortTeam(err error) error {
	if module, team := r.domain.Lanes, r.setup.Team; module != nil && module.Agents() > len(team) {
		return fmt.Errorf("the world can run %d agents, but the team has %d (see Experiment.Team): %w", module.Agents(), len(team), err)
	}
	return err
}

func (r *referee[C, W]) inContext(err error) error {
	if r.playingOn != nil {
		err = fmt.Errorf("%w\ncase: %+v", err, *r.playingOn)
	}
	if r.playing != nil {
		err = fmt.Errorf("%w\nprogram: %s", err, r.setup.Grammar.Format(r.playing))
	}
	return err
}

// A round is some of a batch's programs on one block of cases.
type round[C any] struct {
	batch    *Batch
	from, to int // the programs
	first    int // where the block starts among a program's cases
	block    []C
	// each is how many cases a program plays: the whole block, or its own part.
	each int
	// recurs says that later programs will meet the same cases.
	recurs bool
}

func (r *round[C]) casesOf(program int) []C {
	if r.each == len(r.block) {
		return r.block
	}
	return r.block[(program-r.from)*r.each:][:r.each]
}

func (r *referee[C, W]) playSharedCases(ctx context.Context, b *Batch) error {
	cases, err := listOf[C](b.Cases)
	if err != nil {
		return err
	}
	if b.Newborn {
		r.known.TurnTo(cases)
	}
	for first := 0; first < len(cases); first += casesPerBlock {
		block := cases[first:min(first+casesPerBlock, len(cases))]
		err := r.timed(len(b.Programs), len(block), func(inLanes bool) error {
			return r.play(ctx, round[C]{b, 0, len(b.Programs), first, block, len(block), b.Newborn}, inLanes)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// playOwnCases puts the cases of as many programs in a block as fit.
func (r *referee[C, W]) playOwnCases(ctx context.Context, b *Batch) error {
	together := max(casesPerBlock/b.Count, 1)
	return r.timed(len(b.Programs), b.Count, func(inLanes bool) error {
		for from := 0; from < len(b.Programs); from += together {
			to := min(from+together, len(b.Programs))
			r.own = scratch.Resized(r.own, (to-from)*b.Count)
			clear(r.own)
			for i := range to - from {
				r.problem.Draw(r.own[i*b.Count:][:b.Count:b.Count], &b.Streams[from+i])
			}
			for first := 0; first < b.Count; first += casesPerBlock {
				each := min(casesPerBlock, b.Count-first)
				if err := r.play(ctx, round[C]{b, from, to, first, r.own[first:][:(to-from)*each], each, false}, inLanes); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// timed does a heat's work in the way that its race asks for, and tells it the time.
func (r *referee[C, W]) timed(programs, cases int, work func(inLanes bool) error) error {
	race := r.races.Over(cases)
	mayChoose := r.player != nil && r.setup.Backend == Auto
	inLanes := r.player != nil && (!mayChoose || race.WantsLanes())
	start := time.Now()
	err := work(inLanes)
	episode := timing.CostOf(time.Since(start), programs*cases)
	if !inLanes {
		r.singly.Follow(episode)
	}
	if mayChoose && race.Record(inLanes, episode) && r.player != nil {
		r.usage.NoJIT = race.Verdict(cases)
	}
	return err
}

// play adds a round's scores to the batch's.
func (r *referee[C, W]) play(ctx context.Context, round round[C], inLanes bool) error {
	r.round, r.scores = round, scratch.Resized(r.scores, round.each)
	if inLanes && r.player != nil {
		if err := r.playInLanes(ctx); err != nil || r.player != nil {
			return err
		}
	}
	for i := round.from; i < round.to; i++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		r.playing = round.batch.Programs[i]
		if err := r.playSingly(ctx, i); err != nil {
			return err
		}
		r.credit(i)
	}
	return nil
}

// credit adds the latest scores to a program's. Each sum runs in the order of the cases.
func (r *referee[C, W]) credit(program int) {
	b := r.round.batch
	if r.spared && b.Newborn && r.round.first == 0 {
		r.usage.Spared += int64(r.setup.Grammar.Size(r.playing...))
	}
	sum := b.Scores[program]
	for _, s := range r.scores {
		sum = Score{sum.Fitness + s.Fitness, sum.Extra + s.Extra, sum.Hits + s.Hits}
	}
	if b.Scores[program] = sum; b.PerCase != nil {
		copy(b.PerCase[program][r.round.first:], r.scores)
	}
}
