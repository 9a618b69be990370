package vary

import (
	"math"

	"github.com/pounce-gp/pounce/domains/regression/fit/internal/draft"
	"github.com/pounce-gp/pounce/domains/regression/fit/internal/tune"
	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// Each change here returns None if it finds nothing to do.

const (
	// The draws that a change picks from. So many cost about as much as tuning the child.
	growDraws   = 16
	refillDraws = 12
	// atRoot is the extra chance that a change is to the whole formula.
	atRoot = 0.15
	// costBase is added to the nodes that growth costs, so that the smallest do not always win.
	costBase = 4
	// daring is the chance that a draw may oscillate wildly. It must then remove daringGain of the loss.
	daring     = 0.2
	daringGain = 0.15
	// squaring is the chance that growth is under a square root.
	squaring = 0.12
	// rebending is the chance that a filler is a function of a function.
	rebending = 0.4
	// unweighted is the chance that a filler comes without constants.
	unweighted = 0.15
)

func (v *Variator) site(root draft.ID) draft.ID {
	if v.chance(atRoot) {
		return root
	}
	return v.part(root)
}

// A joint is how growth joins c times a feature f to a site s.
type joint uint8

const (
	asOffset joint = iota // s + c
	asWeight              // c·s
	asTerm                // s + c·f
	asFactor              // s·(1 + c·f), or another form with the same derivative
	asSquare              // sqrt(s² + c·f), as lengths and amplitudes add
)

// A growth is one way to enlarge a formula. For a small c, it adds c times the addend to the site.
type growth struct {
	joint                 joint
	site, feature, addend draft.ID
	nodes                 int
}

func (v *Variator) drawGrowth(root draft.ID) growth {
	p, site := v.pad, v.site(root)
	switch {
	case v.chance(0.08):
		return growth{asOffset, site, draft.None, p.Const(1), 2}
	case v.chance(0.08):
		return growth{asWeight, site, draft.None, site, 2}
	}
	feature := v.feature()
	nodes := p.Size(feature) + 3
	switch {
	case v.chance(squaring) && p.Allowed.Has(formula.Sqrt) && p.Nodes[site].Kind != draft.Constant:
		if v.chance(0.5) {
			feature = v.square(feature)
		}
		return growth{asSquare, site, feature, p.Call(formula.Div, feature, site), nodes + 2}
	case v.chance(0.4):
		return growth{asFactor, site, feature, p.Call(formula.Mul, site, feature), nodes}
	}
	return growth{asTerm, site, feature, feature, nodes}
}

// grow makes the growth that, of many drawn, gains most for its size.
func (v *Variator) grow(root draft.ID) draft.ID {
	if !v.tuner.Study(root) {
		return draft.None
	}
	best, bestWorth := growth{}, 0.0
	for range growDraws {
		v.daring = v.chance(daring)
		g := v.drawGrowth(root)
		gain := v.tuner.Gain(g.site, g.addend)
		believed := !v.daring || gain > daringGain*v.tuner.Loss
		if worth := gain / float64(g.nodes+costBase); worth > bestWorth && believed && v.tuner.Safe(g.addend) {
			best, bestWorth = g, worth
		}
	}
	if v.daring = false; bestWorth == 0 {
		return draft.None
	}
	// Parts of the mother that the feature holds must not move with her constants.
	best.feature = v.pad.Copy(best.feature)
	return v.pad.Replace(root, best.site, v.join(best, v.tuner.Admit(best.site, best.addend)))
}

func (v *Variator) join(g growth, weight float64) draft.ID {
	switch p := v.pad; {
	case g.joint == asOffset:
		return p.Line(1, g.site, weight)
	case g.joint == asWeight:
		return p.Line(1+weight, g.site, 0)
	case g.joint == asTerm:
		return p.Call(formula.Add, g.site, p.Line(weight, g.feature, 0))
	case g.joint == asSquare:
		length := p.Call(formula.Sqrt, p.Call(formula.Add, v.square(g.site), p.Line(2*weight, g.feature, 0)), draft.None)
		return p.Line(math.Copysign(1, p.Bounds(g.site, v.Box).High), length, 0)
	case p.Allowed.Has(formula.Div) && v.chance(0.3):
		return p.Call(formula.Div, g.site, p.Line(-weight, g.feature, 1))
	case p.Allowed.Has(formula.Exp) && v.chance(0.2):
		return p.Call(formula.Mul, g.site, p.Call(formula.Exp, p.Line(weight, g.feature, 0), draft.None))
	default:
		return p.Call(formula.Mul, g.site, p.Line(weight, g.feature, 1))
	}
}

// refill replaces a part by the one of many drawn that best does its job.
func (v *Variator) refill(root draft.ID) draft.ID {
	if !v.tuner.Study(root) {
		return draft.None
	}
	p, site := v.pad, v.site(root)
	vacancy, offset := v.tuner.Vacate(site), site == root || v.chance(0.5)
	best, bestLine := draft.None, tune.Line{Loss: math.Inf(1)}
	kind := v.r.Below(4)
	for range refillDraws {
		var filler draft.ID
		switch kind {
		case 0:
			filler = v.feature()
		case 1:
			filler = v.multiply(site, v.feature())
		case 2:
			filler = v.bend(site)
		default:
			if filler = v.part(site); v.chance(0.5) {
				if filler = v.bend(filler); v.chance(rebending) {
					filler = v.bend(filler)
				}
			} else {
				filler = v.combine(filler, v.piece())
			}
		}
		if line := v.tuner.Match(vacancy, filler, offset); line.Loss < bestLine.Loss && !p.Equal(filler, site) && v.tuner.Safe(filler) {
			best, bestLine = filler, line
		}
	}
	if best == draft.None {
		return draft.None
	}
	if v.chance(unweighted) {
		return p.Replace(root, site, best)
	}
	return p.Replace(root, site, p.Line(bestLine.Slope, best, bestLine.Offset))
}

// prune makes a constant 0 or ±1, so that it or its term drops out: one of those that cost least.
func (v *Variator) prune(root draft.ID) draft.ID {
	if !v.tuner.Study(root) {
		return draft.None
	}
	cheapest, least, to := -1, math.Inf(1), 0.0
	for i, id := range v.tuner.Constants() {
		value, plain := v.pad.Nodes[id].Value, 0.0
		if v.chance(0.3) && value != 1 {
			plain = math.Copysign(1, value)
		}
		if cost := v.tuner.Cost(i, plain) * v.magnitude(0, 4); cost < least && value != 1 {
			cheapest, least, to = i, cost, plain
		}
	}
	if cheapest < 0 {
		return v.cut(root)
	}
	v.tuner.Force(cheapest, to)
	return root
}

// cut replaces a function by one of its arguments, or by a constant.
func (v *Variator) cut(root draft.ID) draft.ID {
	for range tries {
		site := v.part(root)
		n := v.pad.Nodes[site]
		switch {
		case n.Kind == draft.Constant:
		case n.Kind == draft.Column || v.chance(0.2):
			span := v.pad.Bounds(site, v.Box)
			return v.pad.Replace(root, site, v.pad.Const(v.between(span.Low, span.High)))
		case n.B != draft.None && v.chance(0.5):
			return v.pad.Replace(root, site, n.B)
		default:
			return v.pad.Replace(root, site, n.A)
		}
	}
	return draft.None
}

// swap changes one node blindly, which can leave a valley that derivatives cannot see out of.
func (v *Variator) swap(root draft.ID) draft.ID {
	p, site := v.pad, v.part(root)
	var with draft.ID
	switch n := p.Nodes[site]; {
	case n.Kind == draft.Constant && v.chance(0.5):
		with = p.Const(float64(n.Value*v.sign()) * v.magnitude(-2, 2))
	case n.Kind != draft.Call:
		with = v.feature()
	case n.B == draft.None && len(v.unary) > 0:
		with = p.Call(pick(v, v.unary), n.A, draft.None)
	case n.B == draft.None:
		with = n.A
	case v.chance(0.5):
		with = v.combine(n.A, n.B)
	default:
		with = v.combine(n.B, n.A)
	}
	return p.Replace(root, site, with)
}
