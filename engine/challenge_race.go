package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine/internal/ordinal"
)

const (
	// firstLap is how many failed cases the runners try first. They then try twice as many solved ones.
	firstLap = 32
	// lapGrowth is how many times as long as the last each lap is.
	lapGrowth = 4
	// lapEpisodes bounds the work of a lap, and so the number that may run it.
	lapEpisodes = 1 << 17
)

// A runner is a challenger, with what it has done in a race.
type runner struct {
	contender
	// gain estimates how many more hits than the holder it has in the whole training set.
	gain float64
	// hits are those on each track so far, and merit the sum of its laps' mean
	// fitness, of which more is better.
	hits  [2]int
	merit float64
}

// A track is the cases that the holder fails, or those that it solves. The first of them have been run.
type track struct {
	cases []int
	run   int
}

// lap draws up to a number of the cases that have not been run.
func (t *track) lap(length int, r *random.Stream) []int {
	from := t.run
	for ; t.run < min(from+length, len(t.cases)); t.run++ {
		i := t.run + r.Below(len(t.cases)-t.run)
		t.cases[t.run], t.cases[i] = t.cases[i], t.cases[t.run]
	}
	return t.cases[from:t.run]
}

// estimate scales hits up to the whole track. Before any is run, a runner is taken to be like the holder.
func (t *track) estimate(hits, holder int) float64 {
	if t.run == 0 {
		return 0
	}
	return float64(hits)*float64(len(t.cases))/float64(t.run) - float64(holder)
}

// race returns the runners that seem to beat the holder, the likeliest first. Most
// mend none of the first few cases that the holder fails, and cost no more than that.
func (v *evolution) race(ctx context.Context, runners []runner, failed, solved []int, r random.Stream) ([]runner, error) {
	tracks := [2]track{{cases: failed}, {cases: solved}}
	for length := firstLap; len(runners) > 0 && length < lapEpisodes; length *= lapGrowth {
		for t := range tracks {
			lap := tracks[t].lap(length<<t, &r)
			if len(lap) == 0 {
				continue
			}
			runners = runners[:min(len(runners), max(1, lapEpisodes/len(lap)))]
			if err := v.runLap(ctx, runners, t, v.sampler.training.Subset(lap)); err != nil {
				return nil, err
			}
			for i := range runners {
				hits := runners[i].hits
				runners[i].gain = tracks[0].estimate(hits[0], 0) + tracks[1].estimate(hits[1], len(solved))
			}
			runners = leaders(runners)
		}
	}
	return runners, nil
}

func (v *evolution) runLap(ctx context.Context, runners []runner, track int, cases Cases) error {
	all := span{0, len(runners)}
	size := min(broodSize, 1+all.to/(2*len(v.workers)))
	return v.gang.Each((all.to+size-1)/size, func(worker, task int) error {
		w, piece := v.workers[worker], all.piece(task, size)
		own := runners[piece.from:piece.to]
		for i := range own {
			own[i].record.trees(w.programs[i])
		}
		w.batch = Batch{Programs: w.programs[:len(own)], Cases: cases, Scores: w.scores[:len(own)]}
		err := v.crew[worker].Evaluate(ctx, &w.batch)
		for i, score := range w.batch.Scores {
			own[i].hits[track] += score.Hits
			own[i].merit += ordinal.Float(v.Measures.rank(score).first)
		}
		return err
	})
}

// leaders sorts those that gain. Of any that have behaved alike it keeps the smallest.
func leaders(runners []runner) []runner {
	runners = slices.DeleteFunc(runners, func(r runner) bool { return r.gain <= 0 || !isFinite(r.merit) })
	slices.SortStableFunc(runners, func(a, b runner) int {
		return cmp.Or(cmp.Compare(b.gain, a.gain), cmp.Compare(b.merit, a.merit), a.size-b.size)
	})
	return slices.CompactFunc(runners, func(a, b runner) bool { return a.hits == b.hits && a.merit == b.merit })
}
