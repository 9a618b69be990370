package engine

import (
	"context"
	"math"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
)

// A curve is the problem of fitting x³ + x, with an evaluator that is plain Go.
type curve struct {
	// onBatch, if set, is called before each batch.
	onBatch func(*Batch)
	limited func(bytes int)
}

type abscissas []float64

func (a abscissas) Len() int { return len(a) }

func (a abscissas) Subset(positions []int) Cases {
	return abscissas(CaseList[float64](a).Subset(positions).(CaseList[float64]))
}

func (*curve) Primitives() (bytecode.Set, bytecode.Type, error) {
	two := []bytecode.Type{0, 0}
	return bytecode.Set{Types: []string{"real"}, Primitives: []bytecode.Primitive{
		{Name: "add", Args: two}, {Name: "mul", Args: two}, {Name: "div", Args: two}, {Name: "x"},
		{Name: "c", Operand: bytecode.Float32, Draw: func(r *random.Stream) uint64 { return uint64(math.Float32bits(float32(r.Below(5) - 2))) }},
	}}, 0, nil
}

func (*curve) DrawCases(count int, r *random.Stream) Cases {
	cases := make(abscissas, count)
	for i := range cases {
		cases[i] = float64(r.Below(400)-200) / 64
	}
	return cases
}

func (*curve) ParseCases([]string) (Cases, int, error) { return abscissas{}, 0, nil }

func (c *curve) NewEvaluator(s Setup) (Evaluator, error) { return &plotter{c, s.Grammar}, nil }

type plotter struct {
	*curve
	grammar *bytecode.Grammar
}

func (p *plotter) value(tree bytecode.Tree, at int, x float64) (float64, int) {
	op, operand, at := p.grammar.Node(tree, at)
	switch op {
	case 3:
		return x, at
	case 4:
		return float64(math.Float32frombits(uint32(operand))), at
	}
	a, at := p.value(tree, at, x)
	b, at := p.value(tree, at, x)
	return [...]float64{a + b, float64(a * b), a / b}[op], at
}

func (p *plotter) Evaluate(ctx context.Context, b *Batch) error {
	if p.onBatch != nil {
		p.onBatch(b)
	}
	for i, program := range b.Programs {
		cases := b.Cases
		if cases == nil {
			cases = p.DrawCases(b.Count, &b.Streams[i])
		}
		s := Score{Extra: float64(program[0][len(program[0])-1])}
		for c, x := range cases.(abscissas) {
			y, _ := p.value(program[0], 0, x)
			miss := math.Abs(y - (float64(x*x*x) + x))
			if s.Fitness += miss / float64(cases.Len()); b.Errors != nil {
				b.Errors[i][c] = float32(miss)
			}
		}
		b.Scores[i] = s
	}
	return ctx.Err()
}

func (*plotter) Usage() Usage { return Usage{} }
func (*plotter) Close() error { return nil }

func (p *plotter) LimitCache(bytes int) {
	if p.limited != nil {
		p.limited(bytes)
	}
}

// curveExperiment takes settings as "name=value name=value".
func curveExperiment(t testing.TB, settings string) *Experiment {
	t.Helper()
	e := &Experiment{Name: "curve", Problem: new(curve), Measures: Measures{Minimise: true}, Settings: Defaults()}
	for setting := range strings.FieldsSeq("population=200 generations=6 training=12 sample=0 testing=0 init-depth=3 " + settings) {
		name, value, _ := strings.Cut(setting, "=")
		if name == "ties" {
			e.Measures.ExtraBreaksTies = true
		} else if err := e.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	return e
}

func mustRun(t testing.TB, e *Experiment, opts ...Option) *Result {
	t.Helper()
	r, err := Run(t.Context(), e, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// schemes has settings that reach every way to select and replace.
var schemes = []string{
	"elites=3",
	"tournament=0 demes=3 migration-every=2",
	"selection=double parsimony=true ties creation=ptc2",
	"selection=lexicase demes=2",
	"selection=lexicase training=260 population=70",
	"selection=lexicase training=0 sample=4 shared=false",
	"selection=nsga2 point-mutation=10 constant-mutation=10 insert-mutation=10 hoist-mutation=10 shrink-mutation=10",
	"selection=nsga2 sample=4 demes=4 topology=torus migration-every=1 generations=20",
	"steady-state=true litter=64 demes=3 migration-every=2 ties",
	"steady-state=true training=0 sample=3 shared=false",
	"selection=none match-size=15",
	"sample=3 dynamic-subset=4 rescore=false",
	"screen=3 elites=2",
	"selection=lexicase screen=3 ties uniform-crossover=40 hits-first=true",
	"population=9000 generations=4 training=2 demes=6 topology=torus migration-every=2 elites=2",
}

// achievement is the part of a result that the settings fix.
func achievement(r *Result) Result {
	fixed := *r
	fixed.Elapsed, fixed.Usage = 0, Usage{}
	return fixed
}
