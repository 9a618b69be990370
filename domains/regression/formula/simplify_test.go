package formula

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestSimplify(t *testing.T) {
	columns := randomColumns(rand.New(rand.NewPCG(5, 5)), 300)
	for text, want := range map[string]string{
		"x*1 + 0": "x", "- -x": "x", "x + -2": "x - 2", "x - -2*y": "x + 2*y", "x*x": "x^2", "x*(1 + 2)": "3*x",
		"x + y + x": "2*x + y", "x + y - x": "y", "x - x": "0", "y*x*2/y": "2*x", "x*x*x*x": "x^4", "x/3": "x/3",
		"-(x - y)": "y - x", "0 - x": "-x", "-1*x": "-x", "abs(-x)": "abs(x)", "log(exp(x))": "x", "sqrt(x^2)": "abs(x)",
		"3*((x - 1)/2) + 5":                    "1.5*x + 3.5",
		"4*((x - 1)/2 + (y - 3)/8) + 5":        "2*x + 0.5*y + 1.5",
		"3*(2*x)^2*(y/4)":                      "3*x^2*y",
		"2*(x + y + sin(x)) + 3*(y^2 + 1) + 1": "2*(x + y + sin(x)) + 3*y^2 + 4",
		"8*((2*x + 1)/(4*y))":                  "(4*x + 2)/y",
		"3*((t - 1.7e9)/10) + 1":               "0.3*(t - 1.7e9) + 1",
		"x + (t - 1.7e9) + 1":                  "x + (t - 1.7e9) + 1",
		"1e23*(2*(x*1e-23))":                   "1.9999999999999998*x",
		"log(x) - log(x)":                      "log(x) - log(x)",
		"1/0 + x":                              "1/0 + x",
	} {
		if got := mustParse(t, text).Simplify(columns).Format(xyt); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}

func TestSimplifyWithoutRowsIsExact(t *testing.T) {
	const want = "3*(x - 1) + 2"
	if got := mustParse(t, "(x*1 + -1)*3 + 4/2").Simplify(nil).Format(xyt); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSimplifyKeepsValuesOnFreshRowsAndNeverGrows(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	seen, fresh := randomColumns(random, 300), sample{randomColumns(random, 100), 100}
	for range 1500 {
		e := randomModel(random)
		simple := e.Simplify(seen)
		if simple.Size() > e.Size() {
			t.Fatalf("%s grew to %s", e.Format(xyt), simple.Format(xyt))
		}
		if _, safe := e.Bounds(Box(fresh.columns)); !safe {
			continue
		}
		want := fresh.values(e)
		for i, got := range fresh.values(simple) {
			if !(math.Abs(got-want[i]) <= 1e-8*spread(want)+1e-12*math.Abs(want[i])) {
				t.Fatalf("%s became %s: got %v, want %v", e.Format(xyt), simple.Format(xyt), got, want[i])
			}
		}
	}
}
