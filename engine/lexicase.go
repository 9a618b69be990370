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
	// lexicaseBytes bounds the table of errors, down to leastLexicaseCases.
	lexicaseBytes      = 256 << 20
	leastLexicaseCases = 16
)

// lexicaseCases returns the most cases that the table of errors may have.
func (s *Settings) lexicaseCases() int {
	return min(s.LexicaseCases, max(leastLexicaseCases, lexicaseBytes/4/s.Population))
}

// measurements are a brood's results on each case.
type measurements struct {
	errors  [broodSize][]float32
	perCase [broodSize][]Score
}

// measureErrors fills the table for the current population, on some of the cases that its children will face.
func (v *evolution) measureErrors(ctx context.Context, g *season) error {
	cases, r := g.cases, g.streams.Fork(lexicaseStream)
	if cases == nil {
		cases = v.Problem.DrawCases(v.Settings.Sample, &r)
	}
	if most := v.Settings.lexicaseCases(); cases.Len() > most {
		cases = cases.Subset(distinct(most, cases.Len(), &r))
	}
	all := span{0, v.Settings.Population}
	if v.selector.errors == nil {
		v.selector.errors = lexicase.NewTable(all.to, cases.Len())
	}
	err := v.gang.Each(broods(all.to), func(worker, brood int) error {
		return v.measureBrood(ctx, v.workers[worker], all.piece(brood, broodSize), cases)
	})
	if err != nil {
		return err
	}
	t, demes := v.selector.errors, v.selector.demes
	v.gang.Do(len(demes)+cases.Len(), func(worker, task int) {
		if c := task - len(demes); c >= 0 {
			t.Calibrate(&v.workers[worker].sieve, c)
		} else {
			demes[task].pool.Fill(t, demes[task].from, demes[task].to)
		}
	})
	return nil
}

// measureBrood spares those that rank last, such as the given up: their errors are infinite.
func (v *evolution) measureBrood(ctx context.Context, w *worker, slots span, cases Cases) error {
	t, s, b := v.selector.errors, &w.measured, w.view(v.current, span{}, cases)
	fromScores := v.hasEpisodes()
	count := 0
	for slot := slots.from; slot < slots.to; slot++ {
		if v.current.rank(slot) == last {
			continue
		}
		v.current.program(w.programs[count], slot)
		if s.errors[count] = scratch.Resized(s.errors[count], cases.Len()); fromScores {
			s.perCase[count] = scratch.Resized(s.perCase[count], cases.Len())
		}
		count++
	}
	if b.Programs, b.Scores = w.programs[:count], w.scores[:count]; fromScores {
		b.PerCase = s.perCase[:count]
	} else {
		b.Errors = s.errors[:count]
	}
	if count > 0 {
		if err := v.crew[w.number].Evaluate(ctx, b); err != nil {
			return err
		}
	}
	for slot, i := slots.from, 0; slot < slots.to; slot++ {
		if v.current.rank(slot) == last {
			t.Set(slot, nil)
			continue
		}
		for c := 0; fromScores && c < cases.Len(); c++ {
			s.errors[i][c] = v.errorOf(s.perCase[i][c])
		}
		t.Set(slot, s.errors[i])
		i++
	}
	return nil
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
