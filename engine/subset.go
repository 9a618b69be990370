package engine

import (
	"context"
	"sync/atomic"

	"github.com/pounce-gp/pounce/bytecode/random"
)

// panelTournament is of how many parents each member of the panel is the best.
const panelTournament = 7

// sampleHardCases is dynamic subset selection: a panel of parents tries some of the training
// set, and a case is drawn the more often the more of them fail it. Difficulty is measured
// anew in each generation, so a case that the population has forgotten comes back at once.
func (v *evolution) sampleHardCases(ctx context.Context, g *season) error {
	s, training, r := &v.Settings, v.sampler.training, g.streams.Fork(sampleStream)
	candidates := distinct(min(s.Candidates*s.Sample, training.Len()), training.Len(), &r)
	failures, err := v.countFailures(ctx, training.Subset(candidates), r.Fork(0))
	if err != nil {
		return err
	}
	weights, most := make([]int, len(candidates)), 0
	for i := range weights {
		weights[i] = s.DynamicSubset + (s.Candidates-1)*int(failures[i].Load())
		most = max(most, weights[i])
	}
	for drawn := 0; drawn < s.Sample; {
		if i := drawn + r.Below(len(candidates)-drawn); r.Below(most) < weights[i] {
			candidates[drawn], candidates[i], weights[i] = candidates[i], candidates[drawn], weights[drawn]
			drawn++
		}
	}
	g.cases = training.Subset(candidates[:s.Sample])
	return nil
}

// countFailures returns how many of a panel miss each case.
func (v *evolution) countFailures(ctx context.Context, cases Cases, streams random.Stream) ([]atomic.Int32, error) {
	failures := make([]atomic.Int32, cases.Len())
	hasHits := v.hasEpisodes()
	return failures, v.gang.Each(v.Settings.DynamicSubset, func(worker, seat int) error {
		r := streams.Fork(uint64(seat))
		slot := r.Below(v.Settings.Population)
		for range panelTournament - 1 {
			if other := r.Below(v.Settings.Population); v.current.rank(other).beats(v.current.rank(slot)) {
				slot = other
			}
		}
		b := v.workers[worker].view(v.current, span{slot, slot + 1}, cases)
		if hasHits {
			b.PerCase = [][]Score{make([]Score, cases.Len())}
		} else {
			b.Errors = [][]float32{make([]float32, cases.Len())}
		}
		err := v.crew[worker].Evaluate(ctx, b)
		for i := range failures {
			if hasHits && b.PerCase[0][i].Hits == 0 || !hasHits && b.Errors[0][i] != 0 {
				failures[i].Add(1)
			}
		}
		return err
	})
}
