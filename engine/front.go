package engine

import (
	"context"
	"slices"
	"sort"

	"github.com/pounce-gp/pounce/bytecode"
)

// A Solution is a program with its size and score.
type Solution struct {
	Program bytecode.Program
	Size    int
	Score   Score
}

// A contender is an individual that is kept apart from its population.
type contender struct {
	record record
	id     int64
	size   int
	rank   rank
	score  Score
}

// A front is individuals that are each fitter than all smaller ones, from small
// to large. Of equals it keeps the first born, so the order of offers does not matter.
type front struct {
	steps []contender
	// bars has the best rank up to each size, which turns most offers away at once.
	bars []rank
}

// improvedBy reports whether a size and rank are better than anything in the front.
func (f *front) improvedBy(size int, r rank) bool {
	if len(f.bars) == 0 {
		return r != last
	}
	return r.beats(f.bars[min(size, len(f.bars)-1)])
}

// offer copies the contender's record if it keeps it.
func (f *front) offer(c contender) {
	from := sort.Search(len(f.steps), func(i int) bool { return f.steps[i].size >= c.size })
	elder := from < len(f.steps) && f.steps[from].size == c.size && f.steps[from].rank == c.rank && c.id < f.steps[from].id
	if !elder && !f.improvedBy(c.size, c.rank) {
		return
	}
	to := from
	for to < len(f.steps) && !f.steps[to].rank.beats(c.rank) {
		to++
	}
	c.record = slices.Clone(c.record)
	f.steps, f.bars = slices.Replace(f.steps, from, to, c), f.bars[:0]
	bar := last
	for _, step := range f.steps {
		for len(f.bars) < step.size {
			f.bars = append(f.bars, bar)
		}
		bar = step.rank
		f.bars = append(f.bars, bar)
	}
}

func (f *front) merge(other *front) {
	for _, c := range other.steps {
		f.offer(c)
	}
}

func (f *front) solutions(g *bytecode.Grammar) []Solution {
	solutions := make([]Solution, len(f.steps))
	for i, c := range f.steps {
		solutions[i] = Solution{c.record.program(g), c.size, c.score}
	}
	return solutions
}

// judgingEvery is how many generations pass between judgements of a whole front,
// which cost as much as several champions.
const judgingEvery = 16

// judgeFront finds the front among the first slots of a population that saw only
// a sample, and returns its members with their scores on the whole training set.
func (v *evolution) judgeFront(ctx context.Context, p *population, slots int) ([]contender, error) {
	var f front
	for slot, size := range p.sizes[:slots] {
		if r := p.rank(slot); f.improvedBy(int(size), r) {
			// They join the run's front in one order, so they need no id to settle ties.
			f.offer(contender{record: p.program(v.workers[0].mother, slot), id: unborn, size: int(size), rank: r})
		}
	}
	return f.steps, v.gang.Each(len(f.steps), func(worker, i int) error { return v.judge(ctx, worker, &f.steps[i]) })
}

// judge scores a contender on the whole training set.
func (v *evolution) judge(ctx context.Context, worker int, c *contender) (err error) {
	view := v.workers[worker].mother
	c.record.trees(view)
	c.score, err = v.crew.score(ctx, worker, view, v.sampler.training)
	c.rank = v.rank(c.score)
	return err
}
