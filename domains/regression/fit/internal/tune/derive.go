package tune

import (
	"math"

	"github.com/pounce-gp/pounce/domains/regression/fit/internal/draft"
	"github.com/pounce-gp/pounce/domains/regression/formula"
)

const unknown Ref = -1

// A slope is the derivative of a formula with respect to one of its nodes. The
// factor is kept apart from the rows, so that sums and weights cost no arithmetic.
type slope struct {
	factor float64
	rows   Ref
}

func (s slope) scaled(by float64) slope { return slope{float64(s.factor * by), s.rows} }

// value returns a node's rows, which are computed once until the tuner forgets them.
func (t *Tuner) value(id draft.ID) Ref {
	for len(t.values) <= int(id) {
		t.values = append(t.values, unknown)
	}
	if t.values[id] != unknown {
		return t.values[id]
	}
	var rows Ref
	switch n := &t.pad.Nodes[id]; {
	case n.Kind == draft.Constant:
		rows = t.calc.Scalar(n.Value)
	case n.Kind == draft.Column:
		rows = t.calc.Input(int(n.Column))
	case n.B == draft.None:
		rows = t.unary(n.Fn, t.value(n.A))
	default:
		rows = t.calc.Apply(n.Fn, t.value(n.A), t.value(n.B))
	}
	t.values[id] = rows
	return rows
}

func (t *Tuner) unary(fn formula.Func, x Ref) Ref { return t.calc.Apply(fn, x, x) }

func (t *Tuner) product(a, b Ref) Ref {
	if a == t.ones {
		return b
	}
	return t.calc.Apply(formula.Mul, a, b)
}

func (t *Tuner) times(s slope, by Ref) slope { return slope{s.factor, t.product(s.rows, by)} }

func (t *Tuner) over(s slope, by Ref) slope {
	return slope{s.factor, t.calc.Apply(formula.Div, s.rows, by)}
}

func (t *Tuner) timesNode(s slope, id draft.ID) slope {
	if n := &t.pad.Nodes[id]; n.Kind == draft.Constant {
		return s.scaled(n.Value)
	}
	return t.times(s, t.value(id))
}

// wanted reports whether the derivative is needed anywhere within a node.
func (t *Tuner) wanted(id draft.ID) bool {
	if id == draft.None {
		return false
	}
	n := &t.pad.Nodes[id]
	return t.everyNode || n.Kind == draft.Constant && !n.Fixed || t.wanted(n.A) || t.wanted(n.B)
}

// derive passes a node's derivative down to its arguments, in reverse mode, and
// gathers the free constants.
func (t *Tuner) derive(id draft.ID, s slope) {
	t.slopes[id] = s
	n := &t.pad.Nodes[id]
	if n.Kind == draft.Constant && !n.Fixed && len(t.constants) < maxConstants {
		t.constants, t.basis = append(t.constants, id), append(t.basis, s.rows)
	}
	if t.wanted(n.A) {
		t.derive(n.A, t.byFirst(id, s))
	}
	if t.wanted(n.B) {
		t.derive(n.B, t.bySecond(id, s))
	}
}

func (t *Tuner) byFirst(id draft.ID, s slope) slope {
	n := &t.pad.Nodes[id]
	x, result := t.value(n.A), t.value(id)
	switch n.Fn {
	case formula.Add, formula.Sub:
		return s
	case formula.Neg:
		return s.scaled(-1)
	case formula.Mul:
		return t.timesNode(s, n.B)
	case formula.Div:
		return t.over(s, t.value(n.B))
	case formula.Square:
		return t.times(s, x).scaled(2)
	case formula.Sqrt:
		return t.over(s, result).scaled(0.5)
	case formula.Exp:
		return t.times(s, result)
	case formula.Log:
		return t.over(s, x)
	case formula.Sin:
		return t.times(s, t.unary(formula.Cos, x))
	case formula.Cos:
		return t.times(s, t.unary(formula.Sin, x)).scaled(-1)
	case formula.Tanh:
		return t.times(s, t.calc.Apply(formula.Sub, t.ones, t.unary(formula.Square, result)))
	case formula.Abs:
		return t.times(s, t.calc.Apply(formula.Sub, t.calc.Where(x, result, t.calc.Scalar(2)), t.ones))
	case formula.Pow:
		return t.timesNode(t.times(s, t.calc.Apply(formula.Pow, x, t.calc.Apply(formula.Sub, t.value(n.B), t.ones))), n.B)
	case formula.Min, formula.Max:
		return slope{s.factor, t.calc.Where(x, result, s.rows)}
	}
	return t.byDifference(s, x, func(x Ref) Ref {
		if n.B == draft.None {
			return t.unary(n.Fn, x)
		}
		return t.calc.Apply(n.Fn, x, t.value(n.B))
	})
}

// leastArgument is the size below which the step of a difference shrinks no more.
const leastArgument = 1.0 / 64

// byDifference takes the derivative of a user's own function as a central difference.
// A step near the cube root of the rounding error keeps two thirds of the digits.
func (t *Tuner) byDifference(s slope, x Ref, f func(Ref) Ref) slope {
	c := t.calc
	_, exponent := math.Frexp(c.Epsilon())
	step := c.Apply(formula.Mul, c.Apply(formula.Add, t.unary(formula.Abs, x), c.Scalar(leastArgument)), c.Scalar(math.Ldexp(1, exponent/3-1)))
	rise := c.Apply(formula.Sub, f(c.Apply(formula.Add, x, step)), f(c.Apply(formula.Sub, x, step)))
	// Within a step of where the function ends, a row has no derivative, and counts as flat.
	return t.over(t.times(s, c.Where(rise, rise, rise)), step).scaled(0.5)
}

// leastBase stands for 0 in the logarithm of a power's base.
const leastBase = 1e-30

func (t *Tuner) bySecond(id draft.ID, s slope) slope {
	n := &t.pad.Nodes[id]
	switch n.Fn {
	case formula.Add:
		return s
	case formula.Sub:
		return s.scaled(-1)
	case formula.Mul:
		return t.timesNode(s, n.A)
	case formula.Div:
		return t.over(t.times(s, t.value(id)), t.value(n.B)).scaled(-1)
	case formula.Pow:
		base := t.calc.Apply(formula.Add, t.value(n.A), t.calc.Scalar(leastBase))
		return t.times(t.times(s, t.value(id)), t.unary(formula.Log, base))
	case formula.Min, formula.Max:
		return slope{s.factor, t.calc.Where(t.value(n.B), t.value(id), s.rows)}
	}
	return t.byDifference(s, t.value(n.B), func(y Ref) Ref { return t.calc.Apply(n.Fn, t.value(n.A), y) })
}
