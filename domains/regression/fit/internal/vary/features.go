package vary

import (
	"math"

	"github.com/pounce-gp/pounce/domains/regression/fit/internal/draft"
	"github.com/pounce-gp/pounce/domains/regression/formula"
)

func (v *Variator) column() draft.ID { return v.pad.Var(v.r.Below(len(v.Box))) }

// The chances that shape a feature.
const (
	inherit = 0.3  // that a piece comes from a parent
	pairing = 0.3  // that two pieces are joined
	bending = 0.35 // that a function of one argument is applied
	natural = 0.35 // that it is applied without constants
)

// piece draws a column, or a part of a parent.
func (v *Variator) piece() draft.ID {
	if parent := pick(v, v.parents[:]); parent != draft.None && v.chance(inherit) {
		for range tries {
			if part := v.part(parent); v.pad.Size(part) > 1 {
				return part
			}
		}
	}
	return v.column()
}

// feature draws a small formula that might explain something.
func (v *Variator) feature() draft.ID {
	feature := v.piece()
	if v.chance(pairing) {
		feature = v.combine(feature, v.piece())
	}
	if v.chance(bending) {
		feature = v.bend(feature)
	}
	if v.chance(pairing / 2) {
		feature = v.multiply(feature, v.piece())
	}
	return feature
}

// multiply returns a product or, if that has no pole, perhaps a quotient.
func (v *Variator) multiply(a, b draft.ID) draft.ID {
	if v.pad.Allowed.Has(formula.Div) && v.chance(0.5) {
		if quotient := v.pad.Call(formula.Div, a, b); v.tuner.Safe(quotient) {
			return quotient
		}
	}
	return v.pad.Call(formula.Mul, a, b)
}

// combine joins two formulas with a function.
func (v *Variator) combine(a, b draft.ID) draft.ID {
	switch {
	case len(v.binary) > 0 && v.chance(0.2):
		return v.pad.Call(pick(v, v.binary), a, b)
	case v.chance(0.7):
		return v.multiply(a, b)
	case v.chance(0.5):
		return v.pad.Call(formula.Add, a, v.pad.Line(v.sign(), b, 0))
	}
	ratio := width(v.pad.Bounds(a, v.Box)) / width(v.pad.Bounds(b, v.Box))
	return v.pad.Call(formula.Add, a, v.pad.Line(float64(ratio*v.between(-2, 2)), b, 0))
}

// tameAngle is the most that the argument of a tame sine spans. One that spans
// far more gives each row a random number, of which some always fit the noise.
const tameAngle = 16

func (v *Variator) square(x draft.ID) draft.ID {
	if v.pad.Allowed.Has(formula.Square) {
		return v.pad.Call(formula.Square, x, draft.None)
	}
	return v.pad.Call(formula.Mul, x, x)
}

func width(x formula.Interval) float64 { return x.High - x.Low }

// bend applies a function of one argument: to x as it is, which suits laws of
// nature, or else with constants that bring x to where the function curves.
func (v *Variator) bend(x draft.ID) draft.ID {
	p, span := v.pad, v.pad.Bounds(x, v.Box)
	choices := len(v.unary) + len(v.binary)
	if p.Allowed.Has(formula.Div) {
		choices++
	}
	fn := formula.Div
	switch choice := v.r.Below(max(1, choices)); {
	case choices == 0:
		return v.square(x)
	case choice < len(v.unary):
		fn = v.unary[choice]
	case choice < len(v.unary)+len(v.binary):
		fn = v.binary[choice-len(v.unary)]
	}
	if _, isOwn := fn.Own(); isOwn {
		return v.applyOwn(fn, x, span)
	}
	switch inside := v.between(span.Low, span.High); fn {
	case formula.Pow:
		return p.Call(fn, x, p.Const(v.between(-2, 3)))
	case formula.Min, formula.Max:
		return p.Call(fn, x, p.Const(inside))
	case formula.Square, formula.Abs:
		if !v.chance(natural) {
			x = p.Line(1, x, -inside)
		}
	case formula.Sin, formula.Cos:
		if !v.chance(natural) || !v.daring && width(span) > tameAngle {
			x = v.aim(fn, x, span, inside)
		}
	default:
		if !v.chance(natural) || (fn == formula.Div || fn == formula.Log || fn == formula.Sqrt) && span.Low <= 0 {
			x = v.aim(fn, x, span, inside)
		}
	}
	if fn == formula.Div {
		return p.Call(fn, p.Const(1), x)
	}
	return p.Call(fn, x, draft.None)
}

// applyOwn is bend for a user's own function, about whose shape nothing is known.
// A second argument is a piece, or a constant that tuning will move.
func (v *Variator) applyOwn(fn formula.Func, x draft.ID, span formula.Interval) draft.ID {
	p, inside := v.pad, v.between(span.Low, span.High)
	if !v.chance(natural * float64(fn.Arity())) {
		x = v.aim(pick(v, []formula.Func{formula.Tanh, formula.Tanh, formula.Log}), x, span, inside)
	}
	if fn.Arity() == 1 {
		return p.Call(fn, x, draft.None)
	}
	other := pick(v, []draft.ID{v.piece(), p.Const(inside), p.Const(v.magnitude(-2, 2))})
	if v.chance(0.3) {
		return p.Call(fn, other, x)
	}
	return p.Call(fn, x, other)
}

// aim returns a line of x, whose range is given, on which a function is defined and curved.
func (v *Variator) aim(fn formula.Func, x draft.ID, span formula.Interval, inside float64) draft.ID {
	switch fn {
	case formula.Exp:
		return v.pad.Line(float64(v.sign()*v.magnitude(-1, 4))/max(math.Abs(span.Low), math.Abs(span.High)), x, 0)
	case formula.Sin, formula.Cos, formula.Tanh:
		rate := v.magnitude(0, 4) / width(span)
		if v.daring {
			rate = float64(rate * tameAngle)
		}
		if v.chance(0.5) {
			inside = 0
		}
		return v.pad.Line(rate, x, float64(-rate*inside))
	}
	gap := float64(v.magnitude(-6, 0) * width(span))
	if v.chance(0.7) {
		return v.pad.Line(1, x, gap-span.Low)
	}
	return v.pad.Line(-1, x, gap+span.High)
}
