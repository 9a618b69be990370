package regression_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/codegen/block"
	"github.com/pounce-gp/pounce/domains/regression"
	"github.com/pounce-gp/pounce/engine"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sample has inputs x0, x1 and so on between -2 and 2, and the target x0·x1 + x2.
func sample(inputs, rows int) (*engine.Experiment, *regression.Data) {
	r, names, columns, target := random.New(7), make([]string, inputs), make([][]float32, inputs), make([]float64, rows)
	for i := range columns {
		names[i] = fmt.Sprint("x", i)
		for range rows {
			columns[i] = append(columns[i], regression.Constant(&r))
		}
	}
	for row := range target {
		target[row] = float64(float64(columns[0][row])*float64(columns[1][row])) + float64(columns[2][row])
	}
	data := must(regression.NewData(columns, target))
	return must(regression.NewExperiment(names, data, nil)), data
}

func evaluate(t *testing.T, e *engine.Experiment, perCase bool, texts ...string) *engine.Evaluation {
	t.Helper()
	programs := must(e.ReadPrograms(strings.NewReader(strings.Join(texts, "\n"))))
	return must(engine.Evaluate(t.Context(), e, programs, e.TrainingCases, perCase))
}

var (
	unary = map[string]func(float32) float32{
		"neg": regression.Neg, "abs": regression.Abs, "square": regression.Square, "sqrt": regression.Sqrt, "exp": regression.Exp,
		"log": regression.Log, "sin": regression.Sin, "cos": regression.Cos, "tanh": regression.Tanh,
	}
	binary = map[string]func(a, b float32) float32{
		"add": regression.Add, "sub": regression.Sub, "mul": regression.Mul, "div": regression.Div,
		"pow": regression.Pow, "min": regression.Min, "max": regression.Max,
	}
)

// plainly evaluates a subtree for one row.
func plainly(g *bytecode.Grammar, tree bytecode.Tree, at int, inputs [][]float32, row int) (value float32, next int) {
	op, operand, next := g.Node(tree, at)
	s := &g.Symbols()[op]
	if s.Operand == bytecode.Choice {
		return inputs[operand][row], next
	}
	if s.Operand == bytecode.Float32 {
		return math.Float32frombits(uint32(operand)), next
	}
	a, next := plainly(g, tree, next, inputs, row)
	if len(s.Args) == 1 {
		return unary[s.Name](a), next
	}
	b, next := plainly(g, tree, next, inputs, row)
	return binary[s.Name](a, b), next
}

func randomPrograms(g *bytecode.Grammar, count int) (programs []bytecode.Program) {
	breeder, r := must(bytecode.NewBreeder(g, bytecode.Limits{Depth: 8, TreeSize: 40, ProgramSize: 40})), random.New(3)
	for range count {
		tree, _ := breeder.Create(nil, 0, 0, bytecode.Ramped, 4, &r)
		programs = append(programs, bytecode.Program{tree})
	}
	return programs
}

func TestScoresMatchPlainGo(t *testing.T) {
	for _, rows := range []int{1, 7, 100, 257, 1061} {
		e, data := sample(3, rows)
		g := must(e.Grammar())
		programs := randomPrograms(g, 200)
		got, finite := must(engine.Evaluate(t.Context(), e, programs, data, true)), 0
		for i, program := range programs {
			outputs, perCase := make([]float32, rows), make([]engine.Score, rows)
			for row := range outputs {
				outputs[row], _ = plainly(g, program[0], 0, data.Inputs(), row)
			}
			want, spread := data.Judge(outputs, perCase), float64(slices.Max(outputs)-slices.Min(outputs))
			switch fitness := got.Scores[i].Fitness; {
			case math.IsNaN(spread) || math.IsInf(spread, 0):
				if !math.IsNaN(fitness) || !math.IsInf(got.PerCase[i][0].Fitness, 1) {
					t.Errorf("%d rows: %s is not finite, but scores %g", rows, g.Format(program), fitness)
				}
			case spread > 1e15 || spread > 0 && spread < 1e-12:
			case !(math.Abs(fitness-want.Fitness) < 1e-3) || !slices.Equal(got.PerCase[i], perCase):
				t.Errorf("%d rows: %s scores %g, want %g", rows, g.Format(program), fitness, want.Fitness)
			default:
				finite++
			}
		}
		if finite < 50 {
			t.Errorf("%d rows: only %d programs were compared", rows, finite)
		}
	}
}

func TestScalingIsExactDespiteAnOffset(t *testing.T) {
	e, _ := sample(3, 5000)
	scores := evaluate(t, e, false, "(add (mul x0 x1) x2)", "(add 1000 (mul -3 (add (mul x0 x1) x2)))", "x2", "(add 10000 x2)", "1.5").Scores
	if scores[0].Fitness > 1e-13 || scores[1].Fitness > 1e-9 || math.Abs(scores[2].Fitness-scores[3].Fitness) > 1e-4 || scores[4].Fitness != 1 {
		t.Errorf("got %v", scores)
	}
}

func TestTargetsOfAnyScale(t *testing.T) {
	x := []float64{1, 2, 3, 5, 8}
	for _, line := range [][2]float64{{130000, 0}, {1e300, 0}, {1e-300, 0}, {1, 1.7e12}} {
		var y []float64
		for _, x := range x {
			y = append(y, line[0]*x+line[1])
		}
		e := must(regression.NewExperiment([]string{"exp"}, must(regression.NewData([][]float64{x}, y)), nil))
		if fitness := evaluate(t, e, false, "exp_").Scores[0].Fitness; !(fitness < 1e-13) {
			t.Errorf("y = %g·x + %g scores %g", line[0], line[1], fitness)
		}
	}
}

func TestThousandsOfColumns(t *testing.T) {
	e, data := sample(5000, 40)
	want := data.Judge(data.Inputs()[4999], nil).Fitness
	if got := evaluate(t, e, false, "x4999").Scores[0].Fitness; !(math.Abs(got-want) < 1e-5) {
		t.Errorf("got %g, want %g", got, want)
	}
}

func TestDigestsAgree(t *testing.T) {
	for _, c := range []struct{ rows, population int }{{100, 200}, {1500, 200}, {33_001, 40}} {
		var want string
		for i, settings := range []string{"backend=vm cache=off", "workers=1 cache=off", "workers=3 cache=on", "backend=vm cache=on", "workers=2"} {
			e, _ := sample(3, c.rows)
			e.Settings.Population, e.Settings.Generations, e.Settings.MaxTree = c.population, 5, 30
			for setting := range strings.FieldsSeq(settings) {
				name, value, _ := strings.Cut(setting, "=")
				if err := e.Set(name, value); err != nil {
					t.Fatal(err)
				}
			}
			if got := must(engine.Run(t.Context(), e)).Digest; i == 0 {
				want = got
			} else if got != want {
				t.Errorf("%d rows, %s: digest %s, want %s", c.rows, settings, got, want)
			}
		}
	}
}

// zeroer sets every constant to 0, and vetoes lone terminals.
type zeroer struct{ grammar *bytecode.Grammar }

func (z zeroer) Improve(_ context.Context, program bytecode.Program, _ engine.Cases, _ *random.Stream) (bool, error) {
	for at, tree := 0, program[0]; at < len(tree); {
		op, _, next := z.grammar.Node(tree, at)
		if z.grammar.Symbols()[op].Operand == bytecode.Float32 {
			clear(tree[at+1 : next])
		}
		at = next
	}
	return z.grammar.Size(program...) > 1, nil
}

func TestImproverWorksOnNewbornsOnly(t *testing.T) {
	e, data := sample(3, 300)
	e.Problem.(*regression.Problem).NewImprover = func(_ *block.Machine[float32], g *bytecode.Grammar) (engine.Improver, error) {
		return zeroer{g}, nil
	}
	g := must(e.Grammar())
	evaluator := must(e.Problem.NewEvaluator(engine.Setup{Grammar: g}))
	b := engine.Batch{
		Programs: []bytecode.Program{must(g.Parse("(add (mul x0 (add x1 5)) x2)")), must(g.Parse("x2"))},
		Cases:    data, Streams: make([]random.Stream, 2), Scores: make([]engine.Score, 2),
		Errors: [][]float32{make([]float32, 300), make([]float32, 300)},
	}
	for _, b.Newborn = range []bool{false, true} {
		if err := evaluator.Evaluate(t.Context(), &b); err != nil {
			t.Fatal(err)
		}
		if b.Scores[0].Fitness < 1e-12 != b.Newborn || slices.Max(b.Errors[0]) < 1e-5 != b.Newborn || math.IsNaN(b.Scores[1].Fitness) != b.Newborn {
			t.Errorf("newborn %t: got %v", b.Newborn, b.Scores)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := errors.Join(evaluator.Evaluate(cancelled, &b), evaluator.Close()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func TestSubsetAndFingerprint(t *testing.T) {
	_, data := sample(3, 50)
	_, same := sample(3, 50)
	subset := data.Subset([]int{4, 9, 2}).(*regression.Data)
	if subset.Len() != 3 || subset.Inputs()[1][1] != data.Inputs()[1][9] {
		t.Errorf("the subset has %v", subset.Inputs())
	}
	if !slices.Equal(data.Fingerprint(), same.Fingerprint()) || slices.Equal(data.Fingerprint(), subset.Fingerprint()) {
		t.Error("fingerprints do not follow the numbers")
	}
}

func TestBadInput(t *testing.T) {
	_, data := sample(3, 5)
	_, empty := regression.NewData([][]float64{{}}, nil)
	_, ragged := regression.NewData([][]float64{{1}}, []float64{1, 2})
	_, infinite := regression.NewData([][]float64{{1, 2}}, []float64{1, math.Inf(1)})
	_, unknown := regression.NewExperiment([]string{"a", "b", "c"}, data, []string{"sine"})
	_, unnamed := engine.Run(t.Context(), must(regression.NewExperiment([]string{"a"}, data, nil)))
	for want, err := range map[string]error{"a row": empty, "input 1 has 1 rows": ragged, "row 2": infinite, "sine": unknown, "names 1": unnamed} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}
