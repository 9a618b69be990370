package fit

import (
	"slices"
	"testing"

	"github.com/pounce-gp/pounce/domains/regression/formula"
)

func TestTheFrontHasOneFormulaOfASize(t *testing.T) {
	rows := Data{Names: []string{"x"}, Inputs: [][]float64{{1, 2, 3}}, Target: []float64{2, 4, 6}}
	// The first formula is the chosen one, and that of the front is marked.
	for _, c := range []struct{ formulas, want []string }{
		{[]string{"1.8*x", "1.9*x", "1.95*x", "4"}, []string{"4", "*1.8*x"}},
		{[]string{"1.9*x + 0.1", "1.8*x", "1.9*x", "1.7*x"}, []string{"1.9*x", "*1.9*x + 0.1"}},
		{[]string{"x + 1", "4", "x^2 + 0.1"}, []string{"4", "*x + 1"}},
		{[]string{"x + 9", "4", "x^2 + 0.5"}, []string{"4", "*x + 9"}},
		{[]string{"2.00001*x", "2*x"}, []string{"*2*x"}},
	} {
		var formulas []*formula.Expr
		for _, text := range c.formulas {
			e, err := formula.Parse(text, rows.Names)
			if err != nil {
				t.Fatal(err)
			}
			formulas = append(formulas, e)
		}
		members, chosen := front(formulas, formulas[0], rows)
		var got []string
		for _, member := range members {
			text := member.Formula.String()
			if member.Formula.Expr == chosen {
				text = "*" + text
			}
			got = append(got, text)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q gave %q, want %q", c.formulas, got, c.want)
		}
	}
}
