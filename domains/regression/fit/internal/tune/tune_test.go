package tune

import (
	"math"
	"testing"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/codegen/block"
	"github.com/pounce-gp/pounce/codegen/vm"
	"github.com/pounce-gp/pounce/domains/regression"
	"github.com/pounce-gp/pounce/domains/regression/fit/internal/draft"
	"github.com/pounce-gp/pounce/domains/regression/formula"
)

var names = []string{"x", "y"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(text string) *formula.Expr { return must(formula.Parse(text, names)) }

// tuners returns one in each precision, for a law on a number of rows that fills no vector.
func tuners(t *testing.T, law string) map[string]*Tuner {
	t.Helper()
	const rows = 301
	r, inputs, target := random.New(1), [][]float64{nil, nil}, make([]float64, rows)
	for i := range 2 * rows {
		inputs[i%2] = append(inputs[i%2], 0.5+r.Float64())
	}
	parse(law).EvalColumns(inputs, target)
	data := must(regression.NewData(inputs, target))
	m := block.NewMachine(must(vm.TableOf[regression.Sums, float32]()))
	_ = m.UseJIT() // where there is none, the VM is tested
	t.Cleanup(func() { _ = m.Close() })
	singles := must(NewSingles(m, must(must(regression.NewExperiment(names, data, nil)).Grammar()), data))
	return map[string]*Tuner{"float32": New(new(draft.Pad), singles), "float64": New(new(draft.Pad), NewDoubles(inputs, target))}
}

// Steps this few reach the constant only along the true derivative.
func TestEveryFunctionIsDerived(t *testing.T) {
	for _, fn := range formula.Funcs() {
		inner := formula.Call(formula.Add, formula.Call(formula.Mul, formula.Const(0.75), formula.Var(0)), formula.Const(0.25))
		forms := [][]*formula.Expr{{inner, parse("y")}, {parse("y"), inner}}
		if fn == formula.Abs {
			inner = parse("0.75*x + -0.7")
		}
		if fn.Arity() == 1 {
			forms = [][]*formula.Expr{{inner}}
		}
		for _, args := range forms {
			law := formula.Call(formula.Mul, formula.Call(fn, args...), parse("y"))
			law = formula.Call(formula.Add, law, parse("y*y*y"))
			for precision, tuner := range tuners(t, law.Format(names)) {
				root := tuner.pad.Import(law)
				for i := range tuner.pad.Nodes {
					tuner.pad.Nodes[i].Value *= 1.05
				}
				before := tuner.Measure(root)
				if after := tuner.Tune(root, Budget{Iterations: 4}).Loss; !(after < before*1e-6) {
					t.Errorf("%s in %s: the loss went from %g to %g", law.Format(names), precision, before, after)
				}
			}
		}
	}
}

func TestLinearChangesAreForeseenExactly(t *testing.T) {
	for precision, tuner := range tuners(t, "x + 2*y + 3*x*y + 0.3*sin(9*x)") {
		p := tuner.pad
		root := p.Import(parse("x + 5*y"))
		before := tuner.Tune(root, Budget{Iterations: 5}).Loss
		tuner.Study(root)
		addend := p.Import(parse("x*y"))
		gain := tuner.Gain(root, addend)
		grown := p.Call(formula.Add, root, p.Line(tuner.Admit(root, addend), addend, 0))
		if after := tuner.Measure(grown); math.Abs(before-gain-after) > 0.01*after {
			t.Errorf("%s: foresaw %g, got %g", precision, before-gain, after)
		}
		tuner.Study(grown)
		tuner.Force(1, 0)
		if after := tuner.Measure(grown); math.Abs(after-before) > 0.01*before {
			t.Errorf("%s: without the term again the loss is %g, not %g", precision, after, before)
		}
	}
}

func TestNoStepBringsAPoleIntoTheBox(t *testing.T) {
	for precision, tuner := range tuners(t, "1/(x - 0.3)") {
		tuner.Box = []formula.Interval{{Low: 0, High: 2}, {}}
		root := tuner.pad.Import(parse("1/(x + 1)"))
		before := tuner.Measure(root)
		if after := tuner.Tune(root, Budget{Iterations: 20, Failures: 20}).Loss; after >= before || !tuner.Safe(root) {
			t.Errorf("%s: ended at %s", precision, tuner.pad.Expr(root).Format(names))
		}
	}
}

func TestTuningAllocatesNothing(t *testing.T) {
	tuner := tuners(t, "sin(2*x) + y")["float32"]
	root := tuner.pad.Import(parse("sin(1.5*x + 0.1) + 2*y"))
	start := append([]draft.Node(nil), tuner.pad.Nodes...)
	if allocations := testing.AllocsPerRun(5, func() {
		copy(tuner.pad.Nodes, start)
		tuner.Tune(root, Budget{Iterations: 5, Failures: 2})
	}); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}
