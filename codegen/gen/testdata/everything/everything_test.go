package everything

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/codegen/lanemath"
	"github.com/pounce-gp/pounce/domains/fixtures/hash"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

var (
	safe = domaintest.Primitives{
		"Slow": Slow, "Fast": Fast, "Yes": Yes, "No": No, "Half": Half, "Seven": Seven,
		"SomeInt32": int32(0), "SomeInt": 0, "SomeTicks": Ticks(0), "SomeFloat32": float32(0), "SomeFloat64": 0.0,
		"Sense": Sense, "Counter": Counter, "Next": Next, "Heat": Heat, "Chance": Chance, "Here": Here, "Nothing": Nothing,
		"Move": Move, "Toggle": Toggle, "Store": Store, "Widen": Widen, "Keep": Keep, "Warm": Warm,
		"-": Sub, "<": Less, "Pair": Pair, "Many": Many, "Elementary": Elementary, "GCD": GCD, "Search": Search, "Triangle": Triangle,
		"If": If, "Unless": Unless, "Progn": Progn, "And": And, "Twice": Twice, "Backwards": Backwards,
		"Around": Around, "Retry": Retry, "Repeat": Repeat,
	}
	faulty = domaintest.Primitives{"Index": Index, "Divide": Divide, "Shift": Shift, "Insist": Insist, "Crawl": Crawl}
)

func draw(cases []World, r *random.Stream) {
	for k := range cases {
		cases[k] = World{Notes: []string{"kept"}, Rounds: uint8(r.Below(5)), Total: int64(r.Uint64())}
		for i := range cases[k].Robots {
			cases[k].Robots[i] = Robot{
				marks: marks{int8(r.Uint64()), r.Below(2) == 0}, Name: "robot", Counter: int32(r.Below(20) - 5),
				Wide: int(r.Uint64()), Heat: float32(r.Float64()*20 - 10), Rand: lanemath.Rand(r.Uint64()),
			}
		}
	}
}

func experiment(names []string) *engine.Experiment {
	with := func(adfs ...string) []string { return slices.Concat(names, adfs) }
	return &engine.Experiment{
		Problem: &engine.Episodes[World, World]{Draw: draw, Start: func(w, c *World) { *w = *c }, Score: hash.Score[World, World]},
		Trees: []bytecode.TreeSpec{
			{Name: "Test", Result: "bool", Args: []string{"int32", "float32"}, Primitives: with()},
			{Name: "Act", Result: "Void", Primitives: with("Test")},
			{Name: "Mix", Result: "int32", Args: []string{"Point", "int32", "Void", "int"}, Primitives: with("Test", "Act")},
			{Primitives: with("Test", "Act", "Mix")},
		},
		Team: []int{0, 1, 0}, Settings: engine.Defaults(),
	}
}

func check(t *testing.T, e *engine.Experiment, programs, depth int) domaintest.Tally {
	reference := domaintest.Reference[World, Robot, int32]{Step: (*World).Step, Primitives: maps.Clone(safe)}
	maps.Copy(reference.Primitives, faulty)
	return reference.Check(t, e, domaintest.RandomPrograms(t, e, programs, depth), e.DrawCases(11, 1))
}

func TestWithoutFaults(t *testing.T) {
	tally := check(t, experiment(slices.Collect(maps.Keys(safe))), 150, 3)
	if usage := tally.Usage; tally.Panicked > 0 || usage.JIT > 0 && usage.VM > usage.JIT/20 {
		t.Errorf("too much was left to the VM: %+v", tally)
	}
}

func TestFaultsEndAsInGo(t *testing.T) {
	for name := range faulty {
		t.Run(name, func(t *testing.T) {
			e := experiment([]string{name, "SomeInt32", "Sense", "Next", "Here", "Nothing", "Yes", "Half", "Heat", "SomeInt", "<", "-", "If", "And", "Progn", "Twice"})
			tally := check(t, e, 60, 3)
			if tally.Finished == 0 || tally.Panicked+int(tally.Usage.VM) == 0 {
				t.Errorf("the programs do not both finish and fault: %+v", tally)
			}
		})
	}
}

// A run keeps code and results from one program to the next, which single programs cannot show.
func TestRunsAgree(t *testing.T) {
	digests := map[string]engine.Backend{}
	for _, backend := range domaintest.Backends() {
		e := experiment(append(slices.Collect(maps.Keys(safe)), "Crawl"))
		s := &e.Settings
		s.Backend, s.Population, s.Generations, s.InitDepth, s.MaxDepth, s.Testing = backend, 150, 5, 2, 4, 10
		result, err := engine.Run(t.Context(), e)
		domaintest.Must(t, err)
		digests[result.Digest] = backend
	}
	if len(digests) != 1 {
		t.Errorf("the digests differ: %v", digests)
	}
}

// sum returns a tree that no rewrite can shrink, with a constant of its own in each of its terms.
func sum(from, terms int) string {
	if terms == 1 {
		return fmt.Sprintf("(Store Next %d)", from)
	}
	return "(- " + sum(from, terms/2) + " " + sum(from+terms/2, terms-terms/2) + ")"
}

func TestProgramsThatOutgrowTheJIT(t *testing.T) {
	e := experiment(slices.Collect(maps.Keys(safe)))
	e.Trees, e.Team, e.Settings.Workers = nil, []int{0, 0, 0}, 1
	// Together these fill the memory for code several times, and then come back.
	var text []string
	for i := range 120 {
		text = append(text, sum(i%100*1000, 300))
	}
	text[50], text[70] = sum(1, 16_000), strings.Repeat("(Twice ", 17)+"Next"+strings.Repeat(")", 17)
	programs, err := e.ReadPrograms(strings.NewReader(strings.Join(text, "\n")))
	domaintest.Must(t, err)
	cases := e.DrawCases(2, 1)
	want, err := domaintest.Evaluate(t, *e, engine.VM, programs, cases)
	domaintest.Must(t, err)
	for _, backend := range domaintest.Backends()[1:] {
		got, err := domaintest.Evaluate(t, *e, backend, programs, cases)
		domaintest.Must(t, err)
		for i, score := range got.Scores {
			if score != want.Scores[i] {
				t.Errorf("%s gives program %d the score %v, want %v", backend, i, score, want.Scores[i])
			}
		}
		if usage := got.Usage; usage.VM == 0 || usage.VM > usage.JIT/20 {
			t.Errorf("just the two huge programs should go to the VM: %+v", usage)
		}
	}
}
