package fit_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/domains/regression/fit"
	"github.com/pounce-gp/pounce/domains/regression/formula"
	"github.com/pounce-gp/pounce/engine"
)

// sample draws rows of a law over a, b and so on, each between two bounds.
func sample(t testing.TB, law string, rows int, seed uint64, noise float64, bounds ...float64) fit.Data {
	t.Helper()
	r, d := random.New(seed), fit.Data{Target: make([]float64, rows)}
	for span := range slices.Chunk(bounds, 2) {
		column := make([]float64, rows)
		for i := range column {
			column[i] = span[0] + float64(r.Float64()*(span[1]-span[0]))
		}
		d.Names, d.Inputs = append(d.Names, string(rune('a'+len(d.Names)))), append(d.Inputs, column)
	}
	parse(t, law, d).EvalColumns(d.Inputs, d.Target)
	for i := range d.Target {
		d.Target[i] += float64(noise * (r.Float64() - r.Float64()))
	}
	return d
}

func parse(t testing.TB, text string, d fit.Data) *formula.Expr {
	t.Helper()
	e, err := formula.Parse(text, d.Names)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func run(t testing.TB, d fit.Data, o fit.Options, generations int) *fit.Result {
	t.Helper()
	r, err := fit.Run(t.Context(), d, o, func(s *engine.Settings) { s.Generations, s.Population = generations, 128 })
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestLawsAreRecoveredAtAnyScale(t *testing.T) {
	for law, bounds := range map[string][]float64{
		"130000*a":                    {0, 10},
		"6.674e-11*a*b/c^2":           {1e22, 1e25, 1, 1000, 1e6, 1e7},
		"6.626e-34*2.998e8/a":         {2e-7, 8e-7},
		"1e200*a*b":                   {1e-150, 5e-150, 1, 2},
		"20 + 5*sin((a - 1.7e9)/600)": {1.7e9, 1.7e9 + 3600},
		"1.7e9 + 60*a":                {0, 10},
		"a*sin(9*b)":                  {1, 2, 0, 10},
		"sqrt(a^2 + b^2)":             {1, 5, 1, 5},
		"a*exp(-b/c)":                 {1, 5, 0, 5, 1, 3},
	} {
		t.Run(law, func(t *testing.T) {
			r := run(t, sample(t, law, 120, 1, 0, bounds...), fit.Defaults(), 30)
			if fresh := fit.Score(r.Chosen.Formula.Expr, sample(t, law, 200, 2, 0, bounds...)); !(fresh.R2 > 1-1e-9) {
				t.Errorf("%s has R² %v on fresh rows", r.Chosen.Formula, fresh.R2)
			}
		})
	}
}

func TestASmallSizeLeavesOutTheOffset(t *testing.T) {
	o := fit.Defaults()
	o.MaxSize = 3
	if c := run(t, sample(t, "4*b + 0.3", 100, 1, 0.1, 0, 1, 1, 5), o, 5).Chosen; c.Formula.Expr.Size() != 3 || c.R2 < 0.99 {
		t.Errorf("%s has R² %v", c.Formula, c.R2)
	}
}

func TestTheCentreOfTimestampsStaysRound(t *testing.T) {
	const law = "2e-5*(a - 1.7003e9) + 9"
	if got := run(t, sample(t, law, 100, 1, 0, 1.7e9, 1.7006e9), fit.Defaults(), 5).Chosen.Formula; got.String() != law {
		t.Errorf("got %s, want %s", got, law)
	}
}

func TestFiguresAreThoseOfThePrintedFormulas(t *testing.T) {
	d := sample(t, "sin(3*a)*b + log(c - 1.6e9)", 150, 1, 0.2, 0, 2, 1e8, 1e9, 1.7e9, 1.7e9+100)
	for _, size := range []int{1, 2, 5, 12, 30} {
		o := fit.Defaults()
		o.MaxSize = size
		r := run(t, d, o, 12)
		if !slices.ContainsFunc(r.Front, func(c fit.Candidate) bool { return c.Formula.Expr == r.Chosen.Formula.Expr }) {
			t.Errorf("the front lacks the chosen %s", r.Chosen.Formula)
		}
		for _, c := range append(r.Front, r.Chosen) {
			printed := parse(t, c.Formula.String(), d)
			var loss, sum, squares float64
			for i, y := range d.Target {
				loss += math.Pow(printed.Eval([]float64{d.Inputs[0][i], d.Inputs[1][i], d.Inputs[2][i]})-y, 2)
				sum, squares = sum+y, squares+y*y
			}
			if want := 1 - loss/(squares-sum*sum/150); math.Abs(c.R2-want) > 1e-12 || printed.Size() > size {
				t.Errorf("%s has %d of %d nodes, and R² %v for %v", c.Formula, printed.Size(), size, c.R2, want)
			}
		}
	}
}

func TestBackEndAndWorkersChangeNothing(t *testing.T) {
	d := sample(t, "a*b + tanh(a)", 77, 1, 0.1, -2, 2, 1, 3)
	for _, selection := range []engine.Selection{engine.NSGA2, engine.Lexicase} {
		for _, tune := range []bool{true, false} {
			o := fit.Defaults()
			o.Functions, o.Tune = formula.Funcs(), tune
			outcome := func(backend engine.Backend, workers int) string {
				r, err := fit.Run(t.Context(), d, o, func(s *engine.Settings) {
					s.Generations, s.Population, s.Selection, s.Backend, s.Workers = 8, 128, selection, backend, workers
					s.SteadyState = false
				})
				if err != nil {
					t.Fatal(err)
				}
				return fmt.Sprint(r.Run.Digest, r.Chosen, r.Front)
			}
			if plain, fast := outcome(engine.VM, 1), outcome(engine.Auto, 3); plain != fast {
				t.Errorf("%s, tuning %v:\n%s\n%s", selection, tune, plain, fast)
			}
		}
	}
}

func TestPolesAreChosenOnlyIfAllowed(t *testing.T) {
	d, o := sample(t, "1/(a - 0.5)", 100, 1, 0, 0, 1), fit.Defaults()
	o.Starts = []*formula.Expr{parse(t, "1/(a - 0.5)", d)}
	for _, c := range run(t, d, o, 10).Front {
		if _, safe := c.Formula.Expr.Bounds(formula.Box(d.Inputs)); !safe {
			t.Errorf("%s may have a pole", c.Formula)
		}
	}
	o.AllowPoles = true
	if got := run(t, d, o, 10).Chosen.Formula.String(); got != "1/(a - 0.5)" {
		t.Errorf("with poles allowed, chose %s", got)
	}
}

func TestATowerOfSquaresCanStartASearch(t *testing.T) {
	d := sample(t, "a", 20, 1, 0.1, 0, 1)
	for _, functions := range [][]formula.Func{{formula.Add, formula.Mul}, fit.Defaults().Functions} {
		o := fit.Defaults()
		o.Functions, o.Starts = functions, []*formula.Expr{parse(t, strings.Repeat("(", 90)+"a"+strings.Repeat("^2)", 90), d)}
		if c := run(t, d, o, 1).Chosen; !(c.R2 > 0.9) {
			t.Errorf("%s has R² %v", c.Formula, c.R2)
		}
		o.MaxSize = 90
		if _, err := fit.NewSearch(d, o); err == nil || !strings.Contains(err.Error(), "formula 1 has 91 nodes") {
			t.Errorf("with no room for it, got %v", err)
		}
	}
}

func TestLimitsOfTheEngineHold(t *testing.T) {
	s, err := fit.NewSearch(sample(t, "sin(a*b) + a", 50, 1, 0.1, 0, 2, 0, 2), fit.Defaults())
	if err != nil {
		t.Fatal(err)
	}
	s.Experiment.Settings.MaxDepth, s.Experiment.Settings.Generations = 3, 10
	r, err := engine.Run(t.Context(), s.Experiment, s.Begin()...)
	if err != nil {
		t.Fatal(err)
	}
	if grammar, _ := s.Experiment.Grammar(); grammar.Depth(r.Program[0]) > 3 {
		t.Errorf("%s is too deep", r.Text)
	}
}

func TestNoiseIsNotFitted(t *testing.T) {
	for _, rows := range []int{20, 200} {
		d := sample(t, "3*a", rows, 1, 1, 0, 4, 0, 1, 0, 1)
		if r := run(t, d, fit.Defaults(), 30); r.Chosen.Formula.Expr.Size() > 7 {
			t.Errorf("on %d rows of a noisy line, chose %s", rows, r.Chosen.Formula)
		}
	}
}

func TestALinearTableGetsALinearFormula(t *testing.T) {
	d := sample(t, "a + 2*b + 3*c + 4*d + 5*e + 6*f", 100, 1, 0.3, slices.Repeat([]float64{0, 1}, 6)...)
	e := run(t, d, fit.Defaults(), 30).Chosen.Formula.Expr
	at := func(x float64) float64 { return e.Eval(slices.Repeat([]float64{x}, 6)) }
	if bend := at(0) - 2*at(1) + at(2); math.Abs(bend) > 1e-9 {
		t.Errorf("chose %s", e.Format(d.Names))
	}
}

func TestAnyFunctionsServe(t *testing.T) {
	d := sample(t, "a + b*b", 60, 1, 0, 1, 2, 1, 2)
	for _, fn := range formula.Funcs() {
		for _, others := range [][]formula.Func{nil, {formula.Add, formula.Mul}} {
			o := fit.Defaults()
			if o.Functions = append(others, fn); !(run(t, d, o, 3).Chosen.R2 > 0.5) {
				t.Errorf("%v explain nothing", o.Functions)
			}
		}
	}
}

func TestTinyAndLopsidedTables(t *testing.T) {
	rare := sample(t, "0", 40_000, 1, 0, 0, 1)
	rare.Target[31_234] = 1
	for _, d := range []fit.Data{
		{Names: []string{"a"}, Inputs: [][]float64{{1, 2}}, Target: []float64{3, 5}},
		{Names: []string{"a"}, Inputs: [][]float64{{7, 7, 7}}, Target: []float64{3, 5, 4}},
		{Names: []string{"a"}, Inputs: [][]float64{{-1e308, 0, 1e308, 5}}, Target: []float64{-1e308, 0, 1e308, 5}},
		rare,
	} {
		if r := run(t, d, fit.Defaults(), 2); !(r.Chosen.R2 > -0.01) {
			t.Errorf("%s has R² %v on %d rows", r.Chosen.Formula, r.Chosen.R2, len(d.Target))
		}
	}
}

func TestBadDataIsRefused(t *testing.T) {
	for want, d := range map[string]fit.Data{
		"need an input":        {Target: []float64{1, 2}},
		`"a" has 1 rows`:       {Names: []string{"a"}, Inputs: [][]float64{{1}}, Target: []float64{1, 2}},
		"holds NaN in row 2":   {Names: []string{"a"}, Inputs: [][]float64{{1, math.NaN()}}, Target: []float64{1, 2}},
		`is named "a"`:         {Names: []string{"a", "a"}, Inputs: [][]float64{{1, 2}, {2, 1}}, Target: []float64{1, 2}},
		"two different values": {Names: []string{"a"}, Inputs: [][]float64{{1, 2}}, Target: []float64{1, 1}},
	} {
		if _, err := fit.NewSearch(d, fit.Defaults()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkSearch(b *testing.B) {
	d := sample(b, "10*sin(pi*a*b) + 20*(c - 0.5)^2 + 10*d", 1000, 1, 1, 0, 1, 0, 1, 0, 1, 0, 1)
	for b.Loop() {
		run(b, d, fit.Defaults(), 50)
	}
}

func ExampleRun() {
	data := fit.Data{Names: []string{"side"}, Inputs: [][]float64{{1, 2, 3, 4, 5, 6}}, Target: []float64{6, 24, 54, 96, 150, 216}}
	result, err := fit.Run(context.Background(), data, fit.Defaults(), nil)
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Chosen.Formula, result.Chosen.R2)
	// Output: 6*side^2 1
}
