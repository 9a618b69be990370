package draft

import (
	"math"
	"testing"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/domains/regression/formula"
)

func randomFormula(p *Pad, r *random.Stream, functions []formula.Func, depth int) ID {
	switch {
	case depth > 0 && r.Below(5) > 0:
		fn := functions[r.Below(len(functions))]
		a, b := randomFormula(p, r, functions, depth-1), None
		if fn.Arity() == 2 {
			b = randomFormula(p, r, functions, depth-1)
		}
		return p.Call(fn, a, b)
	case r.Below(3) == 0:
		return p.Const(float64(r.Below(9)-4) / 2)
	}
	return p.Var(r.Below(2))
}

func TestTidyKeepsValuesAndFunctions(t *testing.T) {
	r, compared := random.New(1), 0
	box := []formula.Interval{{Low: 0.5, High: 0.9}, {Low: 1.1, High: 1.4}}
	for range 20_000 {
		functions := []formula.Func{formula.Add, formula.Mul}
		for range 4 {
			functions = append(functions, formula.Func(r.Below(len(formula.Funcs()))))
		}
		p := &Pad{Allowed: SetOf(functions...)}
		root := randomFormula(p, &r, functions, 4)
		bounds := p.Bounds(root, box)
		if !bounds.Finite() || max(bounds.High, -bounds.Low) > 1e4 {
			continue
		}
		row, before := []float64{0.7, 1.3}, len(p.Nodes)
		want := p.Expr(root).Eval(row)
		if want < bounds.Low || want > bounds.High {
			t.Fatalf("%v lies outside %v", want, bounds)
		}
		slope, body, got := p.Tidy(root)
		if compared++; body != None {
			got += slope * p.Expr(body).Eval(row)
			seen := map[ID]bool{}
			for i := range p.Size(body) {
				id := p.Part(body, i)
				if n := p.Nodes[id]; seen[id] || int(id) < before || n.Kind == Call && !p.Allowed.Has(n.Fn) {
					t.Fatalf("%s: node %d is shared or not allowed", p.Expr(root).Format([]string{"x", "y"}), i)
				}
				seen[id] = true
			}
		}
		if !(math.Abs(got-want) <= 1e-6*(1+math.Abs(want))) {
			t.Fatalf("%s is %v, and %v once tidied", p.Expr(root).Format([]string{"x", "y"}), want, got)
		}
	}
	if compared < 10_000 {
		t.Errorf("only %d formulas were compared", compared)
	}
}

func TestTidyMergesConstants(t *testing.T) {
	names := []string{"x", "y"}
	for text, want := range map[string]string{
		"2*(x + 3*y) + 4*x + 1": "x + y",
		"3*x*(2*y + 4)/y*y":     "x*(y + 2)",
		"sqrt(4*x)*x*x":         "sqrt(x)*x^2",
		"y + log(2*x) + 0*x":    "y + log(x)",
		"sqrt(x + y)^2":         "x + y",
	} {
		e, err := formula.Parse(text, names)
		if err != nil {
			t.Fatal(err)
		}
		p := &Pad{Allowed: SetOf(formula.Funcs()...)}
		if _, body, _ := p.Tidy(p.Import(e)); p.Expr(body).Format(names) != want {
			t.Errorf("%s became %s, want %s", text, p.Expr(body).Format(names), want)
		}
	}
}
