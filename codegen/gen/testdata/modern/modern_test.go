package modern

import (
	"fmt"
	"testing"

	"github.com/pounce-gp/pounce/domains/internal/plugintest"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

func TestManyProgramsMatchGo(t *testing.T) {
	e := Experiments()[0]
	tally := pounceReference.Check(t, e, domaintest.RandomPrograms(t, e, 200, 4), e.DrawCases(9, 1))
	if tally.Panicked > 0 || tally.Usage.JIT > 0 && tally.Usage.VM > 0 {
		t.Errorf("some episodes panic, or are left to the VM: %+v", tally)
	}
}

func TestExport(t *testing.T) {
	const main = `package main
import ("alone/evolved"; "fmt")
func main() {
	w := evolved.World{Mass: 2, Least: -99, Most: 99}
	for !w.Step(evolved.Decide) {
	}
	fmt.Print(w, w.Weigh(0.5))
}`
	e := Experiments()[0]
	grammar, err := e.Grammar()
	domaintest.Must(t, err)
	program, err := grammar.Parse("(Lazy (Infer (Home Count)) (Read (Fresh Scatter) (Weigh (Later.float32 (Map (Across (Sum Here Here)))))))")
	domaintest.Must(t, err)
	w := World{Mass: 2, Least: -99, Most: 99}
	for !w.Step(func(_ int, a *Agent) int32 {
		return Lazy(a, Infer(Home(a, Count(a))), func() int32 {
			return Read(a, Fresh(a, Scatter(a)), Weigh(a, Later(a, func() float32 { return Map(a, Across(Sum(Here(a), Here(a)))) })))
		})
	}) {
	}
	if got, want := string(plugintest.Export(t, e, program, main, "")), fmt.Sprint(w, w.Weigh(0.5)); got != want {
		t.Errorf("the export gives %s, and Go %s", got, want)
	}
}
