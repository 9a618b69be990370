package engine

import (
	"context"
	"math"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
)

// screeningCases returns the few of a generation's cases that children try first, or nil.
func (v *evolution) screeningCases(g *season) Cases {
	if v.Settings.Screen == 0 || g.cases == nil || g.cases.Len() <= v.Settings.Screen {
		return nil
	}
	r := g.streams.Fork(screenStream)
	return g.cases.Subset(distinct(v.Settings.Screen, g.cases.Len(), &r))
}

// hopefuls are those of a brood that have passed the screen.
type hopefuls struct {
	programs [broodSize]bytecode.Program
	streams  [broodSize]random.Stream
	scores   [broodSize]Score
	batch    Batch
}

// screenBatch scores the worker's batch on a few cases, and then on all of them unless a child
// is beaten by too many of its brood. One that is given up has no fitness, and so ranks last.
func (v *evolution) screenBatch(ctx context.Context, w *worker, screen Cases) error {
	all, h := &w.batch, &w.hopefuls
	h.batch = Batch{Programs: all.Programs, Cases: screen, Scores: all.Scores}
	if err := v.crew[w.number].Evaluate(ctx, &h.batch); err != nil {
		return err
	}
	var ranks [broodSize]rank
	for i, score := range all.Scores {
		ranks[i] = v.rank(score)
	}
	var passed [broodSize]int
	count, places := 0, float64(len(all.Scores))*(100-v.Settings.GiveUp)/100
	for i := range all.Scores {
		beaten := 0
		for _, other := range ranks[:len(all.Scores)] {
			if other.beats(ranks[i]) {
				beaten++
			}
		}
		if all.Scores[i] = (Score{Fitness: math.NaN()}); float64(beaten) < places || w.plans[i].operator() == Elitism {
			passed[count], h.programs[count], h.streams[count] = i, all.Programs[i], all.Streams[i]
			count++
		}
	}
	h.batch = *all
	h.batch.parents = nil
	h.batch.Programs, h.batch.Streams, h.batch.Scores = h.programs[:count], h.streams[:count], h.scores[:count]
	err := v.crew[w.number].Evaluate(ctx, &h.batch)
	for i, child := range passed[:count] {
		all.Scores[child] = h.scores[i]
	}
	return err
}
