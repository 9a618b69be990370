package regression_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/codegen/vm"
	"github.com/pounce-gp/pounce/domains/regression"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

// withSquare returns an experiment on the rows 0, 1, 2…, in which the Go of square is no longer what was lifted.
func withSquare(square func(float32) float32) *engine.Experiment {
	x := make([]float64, 3000)
	for row := range x {
		x[row] = float64(row)
	}
	e := must(regression.NewExperiment([]string{"x"}, must(regression.NewData([][]float64{x}, x)), []string{"add", "square"}))
	table := *must(vm.TableOf[regression.Sums, float32]())
	table.Kernels = slices.Clone(table.Kernels)
	table.Kernels[slices.IndexFunc(table.Kernels, func(k vm.Kernel[float32]) bool { return k.Name == "square" })].Run = func(_ []float32, rows [][]float32) {
		for i, x := range rows[0] {
			rows[1][i] = square(x)
		}
	}
	e.Problem.(*regression.Problem).Generated = &table
	return e
}

func failure(t *testing.T, e *engine.Experiment, backend engine.Backend, programs string, words ...string) {
	t.Helper()
	_, err := domaintest.Evaluate(t, *e, backend, must(e.ReadPrograms(strings.NewReader(programs))), e.TrainingCases)
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("the error lacks %q: %v", word, err)
		}
	}
}

func TestTheJITIsHeldToTheVM(t *testing.T) {
	if !slices.Contains(domaintest.Backends(), engine.JIT) {
		t.Skip("there is no jit here")
	}
	e := withSquare(func(x float32) float32 { return min(x*x, 2990*2990) })
	failure(t, e, engine.JIT, "(square x)", "the jit tallies a program as", "program: (square x)")
}

func TestAPanicNamesItsProgramAndRow(t *testing.T) {
	e := withSquare(func(x float32) float32 {
		if x > 4000 {
			panic("too large")
		}
		return x
	})
	failure(t, e, engine.VM, "(square x)\n(square (add x x))\nx", "too large", "check_test.go", "case: row 2002, x=2001\n", "program: (square (add x x))")
	failure(t, e, engine.VM, "(add x (square 5000))", "too large", "case: row 1,", "program: (add x (square 5000))")
}
