package unliftable

import (
	"strings"
	"testing"

	code "github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/domains/fixtures/hash"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

func TestRunsOnTheVM(t *testing.T) {
	draw := func(cases []string, r *random.Stream) {
		for k := range cases {
			cases[k] = strings.Repeat("ho ", r.Below(4))
		}
	}
	start := func(w *World, c *string) { *w = World{lane{slices(*c)}, vm{}} }
	e := &engine.Experiment{
		Problem:  &engine.Episodes[string, World]{Draw: draw, Start: start, Score: hash.Score[string, World]},
		Trees:    []code.TreeSpec{{Name: "Phrase", Result: "string", Args: []string{"string", "[]string"}}, {}},
		Settings: engine.Defaults(),
	}
	reference := domaintest.Reference[World, World, string]{
		Step: (*World).Step, Backends: []engine.Backend{engine.VM, engine.Auto},
		Primitives: domaintest.Primitives{
			"Cat": Cat, "Empty": Empty, "Heard": Heard, "Join": Join, "Count": Count, "Shout": Shout, "Second": Second, "Try": Try,
		},
	}
	programs, cases := domaintest.RandomPrograms(t, e, 100, 3), e.DrawCases(5, 1)
	if tally := reference.Check(t, e, programs, cases); tally.Finished == 0 || tally.Panicked == 0 {
		t.Errorf("the programs do not both finish and panic: %+v", tally)
	}
	if _, err := domaintest.Evaluate(t, *e, engine.JIT, programs, cases); err == nil || !strings.Contains(err.Error(), "unliftable.go:") {
		t.Errorf("insisting on the jit gives %v, want the place that keeps the domain off it", err)
	}
}
