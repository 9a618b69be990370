package fit

import (
	"cmp"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/pounce-gp/pounce/domains/regression/fit/internal/draft"
	"github.com/pounce-gp/pounce/domains/regression/fit/internal/tune"
	"github.com/pounce-gp/pounce/domains/regression/formula"
	"github.com/pounce-gp/pounce/engine"
)

// A finalist is a formula in the user's units, with linear scaling written in.
type finalist struct {
	expr *formula.Expr
	// searched is its share of the variance left unexplained on the search's
	// rows, and expected an estimate of that on new rows.
	searched, expected float64
}

const (
	// shownFormulas is the most that a front holds, besides the mean and the chosen one.
	shownFormulas = 12
	// shownRows are the most that those are refitted on.
	shownRows = 1024
	// Iterations of the last refit.
	chosenIterations, shownIterations = 10, 4
)

// Finish chooses a model from what a run found, and refits it on the held-out rows too.
func (s *Search) Finish(run *engine.Result) *Result {
	finalists := s.finalists(run)
	mean := formula.Const(roundWithin(spreadOf(s.data.Target).mean, s.deviation/1e4))
	chosen, place := s.choose(finalists)
	if chosen == nil {
		chosen = mean
	}
	shown := thin(finalists, place)
	polished := make([]*formula.Expr, len(shown))
	s.inParallel(len(shown), func(i int) { polished[i] = s.newPolisher(shownRows, shownIterations).polish(shown[i].expr) })
	polished = slices.DeleteFunc(polished, func(e *formula.Expr) bool { return !s.presentable(e) })

	rows := s.data
	if len(rows.Target) > finalRows {
		rows = s.sample.slice(0, finalRows)
	}
	r := &Result{Run: run, FrontRows: len(rows.Target)}
	r.Front, chosen = front(append([]*formula.Expr{chosen, mean}, polished...), rows)
	r.Chosen = Candidate{formula.Formula{Expr: chosen, Names: s.data.Names}, Score(chosen, s.data)}
	return r
}

func (s *Search) inParallel(tasks int, do func(task int)) {
	var group errgroup.Group
	group.SetLimit(cmp.Or(s.Experiment.Settings.Workers, runtime.GOMAXPROCS(0)))
	for task := range tasks {
		group.Go(func() error { do(task); return nil })
	}
	_ = group.Wait() // no task fails
}

func (s *Search) presentable(e *formula.Expr) bool {
	return e.Size() <= s.options.MaxSize && s.admits(e)
}

// finalists returns the run's front and the starting formulas, from the smallest on.
func (s *Search) finalists(run *engine.Result) []finalist {
	found := slices.Clone(s.options.Starts)
	for _, solution := range run.Front {
		var pad draft.Pad
		found = append(found, substitute(pad.Expr(s.codec.Read(&pad, solution.Program[0])), s.scales, scale.forward))
	}
	finalists := make([]finalist, len(found))
	searched, heldOut := s.sample.slice(0, min(s.Searched, shownRows*4)), s.sample.slice(s.Searched, s.Searched+min(s.HeldOut, shownRows*4))
	s.inParallel(len(found), func(i int) { finalists[i] = s.judge(found[i], searched, heldOut) })
	finalists = slices.DeleteFunc(finalists, func(f finalist) bool { return !finite(f.searched) })
	slices.SortStableFunc(finalists, func(a, b finalist) int { return a.expr.Size() - b.expr.Size() })
	return finalists
}

func (s *Search) judge(e *formula.Expr, searched, heldOut Data) finalist {
	values := searched.values(e)
	unit := spreadOf(values).unit()
	var pad draft.Pad
	tuner := tune.New(&pad, tune.NewDoubles([][]float64{scale{unit: unit}.applyTo(values)}, scale{unit: s.unit}.applyTo(searched.Target)))
	loss := tuner.Measure(pad.Var(0))
	f := finalist{
		expr:     pad.Expr(pad.Line(tuner.Slope*(s.unit/unit), pad.Import(e), float64(tuner.Offset*s.unit))),
		searched: loss / float64(len(values)) / square(s.deviation/s.unit),
	}
	// Generalised cross-validation: a formula is charged for the freedom that its nodes give it.
	freedom := float64(f.expr.Size()) / 2
	f.expected = max(f.searched, exactError) / square(max(0, 1-freedom/float64(s.Searched)))
	if s.HeldOut > 0 {
		f.expected = square(Score(f.expr, heldOut).RMSE / s.deviation)
	}
	if !finite(f.expected) {
		f.expected = math.MaxFloat64
	}
	return f
}

// choose returns the polished model, or nil if none is presentable, and its place among the finalists.
func (s *Search) choose(finalists []finalist) (*formula.Expr, int) {
	places := make([]int, len(finalists))
	for i := range places {
		places[i] = i
	}
	merit := func(place int) float64 {
		f := finalists[place]
		return float64(max(f.expected, exactError) * (1 + float64(0.0005*float64(f.expr.Size()))))
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(merit(a), merit(b)) })
	polisher := s.newPolisher(finalRows, chosenIterations)
	for _, place := range places {
		if e := polisher.polish(finalists[place].expr); s.presentable(e) {
			return e, place
		}
	}
	return nil, -1
}

// thin returns the finalists that best show the trade of size for error,
// without the chosen one. It drops those that gain least on the one before.
func thin(finalists []finalist, chosen int) []finalist {
	var kept []finalist
	for place, f := range finalists {
		if place != chosen && (len(kept) == 0 || f.searched < kept[len(kept)-1].searched && kept[len(kept)-1].searched > exactError) {
			kept = append(kept, f)
		}
	}
	for len(kept) > shownFormulas {
		dullest := 1
		for i := 2; i < len(kept)-1; i++ {
			if kept[i].searched/kept[i-1].searched > kept[dullest].searched/kept[dullest-1].searched {
				dullest = i
			}
		}
		kept = slices.Delete(kept, dullest, dullest+1)
	}
	return kept
}

// front scores formulas, of which the first is the chosen one, and keeps that
// and those that beat all smaller ones. Polishing can show that a smaller
// formula is exact too, which is then chosen in its place.
func front(formulas []*formula.Expr, rows Data) (members []Candidate, chosen *formula.Expr) {
	chosen = formulas[0]
	chosenExact := 1-Score(chosen, rows).R2 < exactError
	slices.SortStableFunc(formulas, func(a, b *formula.Expr) int { return a.Size() - b.Size() })
	for _, e := range formulas {
		c := Candidate{formula.Formula{Expr: e, Names: rows.Names}, Score(e, rows)}
		if last := len(members) - 1; last >= 0 {
			if e != chosen && !(c.RMSE < members[last].RMSE) {
				continue
			}
			if before := members[last].Formula.Expr; before != chosen && before.Size() == e.Size() {
				members = members[:last]
			}
		}
		if members = append(members, c); chosenExact && 1-c.R2 < exactError {
			return members, e
		}
	}
	return members, chosen
}
