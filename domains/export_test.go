package domains_test

import (
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/domains"
	"github.com/pounce-gp/pounce/domains/ant"
	"github.com/pounce-gp/pounce/domains/boolean"
	"github.com/pounce-gp/pounce/domains/internal/plugintest"
	"github.com/pounce-gp/pounce/domains/regression"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

func TestAnExportedAntMakesItsWorld(t *testing.T) {
	e := ant.Experiments()[0]
	programs, err := e.ReadPrograms(strings.NewReader("Move"))
	domaintest.Must(t, err)
	const main = `package main; import ("alone/evolved"; "fmt")
		func main() { w := evolved.NewWorld(); for !w.Step(evolved.Decide) {}; fmt.Print(w.Eaten()) }`
	if got := string(plugintest.Export(t, e, programs[0], main, "")); got != "3" {
		t.Errorf("an ant that walks straight on eats %s pellets, want 3", got)
	}
}

func TestTablesExport(t *testing.T) {
	for _, c := range []struct{ experiment, program, inputs, want string }{
		{"multiplexer-11", "(if a1 d0 (and d7 a0))", "[11]evolved.Bits{0: 0xf0, 1: 0x0f, 3: 0x33, 10: 0x55}", "83"},
		{"friedman-1000", "(sub (mul X2 1.5) X10)", "[10]float32{1: 4, 9: 0.25}", "5.75"},
	} {
		e, err := engine.Find(append(boolean.Experiments(), regression.Experiments()...), c.experiment)
		domaintest.Must(t, err)
		grammar, err := e.Grammar()
		domaintest.Must(t, err)
		program, err := grammar.Parse(c.program)
		domaintest.Must(t, err)
		main := `package main; import ("alone/evolved"; "fmt"); func main() { fmt.Print(evolved.Decide(` + c.inputs + `)) }`
		if got := string(plugintest.Export(t, e, program, main, "")); got != c.want {
			t.Errorf("%s: the export of %s gives %s, want %s", c.experiment, c.program, got, c.want)
		}
	}
}

// Such a product would keep a domain off plugins on arm64, or change its bits.
func TestNoProductCanBeFused(t *testing.T) {
	for _, e := range domains.Experiments() {
		source, err := e.Source()
		if domaintest.Must(t, err); source.Unrounded != "" {
			t.Errorf("%s has the product at %s", e.Name, source.Unrounded)
		}
	}
}
