package fit

import (
	"math"
	"slices"

	"github.com/pounce-gp/pounce/domains/regression/fit/internal/draft"
	"github.com/pounce-gp/pounce/domains/regression/fit/internal/tune"
	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// A polisher turns what the search found into what the user reads, in float64.
type polisher struct {
	*Search
	rows   Data
	budget tune.Budget
	pad    *draft.Pad
	// tuner measures in the target's unit, so that no square overflows.
	tuner *tune.Tuner
	// rounding is the loss that float64 cannot get below.
	rounding float64
}

func (s *Search) newPolisher(rows int) *polisher {
	p := &polisher{Search: s, rows: s.sample.slice(0, rows), pad: new(draft.Pad)}
	if s.options.Tune {
		p.budget = tune.Budget{Iterations: 10, Failures: 4, Gain: 1e-4}
	}
	target := scale{unit: s.unit}.applyTo(p.rows.Target)
	p.tuner = tune.New(p.pad, tune.NewDoubles(p.rows.Inputs, target))
	p.tuner.Scaled = false
	p.tuner.Box = s.guarded(s.box)
	p.rounding = float64(float64(len(target)) * square(1e-14))
	return p
}

// load wipes the pad and puts a formula on it. The root is the formula in the target's unit.
func (p *polisher) load(e *formula.Expr) (root, body draft.ID) {
	p.pad.Wipe()
	body = p.pad.Import(e)
	unit := p.pad.Const(p.unit)
	p.pad.Nodes[unit].Fixed = true
	for _, n := range p.pad.Nodes {
		// A whole exponent is a way to write a product, and may have a negative base.
		if n.Calls(formula.Pow) {
			exponent := &p.pad.Nodes[n.B]
			exponent.Fixed = exponent.Value == math.Trunc(exponent.Value)
		}
		// A column's centre stays round. The search has put any offset that it needs elsewhere.
		if n.Calls(formula.Sub) && p.pad.Nodes[n.A].Kind == draft.Column {
			centre := &p.pad.Nodes[n.B]
			centre.Fixed = centre.Value != 0 && centre.Value == p.scales[p.pad.Nodes[n.A].Column].centre
		}
	}
	return p.pad.Call(formula.Div, body, unit), body
}

// refit returns a formula with its constants tuned, and its loss.
func (p *polisher) refit(e *formula.Expr) (*formula.Expr, float64) {
	root, body := p.load(e)
	loss := p.tuner.Tune(root, p.budget).Loss
	return p.pad.Expr(body), loss
}

// slack is the rise in a loss that the noise of one row would explain.
func (p *polisher) slack(loss float64) float64 {
	return loss/float64(len(p.rows.Target)) + p.rounding
}

// polish refits a formula and makes it as plain as the data allow.
func (p *polisher) polish(e *formula.Expr) *formula.Expr {
	e, loss := p.refit(rewrite(e.Simplify(p.rows.Inputs), p.withoutIdleAbs))
	for range maxDrops {
		plainer, plainerLoss := p.dropConstant(e, loss)
		if plainer == nil && p.noiseless(loss) {
			plainer, plainerLoss = p.dropTerm(e, loss)
		}
		if plainer == nil {
			break
		}
		e, loss = plainer, plainerLoss
	}
	if rounded := p.round(e, loss); p.admits(rounded) {
		return rounded
	}
	return e
}

// withoutIdleAbs drops the abs of what is never negative, which simplifying a root of a square leaves.
func (p *polisher) withoutIdleAbs(e *formula.Expr) *formula.Expr {
	if fn, args, ok := e.AsCall(); ok && fn == formula.Abs {
		if bounds, safe := args[0].Bounds(p.box); safe && bounds.Low >= 0 {
			return args[0]
		}
	}
	return e
}

const (
	maxDrops = 12
	// evidence is the square of the number of standard errors within which a
	// constant is taken for a plain one.
	evidence = 9
	// dropShare limits that to a share of the loss, for small tables where all is in doubt.
	dropShare = 0.002
	// lawConstants is the most that a formula may have to be taken for a law with round ones.
	lawConstants = 6
)

// allowance is how far a loss may rise for the sake of a plainer formula.
func (p *polisher) allowance(loss float64) float64 {
	if p.noiseless(loss) {
		// Rounded digits are no even noise: a few large rows can hold most of it.
		return float64(evidence*p.slack(loss)) + float64(loss/2)
	}
	return min(float64(evidence*p.slack(loss)), float64(dropShare*loss))
}

func (p *polisher) noiseless(loss float64) bool {
	return loss < p.lossOf(noiselessError)
}

// lossOf returns the loss that leaves a share of the variance unexplained.
func (p *polisher) lossOf(share float64) float64 {
	return float64(share * float64(len(p.rows.Target)) * square(p.deviation/p.unit))
}

// limit is the greatest loss that a smaller formula may have in place of a given one.
func (p *polisher) limit(loss float64) float64 {
	return max(loss+p.allowance(loss), p.lossOf(asGoodAs(loss/p.lossOf(1))))
}

// asGoodAs returns the unexplained share that counts as no worse than a given one. A file
// of six digits leaves up to sixDigits, and whatever fits it better fits its rounding,
// unless it comes so close that the file must have all of float64's digits.
func asGoodAs(share float64) float64 {
	const sixDigits, allDigits = 1e-10, 1e-22
	if share < allDigits {
		return allDigits
	}
	return max(share, sixDigits)
}

// accept returns a changed formula refitted, if it is smaller than the original and fits as well, or else nil.
func (p *polisher) accept(changed, original *formula.Expr, loss float64) (*formula.Expr, float64) {
	if changed = changed.Simplify(p.rows.Inputs); changed.Size() < original.Size() {
		if changed, changedLoss := p.refit(changed); changedLoss <= p.limit(loss) && p.admits(changed) {
			return changed, changedLoss
		}
	}
	return nil, 0
}

// dropTerm is like dropConstant for a side of a sum that is as good as nothing
// beside the other. The search leaves these in a law to fit its rounding.
func (p *polisher) dropTerm(e *formula.Expr, loss float64) (*formula.Expr, float64) {
	const glanceRows, negligible = 256, 1e-4
	var pad draft.Pad
	root, glance, tried := pad.Import(e), p.rows.slice(0, glanceRows), 0
	for i := range e.Size() {
		sum := pad.Part(root, i)
		n := pad.Nodes[sum]
		if !n.Calls(formula.Add) && !n.Calls(formula.Sub) {
			continue
		}
		for _, side := range [...]draft.ID{n.A, n.B} {
			changed := pad.Expr(pad.Replace(root, side, pad.Const(0)))
			if tried < maxDrops && Score(changed, glance).RMSE < negligible*p.deviation {
				if plainer, plainerLoss := p.accept(changed, e, loss); plainer != nil {
					return plainer, plainerLoss
				}
				tried++
			}
		}
	}
	return nil, 0
}

// dropConstant returns a smaller formula that fits as well, in which some
// constant has become 0 or ±1, or else nil.
func (p *polisher) dropConstant(e *formula.Expr, loss float64) (*formula.Expr, float64) {
	type drop struct {
		constant int
		to       float64
	}
	var drops []drop
	root, _ := p.load(e)
	if !p.tuner.Study(root) {
		return nil, 0
	}
	for i, id := range p.tuner.Constants() {
		for _, plain := range [...]float64{0, 1, -1} {
			if p.pad.Nodes[id].Value != plain && p.tuner.Cost(i, plain) <= p.limit(loss)-loss {
				drops = append(drops, drop{i, plain})
			}
		}
	}
	for _, d := range drops[:min(len(drops), maxDrops)] {
		root, body := p.load(e)
		p.tuner.Study(root)
		p.tuner.Force(d.constant, d.to)
		if plainer, plainerLoss := p.accept(p.pad.Expr(body), e, loss); plainer != nil {
			return plainer, plainerLoss
		}
	}
	return nil, 0
}

// round leaves each constant the digits that the data support.
func (p *polisher) round(e *formula.Expr, loss float64) *formula.Expr {
	root, body := p.load(e)
	if !p.tuner.Study(root) {
		return e
	}
	allowance := p.allowance(loss)
	if !p.noiseless(loss) {
		allowance /= 10 // a digit is cheaper than a node
	} else if len(p.tuner.Constants()) <= lawConstants {
		for p.pinConstant(root, loss+allowance) && p.tuner.Study(root) {
		}
		p.tuner.Study(root)
	}
	for i, id := range p.tuner.Constants() {
		stiffness := p.tuner.Stiffness(i)
		value := &p.pad.Nodes[id].Value
		*value = roundWithin(*value, min(math.Sqrt(allowance/float64(len(p.tuner.Constants()))/stiffness), math.Abs(*value)/100))
	}
	if p.tuner.Measure(root) > loss+float64(evidence*allowance) {
		return e
	}
	return p.pad.Expr(body).Simplify(nil)
}

// pinConstant fixes a constant of the formula under study at a number of few digits,
// such as the 2 of an exponent, if the others can follow without the loss passing a limit.
func (p *polisher) pinConstant(root draft.ID, limit float64) bool {
	for i, id := range p.tuner.Constants() {
		value := p.pad.Nodes[id].Value
		short := roundWithin(value, math.Abs(value)/1e4)
		if p.tuner.Cost(i, short) > limit-p.tuner.Loss {
			continue
		}
		before := slices.Clone(p.pad.Nodes)
		p.tuner.Force(i, short)
		if p.pad.Nodes[id].Fixed = true; p.tuner.Tune(root, p.budget).Loss <= limit {
			return true
		}
		copy(p.pad.Nodes, before)
		break
	}
	return false
}
