package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/pounce-gp/pounce/bytecode/random"
)

// heatSize is how many challengers are bred from one holder, and raced together.
const heatSize = 512

// checkChallenge refuses what would leave challengers with nothing to go by.
func (v *evolution) checkChallenge(o *options) error {
	switch s := &v.Settings; {
	case s.Challengers == 0:
	case !v.hasEpisodes() || v.Measures.Hits == "":
		return errors.New("challengers race for hits, so they need a problem of episodes that counts them")
	case v.sampler.training == nil || !s.Rescore || s.Coevolve:
		return errors.New("challengers need a training set and rescore=true, and cannot coevolve")
	case o.births != nil:
		return errors.New("challengers are not of the population, so a run with them cannot keep a history")
	}
	return nil
}

// A challenge is one generation's hill-climbing from the run's best. Selection on samples
// cannot see a gain of one case in a thousand, so a population that is nearly right only drifts.
type challenge struct {
	holder contender
	// failed and solved are the holder's cases, as positions in the training set.
	failed, solved     []int
	individuals, nodes int64
}

// challenge returns the best that the generation's challengers lead to, or nil if
// it has none. The run's own best stays as it is until the generation is complete.
func (v *evolution) challenge(ctx context.Context, g *season) (*challenge, error) {
	if v.Settings.Challengers == 0 || v.generations < v.Settings.ChallengeAfter {
		return nil, nil
	}
	c := new(challenge)
	if err := v.crown(ctx, c, v.champion); err != nil {
		return nil, err
	}
	all := span{0, v.Settings.Challengers}
	for heat := 0; heat*heatSize < all.to && len(c.failed) > 0; heat++ {
		r := g.streams.Fork(challengeStreams).Fork(uint64(heat))
		runners, err := v.breedChallengers(&c.holder, all.piece(heat, heatSize).len(), r.Fork(0))
		if err != nil {
			return nil, err
		}
		for _, runner := range runners {
			c.individuals, c.nodes = c.individuals+1, c.nodes+int64(runner.size)
		}
		if runners, err = v.race(ctx, runners, c.failed, c.solved, r.Fork(1)); err == nil && len(runners) > 0 {
			err = v.crown(ctx, c, runners[0].contender)
		}
		if err != nil {
			return nil, err
		}
	}
	return c, nil
}

// crown scores a contender on the whole training set, and makes it the holder if it is the better.
func (v *evolution) crown(ctx context.Context, c *challenge, rival contender) error {
	w, each := v.workers[0], make([]Score, v.sampler.training.Len())
	rival.record.trees(w.programs[0])
	b := Batch{Programs: w.programs[:1], Cases: v.sampler.training, Scores: w.scores[:1], PerCase: [][]Score{each}}
	if err := v.crew[0].Evaluate(ctx, &b); err != nil {
		return err
	}
	if rival.score, rival.rank = b.Scores[0], v.rank(b.Scores[0]); c.holder.record != nil && !rival.rank.beats(c.holder.rank) {
		return nil
	}
	c.holder, c.failed, c.solved = rival, c.failed[:0], c.solved[:0]
	for position, score := range each {
		if score.Hits > 0 {
			c.solved = append(c.solved, position)
		} else {
			c.failed = append(c.failed, position)
		}
	}
	return nil
}

// breedChallengers varies the holder by the run's operators. Fathers are any of the population.
func (v *evolution) breedChallengers(holder *contender, count int, streams random.Stream) ([]runner, error) {
	runners := make([]runner, count)
	return runners, v.gang.Each(count, func(worker, i int) (err error) {
		defer catch(&err)
		w, r := v.workers[worker], streams.Fork(uint64(i))
		w.empty()
		w.couples[0] = couple{holder.record, v.current.at(v.current.places[r.Below(v.Settings.Population)]), holder.size}
		size := w.breed(0, v.selector.operator(&r), &r)
		runners[i].contender = contender{record: slices.Clone(w.records), id: v.id(0), size: size}
		return nil
	})
}
