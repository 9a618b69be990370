package engine

import (
	"context"
	"math"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine/internal/lexicase"
	"github.com/pounce-gp/pounce/engine/internal/ordinal"
	"github.com/pounce-gp/pounce/engine/internal/scratch"
)

const (
	// lexicaseBytes bounds a table of errors, within the least and the most cases.
	lexicaseBytes                         = 256 << 20
	leastLexicaseCases, mostLexicaseCases = 16, 256
)

// lexicaseCases returns how many cases a table of errors has.
func (v *evolution) lexicaseCases() int {
	return min(v.sampler.cases(), mostLexicaseCases, max(leastLexicaseCases, lexicaseBytes/4/v.Settings.Population))
}

// measuresAtBirth reports whether children meet the very cases that they will be
// selected by, so that their errors can be kept and need not be measured again.
func (v *evolution) measuresAtBirth() bool {
	s := &v.Settings
	return s.Selection == Lexicase && !v.sampler.varies() && s.Screen == 0 && v.lexicaseCases() == v.sampler.cases()
}

// measurements are a brood's results on each case.
type measurements struct {
	errors  [broodSize][]float32
	perCase [broodSize][]Score
}

// prepareLexicase fills each deme's pool for the current population.
func (v *evolution) prepareLexicase(ctx context.Context, g *season) error {
	if !v.measured {
		if err := v.measureErrors(ctx, g); err != nil {
			return err
		}
	}
	t, demes := v.current.errors, v.selector.demes
	v.gang.Do(len(demes), func(_, i int) { demes[i].pool.Fill(t, demes[i].from, demes[i].to) })
	v.gang.Do(v.lexicaseCases(), func(worker, c int) {
		sieve := &v.workers[worker].sieve
		t.Calibrate(sieve, c)
		for i := range demes {
			demes[i].pool.Arrange(sieve, c)
		}
	})
	return nil
}

// measureErrors scores the current population on some of the cases that its children will face.
func (v *evolution) measureErrors(ctx context.Context, g *season) error {
	cases, r := g.cases, g.streams.Fork(lexicaseStream)
	if cases == nil {
		cases = v.Problem.DrawCases(v.Settings.Sample, &r)
	}
	if most := v.lexicaseCases(); cases.Len() > most {
		cases = cases.Subset(distinct(most, cases.Len(), &r))
	}
	all := span{0, v.Settings.Population}
	return v.gang.Each(broods(all.to), func(worker, brood int) error {
		return v.measureBrood(ctx, v.workers[worker], all.piece(brood, broodSize), cases)
	})
}

// measureBrood spares those that rank last, such as the given up.
func (v *evolution) measureBrood(ctx context.Context, w *worker, slots span, cases Cases) error {
	var measured [broodSize]int
	p, count := v.current, 0
	for slot := slots.from; slot < slots.to; slot++ {
		if p.rank(slot) == last {
			p.errors.Set(slot, nil)
			continue
		}
		p.program(w.programs[count], slot)
		measured[count], count = slot, count+1
	}
	if count == 0 {
		return nil
	}
	w.batch = Batch{Programs: w.programs[:count], Cases: cases, Scores: w.scores[:count]}
	v.askForErrors(w)
	if err := v.crew[w.number].Evaluate(ctx, &w.batch); err != nil {
		return err
	}
	for i, slot := range measured[:count] {
		v.keepErrors(w, i, p, slot)
	}
	return nil
}

// askForErrors gives the worker's batch room for its results on each case.
func (v *evolution) askForErrors(w *worker) {
	b, m, episodes := &w.batch, &w.measurements, v.hasEpisodes()
	for i := range b.Programs {
		if m.errors[i] = scratch.Resized(m.errors[i], b.Cases.Len()); episodes {
			m.perCase[i] = scratch.Resized(m.perCase[i], b.Cases.Len())
		}
	}
	if episodes {
		b.PerCase = m.perCase[:len(b.Programs)]
	} else {
		b.Errors = m.errors[:len(b.Programs)]
	}
}

// keepErrors gives a slot that has its rank the errors of the ith program of the worker's batch.
func (v *evolution) keepErrors(w *worker, i int, p *population, slot int) {
	errors := w.measurements.errors[i]
	if p.rank(slot) == last {
		errors = nil
	} else if w.batch.PerCase != nil {
		for c, score := range w.batch.PerCase[i] {
			errors[c] = v.errorOf(score)
		}
	}
	p.errors.Set(slot, errors)
}

// errorOf returns the error of one case. If hits come first they are all alike, so that
// parents are told apart by what they fail and not by how well they do what all can.
func (e *Experiment) errorOf(s Score) float32 {
	if e.Settings.HitsFirst && s.Hits > 0 {
		return -math.MaxFloat32
	}
	return float32(-ordinal.Float(e.Measures.rank(s).first))
}

// pickByCases is lexicase selection. Errors say nothing of a measure that breaks
// ties, so where there is one, those that the cases leave hold a tournament.
func (s *selector) pickByCases(sieve *lexicase.Sieve, d *deme, r *random.Stream) int {
	left := d.pool.Filter(sieve, r)
	best := d.pool.Draw(left, r)
	for i := 1; i < s.Tournament && s.parents.seconds != nil; i++ {
		if rival := d.pool.Draw(left, r); s.outranks(rival, best) == 1 {
			best = rival
		}
	}
	return best
}
