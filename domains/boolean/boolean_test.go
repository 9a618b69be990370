package boolean_test

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/domains/boolean"
	"github.com/pounce-gp/pounce/engine"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func find(name string) *engine.Experiment { return must(engine.Find(boolean.Experiments(), name)) }

// plainly evaluates a subtree on one case, whose bits are the inputs.
func plainly(g *bytecode.Grammar, program bytecode.Program, tree, at, c int, passed []bool) (value bool, next int) {
	s, next := &g.Symbols()[program[tree][at]], at+1
	a := make([]bool, len(s.Args), 3)
	for i := range a {
		a[i], next = plainly(g, program, tree, next, c, passed)
	}
	const gates = 6
	switch a = a[:3]; {
	case s.Kind == bytecode.Call:
		value, _ = plainly(g, program, s.Index, 0, c, a)
	case s.Kind == bytecode.Argument:
		value = passed[s.Index]
	case s.Index >= gates:
		value = c>>(s.Index-gates)&1 == 1
	default:
		value = [gates]bool{a[0] && a[1], a[0] || a[1], !a[0], a[0] && a[1] || !a[0] && a[2], !a[0] || !a[1], !a[0] && !a[1]}[s.Index]
	}
	return value, next
}

func randomPrograms(g *bytecode.Grammar, count int) []bytecode.Program {
	breeder, r := must(bytecode.NewBreeder(g, bytecode.Limits{Depth: 4, TreeSize: 30, ProgramSize: 90})), random.New(5)
	programs := make([]bytecode.Program, count)
	for i := range programs {
		for place := range g.Trees() {
			tree, _ := breeder.Create(nil, place, 0, bytecode.Ramped, 3, &r)
			programs[i] = append(programs[i], tree)
		}
	}
	return programs
}

func TestHitsMatchPlainGo(t *testing.T) {
	even := func(c int) bool { return bits.OnesCount(uint(c))%2 == 0 }
	for name, right := range map[string]func(c int) bool{
		"parity-3": even, "parity-6-adf": even, "parity-10": even,
		"multiplexer-11": func(c int) bool { return c>>(3+c&7)&1 == 1 },
	} {
		e, r := find(name), random.New(1)
		g, positions := must(e.Grammar()), make([]int, 77)
		for i := range positions {
			positions[i] = r.Below(e.TrainingCases.Len())
		}
		programs := randomPrograms(g, 40)
		whole := must(engine.Evaluate(t.Context(), e, programs, e.TrainingCases, false))
		part := must(engine.Evaluate(t.Context(), e, programs, e.TrainingCases.Subset(positions), true))
		for i, program := range programs {
			hits, all, some := make([]int, e.TrainingCases.Len()), 0, 0
			for c := range hits {
				if got, _ := plainly(g, program, len(program)-1, 0, c, nil); got == right(c) {
					hits[c], all = 1, all+1
				}
			}
			for k, c := range positions {
				if some += hits[c]; part.PerCase[i][k].Hits != hits[c] {
					t.Fatalf("%s: %s is misjudged on case %d", name, g.Format(program), c)
				}
			}
			if whole.Scores[i].Hits != all || part.Scores[i].Hits != some {
				t.Fatalf("%s: %s has %d and %d hits, want %d and %d", name, g.Format(program), whole.Scores[i].Hits, part.Scores[i].Hits, all, some)
			}
		}
	}
}

func selector(address, line int) string {
	if address < 0 {
		return fmt.Sprint("d", line)
	}
	return fmt.Sprintf("(if a%d %s %s)", address, selector(address-1, line+1<<address), selector(address-1, line))
}

func TestAMillionCases(t *testing.T) {
	e := find("Multiplexer-20")
	programs := must(e.ReadPrograms(strings.NewReader(selector(3, 0) + "\nd0")))
	got := must(engine.Evaluate(t.Context(), e, programs, e.TrainingCases, false)).Scores
	if want := []engine.Score{{Hits: 1 << 20}, {Fitness: 15.0 / 32, Hits: 17 << 15}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestADFsSolveParity(t *testing.T) {
	e := find("parity-4-adf")
	e.Settings.Generations, e.Settings.InitDepth, e.Settings.StopWhenSolved = 50, 4, true
	if r := must(engine.Run(t.Context(), e)); r.Stop != engine.Solved || r.Train.Hits != 16 {
		t.Errorf("stopped for %s with %d hits", r.Stop, r.Train.Hits)
	}
}

func TestNestedADFsPastTheLimitRankLast(t *testing.T) {
	chain := func(start, end string) string { return strings.Repeat(start, 100) + end + strings.Repeat(")", 100) }
	e := find("parity-5-adf")
	text := chain("(and arg0 ", "arg1") + " | " + chain("(adf0 arg0 ", "arg1") + " | " + chain("(adf1 d0 d1 ", "d2")
	score := must(engine.Evaluate(t.Context(), e, must(e.ReadPrograms(strings.NewReader(text))), e.TrainingCases, false)).Scores[0]
	if score.Fitness <= 1 || score.Hits != 0 {
		t.Errorf("got %v", score)
	}
}

func TestDigestsAgree(t *testing.T) {
	for _, name := range []string{"multiplexer-11", "parity-7-adf", "parity-14-adf"} {
		var digests []string
		for i, backend := range []engine.Backend{engine.VM, engine.Auto, engine.Auto, engine.Auto} {
			e := find(name)
			s := &e.Settings
			s.Population, s.Generations, s.InitDepth, s.Backend, s.Workers = 200, 6, 3, backend, 1+i%2
			s.Cache = []engine.CacheMode{engine.CacheOff, engine.CacheOff, engine.CacheOn, engine.CacheAuto}[i]
			digests = append(digests, must(engine.Run(t.Context(), e)).Digest)
		}
		if len(slices.Compact(digests)) != 1 {
			t.Errorf("%s: got %q", name, digests)
		}
	}
}

func TestNamesOutOfRange(t *testing.T) {
	for name, want := range map[string]string{"parity-1": "2 to 23", "parity-N": "2 to 23", "multiplexer-12": "11 or 20", "party-5": "parity-5"} {
		if _, err := engine.Find(boolean.Experiments(), name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q in it", name, err, want)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	for _, name := range []string{"multiplexer-11", "multiplexer-20", "parity-9-adf"} {
		for _, cache := range []engine.CacheMode{engine.CacheOff, engine.CacheOn, engine.CacheAuto} {
			b.Run(name+"/"+string(cache), func(b *testing.B) {
				var r *engine.Result
				for b.Loop() {
					e := find(name)
					e.Settings.Workers, e.Settings.Cache = 1, cache
					r = must(engine.Run(b.Context(), e))
				}
				b.ReportMetric(float64(r.Nodes)/float64(r.Individuals), "size")
			})
		}
	}
}
