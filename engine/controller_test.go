package engine_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"

	"github.com/pounce-gp/pounce/domains/boolean"
	"github.com/pounce-gp/pounce/domains/cartpole"
	"github.com/pounce-gp/pounce/engine"
)

func errorOf[T any](_ T, err error) error { return err }

func TestControllerAndRowsRefuse(t *testing.T) {
	cart, loss := cartpole.Experiments()[0], func(output, _ float32) float32 { return output }
	for want, err := range map[string]error{
		"tilt":                                  errorOf(engine.Controller[cartpole.Cart, float64](cart, "(+ x tilt)")),
		"not take a func(int, *cartpole.Cart) ": errorOf(engine.Controller[cartpole.Cart, int](cart, "x")),
		"has no agents":                         errorOf(engine.Controller[cartpole.Cart, int](boolean.Experiments()[0], "a0")),
		"needs an input":                        errorOf(engine.NewRows(nil, []float64{1}, loss)),
		"input 1 has 2 rows":                    errorOf(engine.NewRows([][]float64{{1, 2}}, []float64{1}, loss)),
		"row 1 holds 1e+300":                    errorOf(engine.NewRows([][]float64{{1e300}}, []float64{1}, loss)),
		"row 1 holds NaN":                       errorOf(engine.NewRows([][]float64{{1}}, []float64{math.NaN()}, loss)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error %v lacks %q", err, want)
		}
	}
}

func TestAControllerRunsEachAgentsOwnProgramWithoutAllocating(t *testing.T) {
	e := cartpole.Experiments()[0]
	e.Team = []int{1, 0}
	decide, err := engine.Controller[cartpole.Cart, float64](e, "(* x 2) | (- v x)")
	if err != nil {
		t.Fatal(err)
	}
	cart := &cartpole.Cart{X: 3, V: 10}
	var got [2]float64
	if n := testing.AllocsPerRun(10, func() { got = [2]float64{decide(0, cart), decide(1, cart)} }); n > 0 || got != [2]float64{7, 6} {
		t.Errorf("it decides %v with %g allocations", got, n)
	}
}

func TestRowsJudgeTheirSubset(t *testing.T) {
	rows, err := engine.NewRows([][]float64{{1, 2, 3}}, []float64{10, 20, 30}, func(output, target float32) float32 { return target - output })
	if err != nil {
		t.Fatal(err)
	}
	subset, perCase := rows.Subset([]int{2, 0}).(*engine.Rows), make([]engine.Score, 2)
	if got := subset.Judge(subset.Inputs()[0], perCase); got.Fitness != 18 || perCase[0].Fitness != 27 || perCase[1].Fitness != 9 {
		t.Errorf("the scores are %v and %v", got, perCase)
	}
	if string(subset.Fingerprint()) == string(rows.Subset([]int{2, 1}).(*engine.Rows).Fingerprint()) {
		t.Error("other rows have the same fingerprint")
	}
}

func TestAForcedJITThatCannotServeIsErrNoJIT(t *testing.T) {
	defer func(has bool) { cpu.X86.HasAVX2 = has }(cpu.X86.HasAVX2)
	cpu.X86.HasAVX2 = false
	for _, e := range []*engine.Experiment{cartpole.Experiments()[0], boolean.Experiments()[0]} {
		e.Settings.Backend = engine.JIT
		if _, err := engine.Run(t.Context(), e); !errors.Is(err, engine.ErrNoJIT) {
			t.Errorf("%s gives %v", e.Name, err)
		}
	}
}
