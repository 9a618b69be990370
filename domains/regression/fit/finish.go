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
	// searched and heldOut are its share of the variance left unexplained on those rows.
	searched, heldOut float64
	// risk estimates the logarithm of that share on new rows.
	risk float64
}

const (
	// shownRows are the most that the front is refitted on, besides the chosen formula.
	shownRows = 1024
	// judgedRows are the most of each kind that finalists are compared on.
	judgedRows = 4096
)

// Finish chooses a model from what a run found, and refits it on the held-out rows too.
// It fails only if a user's own function panics.
func (s *Search) Finish(run *engine.Result) (_ *Result, err error) {
	defer formula.Catch(&err)
	finalists := s.finalists(run)
	chosen, place := s.choose(finalists)
	shown := thin(finalists, place)
	polished := make([]*formula.Expr, len(shown))
	s.inParallel(len(shown), func(i int) { polished[i] = s.newPolisher(shownRows).polish(shown[i].expr) })
	polished = slices.DeleteFunc(polished, func(e *formula.Expr) bool { return !s.presentable(e) })

	rows := s.data
	if len(rows.Target) > finalRows {
		rows = s.sample.slice(0, finalRows)
	}
	r := &Result{Run: run, FrontRows: len(rows.Target)}
	r.Front, chosen = front(append([]*formula.Expr{chosen}, polished...), chosen, rows)
	r.Chosen = Candidate{formula.Formula{Expr: chosen, Names: s.data.Names}, Score(chosen, s.data)}
	return r, nil
}

func (s *Search) inParallel(tasks int, do func(task int)) {
	var group errgroup.Group
	group.SetLimit(cmp.Or(s.Experiment.Settings.Workers, runtime.GOMAXPROCS(0)))
	for task := range tasks {
		group.Go(func() (err error) {
			defer formula.Catch(&err)
			do(task)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		panic(err) // on the goroutine where Finish catches it
	}
}

func (s *Search) presentable(e *formula.Expr) bool {
	return e.Size() <= s.options.MaxSize && s.admits(e)
}

// finalists returns the run's front and the formulas that were known without a
// search: a constant, the linear one and those to start from. The smallest is first.
func (s *Search) finalists(run *engine.Result) []finalist {
	searched, heldOut := s.sample.slice(0, min(s.Searched, judgedRows)), s.sample.slice(s.Searched, s.Searched+min(s.HeldOut, judgedRows))
	formulas := append([]*formula.Expr{formula.Const(0)}, s.options.Starts...)
	if s.guided() && len(s.scales)*scalingNodes < s.options.MaxSize {
		formulas = append(formulas, s.linear(len(searched.Target)))
	}
	// With no room for both a slope and an offset, the search's best column need not be the best.
	for column := 0; column < len(s.scales) && s.options.MaxSize <= scalingNodes; column++ {
		formulas = append(formulas, formula.Var(column))
	}
	known := len(formulas)
	for _, solution := range run.Front {
		var pad draft.Pad
		formulas = append(formulas, substitute(pad.Expr(s.codec.Read(&pad, solution.Program[0])), s.scales, scale.forward))
	}
	forms := make([][]finalist, len(formulas))
	s.inParallel(len(formulas), func(i int) {
		freedom := foundFreedom
		if i < known {
			freedom = knownFreedom
		}
		for _, f := range s.scaled(formulas[i], searched) {
			forms[i] = append(forms[i], s.judge(f, freedom, heldOut))
		}
	})
	finalists := slices.DeleteFunc(slices.Concat(forms...), func(f finalist) bool { return !finite(f.searched) })
	slices.SortStableFunc(finalists, func(a, b finalist) int { return a.expr.Size() - b.expr.Size() })
	return finalists
}

// linear returns the weighted sum of all columns that best fits the first rows.
func (s *Search) linear(rows int) *formula.Expr {
	sum := formula.Const(0)
	for column, scale := range s.scales {
		sum = formula.Call(formula.Add, sum, formula.Call(formula.Mul, formula.Const(0), scale.forward(formula.Var(column))))
	}
	sum, _ = s.newPolisher(rows).refit(sum)
	return sum
}

// scaled writes in a formula's best slope and offset. If they take it past the greatest
// size, which polishing may yet mend, it also returns the forms that fit by doing without them.
func (s *Search) scaled(e *formula.Expr, searched Data) []finalist {
	values := searched.values(e)
	unit := spreadOf(values).unit()
	var pad draft.Pad
	tuner := tune.New(&pad, tune.NewDoubles([][]float64{scale{unit: unit}.applyTo(values)}, scale{unit: s.unit}.applyTo(searched.Target)))
	loss := tuner.Measure(pad.Var(0))
	f := finalist{
		expr:     pad.Expr(pad.Line(tuner.Slope*(s.unit/unit), pad.Import(e), float64(tuner.Offset*s.unit))),
		searched: loss / float64(len(values)) / square(s.deviation/s.unit),
	}
	if tuner.Slope == 0 {
		f.expr = formula.Const(float64(tuner.Offset * s.unit))
	}
	forms := []finalist{f}
	if f.expr.Size() <= s.options.MaxSize {
		return forms
	}
	var squares, products, gap float64
	for i, value := range values {
		squares += square(value / unit)
		products += float64(value / unit * (searched.Target[i] / s.unit))
		gap += (searched.Target[i] - value) / float64(len(values))
	}
	for _, line := range [...][2]float64{{1, 0}, {float64(products / squares * (s.unit / unit)), 0}, {1, gap}} {
		if form := pad.Expr(pad.Line(line[0], pad.Import(e), line[1])); form.Size() <= s.options.MaxSize {
			forms = append(forms, finalist{expr: form, searched: square(Score(form, searched).RMSE / s.deviation)})
		}
	}
	return forms
}

// judge adds the held-out error and the risk.
func (s *Search) judge(f finalist, freedom int, heldOut Data) finalist {
	f.risk = logOfError(f.searched) + s.optimism(f.expr, freedom)
	if s.HeldOut > 0 {
		f.heldOut = square(Score(f.expr, heldOut).RMSE / s.deviation)
		f.risk = (f.risk + logOfError(f.heldOut)) / 2
	}
	if f.risk += float64(nodePrice * float64(f.expr.Size())); !finite(f.risk) {
		f.risk = math.MaxFloat64
	}
	return f
}

const (
	// These are how many rows' worth of error a node can fit by chance. One that
	// the search found can fit more, since it was picked from many.
	knownFreedom, foundFreedom = 2, 4
	// nodePrice is the share of the error that a node must remove to be worth reading.
	nodePrice = 0.0002
)

// optimism is how much better a formula seems on the search's rows than it is. Held-out
// rows are few and noisy, and on real tables the two estimates together choose better than either.
func (s *Search) optimism(e *formula.Expr, freedom int) float64 {
	spare := s.Searched
	rewrite(e, func(part *formula.Expr) *formula.Expr {
		if _, constant := part.AsConst(); constant {
			spare--
		}
		return part
	})
	return float64(freedom*e.Size()) / float64(max(0, spare))
}

func logOfError(share float64) float64 { return formula.Log.Apply(max(share, exactError), 0) }

// choose returns the polished model, and its place among the finalists.
func (s *Search) choose(finalists []finalist) (*formula.Expr, int) {
	places := make([]int, len(finalists))
	for i := range places {
		places[i] = i
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(finalists[a].risk, finalists[b].risk) })
	polisher := s.newPolisher(finalRows)
	for _, place := range places {
		if e := polisher.polish(finalists[place].expr); s.presentable(e) {
			return e, place
		}
	}
	return formula.Const(spreadOf(s.data.Target).mean), -1
}
