package awkward

import (
	"fmt"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/domains/internal/plugintest"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

func experiment() *engine.Experiment {
	return &engine.Experiment{
		Problem: &engine.Episodes[int, World]{
			Draw:  func([]int, *random.Stream) {},
			Start: func(w *World, _ *int) { w.Walker = Walker{Log: map[int]float64{1: 8}} },
		},
		Trees: []bytecode.TreeSpec{{Name: "Leg", Result: "float64", Args: []string{"float64", "int"}}, {}},
		Team:  []int{0, 1}, Settings: engine.Defaults(),
	}
}

func TestPluginSharesVariables(t *testing.T) {
	e := experiment()
	programs := domaintest.RandomPrograms(t, e, 60, 4)
	defer func(usual float64) { Bias = usual }(Bias)
	for range 2 {
		Bias *= 4
		domaintest.CheckPlugin(t, *e, programs, e.DrawCases(1, 1))
	}
}

func TestExport(t *testing.T) {
	const main = `package main
import ("alone/evolved"; "fmt")
func main() { fmt.Print((&evolved.World{evolved.Walker{Log: map[int]float64{1: 8}}}).Walk(evolved.Decide)) }`
	const member = "(Hide arg0 (Times Stride -0) (Guard 0.1)) | (Times (Leg Stride (Share Count Zero)) (Loop (Unread 1e-310 Count Stride) Count))"
	e := experiment()
	grammar, err := e.Grammar()
	domaintest.Must(t, err)
	program, err := grammar.Parse(member + " | arg0 | Stride")
	domaintest.Must(t, err)
	want, err := domaintest.Evaluate(t, *e, engine.VM, []bytecode.Program{program}, e.DrawCases(1, 1))
	domaintest.Must(t, err)
	if got := string(plugintest.Export(t, e, program, main, "")); got != fmt.Sprint(want.Scores[0].Fitness) {
		t.Errorf("the export gives %s, and the VM %v", got, want.Scores[0].Fitness)
	}
}
