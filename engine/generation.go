package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/pounce-gp/pounce/bytecode/random"
)

// The streams of a generation.
const (
	sampleStream = iota
	childStreams
	selectionStreams
	survivorStreams
	replacementStream
	lexicaseStream
	screenStream
	challengeStreams
)

// A season is what holds throughout one generation.
type season struct {
	streams random.Stream
	cases   Cases    // nil if each individual draws its own
	screen  Cases    // nil unless children may be given up
	casts   []cast   // of each deme, in co-evolution
	plans   []uint64 // nil unless all the children have been planned
	// challenge is nil unless the run's best has met challengers.
	challenge *challenge
	// consuming frees the parents as their children are born, which changes no result.
	consuming bool
}

func (v *evolution) streams() random.Stream {
	return random.New(v.Settings.Seed).Fork(uint64(v.generations))
}

// begin readies the next generation, and leaves the last as it is.
func (v *evolution) begin(ctx context.Context) (_ *season, err error) {
	defer catch(&err)
	g := &season{streams: v.streams()}
	g.cases = v.sampler.sample(g.streams.Fork(sampleStream))
	if v.generations > 0 && v.Settings.DynamicSubset > 0 {
		if err := v.sampleHardCases(ctx, g); err != nil {
			return nil, err
		}
	}
	if g.screen = v.screeningCases(g); v.generations == 0 {
		return g, nil
	}
	if g.challenge, err = v.challenge(ctx, g); err != nil {
		return nil, err
	}
	if v.Settings.Coevolve {
		g.casts = v.castDemes()
	}
	if v.Settings.Selection == Lexicase {
		if err := v.prepareLexicase(ctx, g); err != nil {
			return nil, err
		}
	}
	v.prepare()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return g, v.makeRoom(g)
}

// advance makes and scores the next generation. If it fails, the last one stands unless it is lost.
func (v *evolution) advance(ctx context.Context, g *season) error {
	for _, w := range v.workers {
		w.tally = tally{best: w.tally.best}
	}
	clear(v.sums)
	if err := v.breed(ctx, g); err != nil {
		return err
	}
	var judged []contender
	if v.sampler.samplesTraining() && (v.generations+1)%judgingEvery == 0 {
		var err error
		if judged, err = v.judgeFront(ctx, v.next, len(v.next.places)); err != nil {
			return err
		}
	}
	if err := v.conclude(ctx); err != nil {
		return err
	}
	v.front.merge(&front{steps: judged})
	if c := g.challenge; c != nil {
		v.promote(c.holder)
		v.front.offer(c.holder)
		v.individuals, v.nodes = v.individuals+c.individuals, v.nodes+c.nodes
	}
	if v.Settings.Selection == NSGA2 {
		v.survive()
	} else {
		v.current, v.next = v.next, v.current
	}
	v.next.Empty()
	v.lost, v.measured = false, v.measuresAtBirth()
	v.generations++
	return nil
}

func (v *evolution) breed(ctx context.Context, g *season) error {
	switch {
	case v.generations == 0:
	case v.Settings.SteadyState:
		return v.breedSteadily(ctx, g)
	case v.Settings.Selection == NSGA2:
		if err := v.carryOver(ctx, g, v.Settings.Population, v.sampler.varies()); err != nil {
			return err
		}
	}
	return v.breedGeneration(ctx, g)
}

var errNothingScored = errors.New("the run was stopped before any program had been scored")

// conclude adds the children that the workers have scored to the outcome. If they
// saw only a sample, the best of them is first judged on the whole training set.
func (v *evolution) conclude(ctx context.Context) error {
	var all tally
	for _, w := range v.workers {
		if t := &w.tally; t.individuals > 0 {
			all.offer(&t.best)
			all.individuals, all.nodes, all.finite = all.individuals+t.individuals, all.nodes+t.nodes, all.finite+t.finite
		}
	}
	if all.individuals == 0 {
		return errNothingScored
	}
	for _, sum := range v.sums {
		all.fitness += sum
	}
	best := all.best
	if v.sampler.samplesTraining() && v.Settings.Rescore {
		if err := v.judge(ctx, 0, &best); err != nil {
			return err
		}
		v.front.offer(best)
	}
	v.promote(best)
	for _, w := range v.workers {
		v.front.merge(&w.front)
	}
	v.latest, v.individuals, v.nodes = all, v.individuals+all.individuals, v.nodes+all.nodes
	return nil
}

// promote makes a contender the run's best, if it is.
func (v *evolution) promote(c contender) {
	if v.bestProgram == nil || v.contested() || c.rank.beats(v.champion.rank) {
		c.record = slices.Clone(c.record)
		v.champion, v.bestProgram = c, c.record.program(v.grammar)
	}
}

// trustsSample reports whether the champion's score is on the sample that it happened to get.
func (v *evolution) trustsSample() bool { return v.sampler.samplesTraining() && !v.Settings.Rescore }
