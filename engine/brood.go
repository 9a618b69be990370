package engine

import (
	"context"
	"math"
)

// plan chooses the operators and parents for a brood of the generation's children.
func (v *evolution) plan(w *worker, g *season, children span) []plan {
	plans := w.plans[:children.len()]
	if g.plans != nil {
		for i := range plans {
			plans[i] = plan(g.plans[children.from+i])
		}
		return plans
	}
	if v.generations == 0 {
		seeded := max(len(v.seeds), int(math.Ceil(float64(v.Settings.Seeded/100*float64(v.Settings.Population)))))
		for i := range plans {
			if plans[i] = newPlan(Creation, 0, 0); len(v.seeds) > 0 && children.from+i < seeded {
				plans[i] = newPlan(Seeding, 0, 0)
			}
		}
		return plans
	}
	r := &w.streams[0]
	*r = g.streams.Fork(selectionStreams).Fork(uint64(children.from))
	for i := range plans {
		plans[i] = v.selector.plan(w, children.from+i, r)
	}
	return plans
}

// conceive makes the children of the worker's plans, each from its own stream.
func (v *evolution) conceive(w *worker, g *season, children span) {
	plans, streams := w.plans[:children.len()], g.streams.Fork(childStreams)
	if w.empty(); v.generations > 0 {
		w.locate(v.selector.parents, plans)
	}
	for i, p := range plans {
		r := &w.streams[i]
		switch *r = streams.Fork(uint64(children.from + i)); p.operator() {
		case Creation:
			w.sizes[i] = w.create(r)
		case Seeding:
			seed := v.seeds[(children.from+i)%len(v.seeds)]
			w.records, w.sizes[i] = w.records.appendProgram(seed), v.grammar.Size(seed...)
		default:
			if g.casts != nil {
				w.recast(i, &g.casts[v.Settings.demeOf(children.from+i)])
			}
			w.sizes[i] = w.breed(i, p.operator(), r)
		}
	}
	rest := w.records
	for i := range plans {
		w.children[i] = rest.trees(w.programs[i])
		rest = rest[len(w.children[i]):]
	}
}

// bear makes a brood of children, scores them while their genomes
// are still in the CPU's cache, and stores them in a population from a slot onwards.
func (v *evolution) bear(ctx context.Context, w *worker, g *season, children span, into *population, slot int) (err error) {
	defer catch(&err)
	v.plan(w, g, children)
	v.conceive(w, g, children)
	n := children.len()
	w.batch = Batch{Programs: w.programs[:n], Cases: g.cases, Count: v.Settings.Sample, Streams: w.streams[:n], Newborn: true, Scores: w.scores[:n]}
	if v.generations > 0 && g.casts == nil { // recast mothers share one record
		w.batch.parents = w.couples[:n]
	}
	measuring := v.measuresAtBirth()
	if measuring {
		v.askForErrors(w)
	}
	if err := v.scoreBrood(ctx, w, g); err != nil {
		return err
	}
	sum, sampled, contested := 0.0, v.sampler.samplesTraining(), v.contested()
	var child contender
	for i, score := range w.batch.Scores {
		child.record, child.id, child.size, child.rank, child.score = w.children[i], v.id(children.from+i), w.sizes[i], v.rank(score), score
		into.places[slot+i], into.sizes[slot+i] = into.Put(w.number, slot+i, child.record), uint32(child.size)
		if into.setRank(slot+i, child.rank); into.ids != nil {
			into.ids[slot+i] = child.id
		}
		if contested && v.isRival(children.from+i) {
			into.setRank(slot+i, child.rank.reversed())
			child.rank = last // a poor rival must not make its opponents the run's best
		}
		if w.tally.individuals == 0 || child.rank.first >= w.tally.best.rank.first {
			w.tally.offer(&child)
		}
		w.tally.individuals++
		w.tally.nodes += int64(child.size)
		if child.rank != last {
			w.tally.finite++
			sum += score.Fitness
		}
		if !sampled && w.front.improvedBy(child.size, child.rank) {
			w.front.offer(child)
		}
		if v.register != nil {
			v.enter(w, children.from+i, w.plans[i], &child)
		}
	}
	for i := 0; measuring && i < n; i++ {
		v.keepErrors(w, i, into, slot+i)
	}
	v.sums[children.from/broodSize] = sum
	return v.budget.check(v.pool.Held())
}

func (v *evolution) scoreBrood(ctx context.Context, w *worker, g *season) error {
	if g.screen != nil {
		return v.screenBatch(ctx, w, g.screen)
	}
	return v.crew[w.number].Evaluate(ctx, &w.batch)
}

// rescore scores some current individuals on the generation's cases, so that luck with an earlier
// sample does not keep them alive. The ranks go to their copies, at an offset in the next population.
func (v *evolution) rescore(ctx context.Context, w *worker, g *season, slots span, offset int) error {
	b, streams := w.view(v.current, slots, g.cases), g.streams.Fork(survivorStreams)
	b.Count, b.Streams = v.Settings.Sample, w.streams[:slots.len()]
	for i := range b.Streams {
		b.Streams[i] = streams.Fork(uint64(slots.from + i))
	}
	if err := v.crew[w.number].Evaluate(ctx, b); err != nil {
		return err
	}
	for i, score := range b.Scores {
		v.next.setRank(offset+slots.from+i, v.rank(score))
	}
	return nil
}
