package engine

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
)

// An evolution is the state of a run between generations.
type evolution struct {
	*Experiment
	grammar  *bytecode.Grammar
	seeds    []bytecode.Program
	sampler  sampler
	selector selector
	crew     crew
	workers  []*worker

	generations int // that are complete
	// current is the last complete generation, and next the one being made.
	current, next *population
	latest, total tally // of the current generation, and of the whole run

	champion      bytecode.Program
	championScore Score
}

// A worker is the scratch memory of one goroutine.
type worker struct {
	*nursery
	programs [broodSize]bytecode.Program
	streams  [broodSize]random.Stream
	scores   [broodSize]Score
	batch    Batch
}

func newEvolution(e *Experiment, o *options) (*evolution, error) {
	if err := e.Settings.Check(); err != nil {
		return nil, err
	}
	grammar, err := e.Grammar()
	if err != nil {
		return nil, err
	}
	v := &evolution{Experiment: e, grammar: grammar, sampler: newSampler(e)}
	for i, text := range e.Seeds {
		seed, err := grammar.Parse(text)
		if err == nil {
			err = e.Settings.limits().Check(grammar, seed)
		}
		if err != nil {
			return nil, fmt.Errorf("seed program %d: %w", i+1, err)
		}
		v.seeds = append(v.seeds, seed)
	}
	v.current, v.next = newPopulation(e.Settings.Population, grammar.Trees()), newPopulation(e.Settings.Population, grammar.Trees())
	if v.crew, err = newCrew(e, grammar, len(v.next.broods), o); err != nil {
		return nil, err
	}
	for range v.crew {
		w := new(worker)
		if w.nursery, err = newNursery(grammar, &e.Settings); err != nil {
			return nil, errors.Join(err, v.crew.close())
		}
		for i := range w.programs {
			w.programs[i] = make(bytecode.Program, grammar.Trees())
		}
		v.workers = append(v.workers, w)
	}
	return v, nil
}

// The streams of a generation.
const (
	sampleStream = iota
	slotStreams
)

// advance makes and scores the next generation. If it fails, the last one stands.
func (v *evolution) advance(ctx context.Context) error {
	streams := random.New(v.Settings.Seed).Fork(uint64(v.generations))
	cases, slots := v.sampler.sample(streams.Fork(sampleStream)), streams.Fork(slotStreams)
	if v.generations > 0 {
		v.selector.prepare(v.current.ranks, &v.Settings, v.Measures.Minimise)
	}
	err := v.crew.each(len(v.next.broods), func(worker, brood int) error {
		v.fill(v.workers[worker], brood, slots)
		return v.score(ctx, worker, brood, cases)
	})
	if err != nil {
		return err
	}
	latest := v.next.tally()
	if err := v.challenge(ctx, &latest); err != nil {
		return err
	}
	v.current, v.next, v.latest = v.next, v.current, latest
	v.total.add(&latest)
	v.generations++
	return nil
}

// fill makes the individuals of a brood, each from its slot's own stream.
func (v *evolution) fill(w *worker, brood int, streams random.Stream) {
	b := &v.next.broods[brood]
	b.reset()
	from, to := v.next.slots(brood)
	seeded := max(len(v.seeds), int(math.Ceil(v.Settings.Seeded/100*float64(v.Settings.Population))))
	for slot := from; slot < to; slot++ {
		r := &w.streams[slot-from]
		switch *r = streams.Fork(uint64(slot)); {
		case v.generations > 0:
			w.breed(b, slot, v.current, &v.selector, r)
		case slot < seeded && len(v.seeds) > 0:
			w.copy(b, v.seeds[slot%len(v.seeds)])
		default:
			w.create(b, r)
		}
	}
}

// score evaluates a brood while its genomes are still in the CPU's cache.
func (v *evolution) score(ctx context.Context, worker, brood int, cases Cases) error {
	w, b := v.workers[worker], &v.next.broods[brood]
	from, to := v.next.slots(brood)
	for slot := from; slot < to; slot++ {
		v.next.program(w.programs[slot-from], slot)
	}
	w.batch = Batch{Programs: w.programs[:to-from], Cases: cases, Count: v.Settings.Sample, Streams: w.streams[:], Newborn: true, Scores: w.scores[:to-from]}
	if err := v.crew[worker].Evaluate(ctx, &w.batch); err != nil {
		return err
	}
	for i, s := range w.batch.Scores {
		one := tally{individuals: 1, best: from + i, bestRank: v.Measures.rank(s), bestScore: s}
		if one.bestRank != last {
			one.finite, one.fitness = 1, s.Fitness
		}
		v.next.ranks[from+i] = one.bestRank
		b.add(&one)
	}
	return nil
}

// challenge lets the best of the next generation become the run's champion. If
// it saw only a sample, it is first judged on the whole training set.
func (v *evolution) challenge(ctx context.Context, generation *tally) (err error) {
	best, score := v.next.program(make(bytecode.Program, v.grammar.Trees()), generation.best), generation.bestScore
	if v.sampler.samplesTraining() {
		if score, err = v.crew.score(ctx, best, v.sampler.training); err != nil {
			return err
		}
	}
	if v.champion == nil || v.Measures.rank(score).beats(v.Measures.rank(v.championScore)) {
		v.champion, v.championScore = best.Clone(), score
	}
	return nil
}

// salvage makes a champion from the finished broods of an interrupted first generation.
func (v *evolution) salvage(ctx context.Context) error {
	for i := range v.next.broods {
		if b := &v.next.broods[i]; b.individuals > 0 {
			v.latest.add(&b.tally)
		}
	}
	if v.total = v.latest; v.latest.individuals == 0 {
		return errors.New("the run was stopped before any program had been scored")
	}
	return v.challenge(ctx, &v.latest)
}

func (v *evolution) solved() bool {
	cases := v.Settings.Sample
	if v.sampler.training != nil {
		cases = v.sampler.training.Len()
	}
	return v.championScore.Hits >= cases
}
