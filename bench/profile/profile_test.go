package profile

import (
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	stacks "github.com/google/pprof/profile"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/domains"
	"github.com/pounce-gp/pounce/engine"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parsed(t *testing.T, name, text string) (*engine.Experiment, bytecode.Program) {
	t.Helper()
	e, err := engine.Find(domains.Experiments(), name)
	must(t, err)
	programs, err := e.ReadPrograms(strings.NewReader(text))
	must(t, err)
	return e, programs[0]
}

// A population of one program makes every count known: pursuit always has 200 decisions a case.
func TestCountsOfAKnownProgram(t *testing.T) {
	const text = "(IfEast arg0 arg0 West North) | (IfCellsEqual (CellYofX Me Here) (CellYofX Agent4 Here) (ADF0 (CellYofX Me East) (CellYofX Me East)) South)"
	e, _ := parsed(t, "pursuit-1a", text)
	e.Seeds, e.Settings.Seeded, e.Settings.Population, e.Settings.Generations, e.Settings.Testing = []string{text}, 100, 3, 1, 4
	e.Settings.Sample = 13 // which fill 16 lanes at either width
	r, err := Run(t.Context(), e, func(opts ...engine.Option) (*engine.Result, error) { return engine.Run(t.Context(), e, opts...) })
	must(t, err)

	const decisions = 3 * 13 * 200
	want := map[string]int64{"IfCellsEqual": decisions, "CellYofX": 2 * decisions, "Me": decisions, "Agent4": decisions, "Here": 2 * decisions, "South": decisions}
	shares := 0.0
	for _, p := range r.Primitives {
		if shares += p.Share; p.Executions != want[p.Name] {
			t.Errorf("%s was executed %d times, want %d", p.Name, p.Executions, want[p.Name])
		}
	}
	if len(r.Primitives) != len(want) || math.Abs(shares-1) > 1e-9 {
		t.Errorf("the primitives are %v", r.Primitives)
	}
	dead := []Branch{{1, 7, "IfCellsEqual", 2, "(ADF0 (CellYofX Me East) (CellYofX Me East))"}, {0, 5, "", 0, "(IfEast arg0 arg0 West North)"}}
	if !slices.Equal(r.Unreached, dead) {
		t.Errorf("unreached: %v, want %v", r.Unreached, dead)
	}
	if hot := r.Subtrees[0]; !strings.HasPrefix(hot.Text, "(IfCellsEqual") || hot.Copies != 3 || hot.Share != 1 {
		t.Errorf("the hottest subtree is %+v", hot)
	}
	if r.Usage.JIT > 0 && (r.Lanes.Filled != 13.0/16 || r.Lanes.Busy != 13.0/16) {
		t.Errorf("lanes: %+v, want 13 of 16", r.Lanes)
	}

	must(t, r.Stacks.CheckValid())
	var paths []string
	for _, sample := range r.Stacks.Sample {
		var path []string
		for _, location := range slices.Backward(sample.Location) {
			path = append(path, location.Line[0].Function.Name)
		}
		paths = append(paths, strings.Join(path, " "))
	}
	if !slices.Contains(paths, "main IfCellsEqual CellYofX Agent4") || len(paths) != len(want) {
		t.Errorf("the stacks are %q", paths)
	}
}

func TestShow(t *testing.T) {
	e, program := parsed(t, "rendezvous-5", "(If (LT GetX RecvA) East West)")
	for form, want := range map[string]string{"bytecode": "    GetX\n", "ir": "= Greater ", "asm": "vpcmpgtd ", "go": "func Decide("} {
		if text, err := Show(e, program, form); err != nil || !strings.Contains(text, want) {
			t.Errorf("%s lacks %q: %v\n%s", form, want, err, text)
		}
	}
}

func TestASampleGoesToItsInnermostPhase(t *testing.T) {
	var stack []*stacks.Location
	for _, file := range []string{"codegen/lane/graph.go", "codegen/internal/expand/apply.go", "codegen/jit/programs.go", "engine/play.go"} {
		stack = append(stack, &stacks.Location{Line: []stacks.Line{{Function: &stacks.Function{Filename: "module/" + file}}}})
	}
	got := phasesOf(&stacks.Profile{Sample: []*stacks.Sample{
		{Location: stack, Value: []int64{1, 5}}, {Location: stack[2:], Value: []int64{1, 7}}, {Location: stack[:1], Value: []int64{1, 9}},
	}})
	if want := []Phase{{"simplifying", 5}, {"cache", 7}, {"other", 9}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestARingsPlanIsCompiling(t *testing.T) {
	var lines []stacks.Line
	for _, file := range []string{"codegen/internal/regalloc/ring.go", "codegen/jit/programs.go"} {
		lines = append(lines, stacks.Line{Function: &stacks.Function{Filename: "module/" + file}})
	}
	if got := phaseRules[ruleOf(&stacks.Sample{Location: []*stacks.Location{{Line: lines}}})].name; got != "compiling" {
		t.Errorf("the phase is %q", got)
	}
}

// A file that is renamed would otherwise move its time to another phase in silence.
func TestPhasesNameFilesThatExist(t *testing.T) {
	for _, rule := range phaseRules {
		for _, part := range rule.files {
			if found, _ := fs.Glob(os.DirFS("../.."), part+"*"); len(found) == 0 {
				t.Errorf("the phase %q names %s, which does not exist", rule.name, part)
			}
		}
	}
}
