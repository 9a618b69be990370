package formula

import (
	"math/rand/v2"
	"testing"
)

func TestPoles(t *testing.T) {
	box := []Interval{{-3, 3}, {1, 5}, {0, 1}}
	for text, want := range map[string]bool{
		"1/x": false, "1/y": true, "1/(y - 2.0001)": false, "log(t)": false, "sqrt(t)": true, "sqrt(y - 1)": true,
		"sqrt(x)": false, "sqrt(x*x)": true, "1/(x^2 - x + 1)": true, "1/(x*y - x*y + 1)": true, "1/(x + y)": false,
		"1/cos(t)": true, "1/cos(y)": false, "1/(1.01 + sin(x))": true, "1/(1 + sin(x))": false, "sqrt(1 - sin(x)^2)": true,
		"x^3": true, "x^-2": false, "x^0.5": false, "t^0.5": true, "t^x": false, "y^x": true, "x^y": false,
		"exp(200*y)": false, "tanh(1/x)": false, "1/max(x, 0.1)": true, "log(abs(x))": false, "1/0": false,
	} {
		if _, safe := mustParse(t, text).Bounds(box); safe != want {
			t.Errorf("%s: safe is %v", text, safe)
		}
	}
	if got, _ := mustParse(t, "x^2 + 2*y").Bounds(box); got != (Interval{2, 19}) {
		t.Errorf("got %v, want [2, 19]", got)
	}
}

func TestBoundsHoldEveryValue(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	columns, values := randomColumns(random, 200), make([]float64, 200)
	proved := 0
	for range 3000 {
		e := randomModel(random)
		bounds, safe := e.Bounds(Box(columns))
		if !safe {
			continue
		}
		proved++
		e.EvalColumns(columns, values)
		for _, value := range values {
			if !bounds.contains(value) {
				t.Fatalf("%s reaches %v, outside %v", e.Format(xyt), value, bounds)
			}
		}
	}
	if proved < 1000 {
		t.Errorf("only %d formulas were proved safe", proved)
	}
}
