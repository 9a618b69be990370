package draft

import (
	"math"
	"slices"

	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// A line is slope·body + offset. A constant has no body.
type line struct {
	slope  float64
	body   ID
	offset float64
}

type term struct {
	weight float64
	body   ID
}

type factor struct {
	base  ID
	power int
}

// Tidy returns body, slope and offset such that the formula equals
// slope·body + offset, to rounding. The body is None if the formula is constant.
//
// The body has its constants merged and moved outwards, and its like terms and
// factors collected, so that few nodes are wasted and few constants do
// another's job. It shares no node with the formula, and has none twice.
//
// Unlike [formula.Expr.Simplify], it neither allocates nor looks at data: it is
// for the search, which scores whatever comes out.
func (p *Pad) Tidy(id ID) (slope float64, body ID, offset float64) {
	l := p.tidy(id)
	return l.slope, l.body, l.offset
}

func constant(value float64) line { return line{body: None, offset: value} }

func (p *Pad) spell(l line) ID {
	switch {
	case l.body == None:
		return p.Const(l.offset)
	case l.slope == -1 && l.offset != 0 && p.Allowed.Has(formula.Sub):
		return p.Call(formula.Sub, p.Const(l.offset), l.body)
	}
	return p.Line(1, p.weigh(l.slope, l.body), l.offset)
}

// weigh multiplies a body by a constant, which costs no node if it has one as its numerator.
func (p *Pad) weigh(weight float64, body ID) ID {
	if n := p.Nodes[body]; n.Calls(formula.Div) && p.Nodes[n.A].Kind == Constant {
		return p.Call(formula.Div, p.Const(float64(weight*p.Nodes[n.A].Value)), n.B)
	}
	return p.Line(weight, body, 0)
}

func (p *Pad) tidy(id ID) line {
	n := p.Nodes[id]
	switch {
	case n.Kind == Constant:
		return constant(n.Value)
	case n.Kind == Column:
		return line{1, p.Var(int(n.Column)), 0}
	case n.Fn == formula.Add || n.Fn == formula.Sub || n.Fn == formula.Neg || p.scales(&n):
		first := len(p.terms)
		offset := p.collectTerms(id)
		return p.sum(first, offset)
	case n.Fn == formula.Mul || n.Fn == formula.Div || n.Fn == formula.Square:
		first := len(p.factors)
		return p.product(first, p.collectFactors(id, 1, first))
	case n.B == None:
		return p.unary(n.Fn, p.tidy(n.A))
	}
	a, b := p.tidy(n.A), p.tidy(n.B)
	if a.body == None && b.body == None {
		return constant(n.Fn.Apply(a.offset, b.offset))
	}
	return line{1, p.Call(n.Fn, p.spell(a), p.spell(b)), 0}
}

// scales reports whether a node is a constant times something.
func (p *Pad) scales(n *Node) bool { return n.Calls(formula.Mul) && p.Nodes[n.A].Kind == Constant }

// maxExpOffset is the greatest offset that leaves an exponent to become a factor.
const maxExpOffset = 10

func (p *Pad) unary(fn formula.Func, x line) line {
	if x.body == None {
		return constant(fn.Apply(x.offset, 0))
	}
	inner, size := p.Nodes[x.body], math.Abs(x.slope)
	bare := x.slope == 1 && x.offset == 0
	unit := line{x.slope / size, x.body, x.offset / size}
	switch {
	case fn == formula.Exp && math.Abs(x.offset) < maxExpOffset:
		if x.slope == 1 && inner.Calls(formula.Log) {
			return line{fn.Apply(x.offset, 0), inner.A, 0}
		}
		return line{fn.Apply(x.offset, 0), p.Call(fn, p.weigh(x.slope, x.body), None), 0}
	case (fn == formula.Sin || fn == formula.Cos) && math.Abs(x.offset) < maxPhase:
		return p.wave(fn, x)
	case fn == formula.Log && bare && inner.Calls(formula.Exp):
		return p.tidy(inner.A)
	case fn == formula.Log:
		return line{1, p.Call(fn, p.spell(unit), None), fn.Apply(size, 0)}
	case fn == formula.Sqrt || fn == formula.Abs:
		return line{fn.Apply(size, 0), p.Call(fn, p.spell(unit), None), 0}
	}
	return line{1, p.Call(fn, p.spell(x), None), 0}
}

// maxPhase is the greatest that is reduced without losing digits that matter.
const maxPhase = 1e6

// wave writes a sine or cosine with a positive rate and the least phase, which can then be pruned.
func (p *Pad) wave(fn formula.Func, x line) line {
	sign, step := 1.0, 2.0 // in quarter turns
	if x.slope < 0 {
		if x = (line{-x.slope, x.body, -x.offset}); fn == formula.Sin {
			sign = -1
		}
	}
	if p.Allowed.Has(formula.Sin) && p.Allowed.Has(formula.Cos) {
		step = 1
	}
	turned := float64(step * math.Round(x.offset/(step*math.Pi/2)))
	x.offset -= float64(turned * (math.Pi / 2))
	quarter := int(turned)
	if fn == formula.Cos {
		quarter++
	}
	if quarter&2 != 0 {
		sign = -sign
	}
	return line{sign, p.Call([...]formula.Func{formula.Sin, formula.Cos}[quarter&1], p.spell(x), None), 0}
}

// collectTerms pushes the terms of a formula, and returns its offset.
func (p *Pad) collectTerms(id ID) float64 {
	switch n := p.Nodes[id]; {
	case n.Calls(formula.Add):
		return p.collectTerms(n.A) + p.collectTerms(n.B)
	case n.Calls(formula.Sub):
		return p.collectTerms(n.A) + p.collectScaled(n.B, -1)
	case n.Calls(formula.Neg):
		return p.collectScaled(n.A, -1)
	case p.scales(&n):
		return p.collectScaled(n.B, p.Nodes[n.A].Value)
	}
	l := p.tidy(id)
	if l.body != None {
		p.terms = append(p.terms, term{l.slope, l.body})
	}
	return l.offset
}

// collectScaled multiplies a sum out, unless that would add constants.
func (p *Pad) collectScaled(id ID, weight float64) float64 {
	first := len(p.terms)
	offset, bare := p.collectTerms(id), 0
	for _, t := range p.terms[first:] {
		if math.Abs(t.weight) == 1 {
			bare++
		}
	}
	if bare > 1 && math.Abs(weight) != 1 {
		if whole := p.sum(first, 0); whole.body != None {
			p.terms = append(p.terms, term{whole.slope, whole.body})
		}
	}
	for i := first; i < len(p.terms); i++ {
		p.terms[i].weight = float64(p.terms[i].weight * weight)
	}
	return float64(offset * weight)
}

// sum pops the terms from first on. The weight that most of them share becomes the slope.
func (p *Pad) sum(first int, offset float64) line {
	terms := p.terms[first:first]
	for _, t := range p.terms[first:] {
		if i := slices.IndexFunc(terms, func(u term) bool { return p.Equal(t.body, u.body) }); i >= 0 {
			terms[i].weight += t.weight
		} else {
			terms = append(terms, t)
		}
	}
	p.terms = p.terms[:first]
	if terms = slices.DeleteFunc(terms, func(t term) bool { return t.weight == 0 }); len(terms) == 0 {
		return constant(offset)
	}
	lead := commonestWeight(terms)
	slope, body := terms[lead].weight, terms[lead].body
	for i, t := range terms {
		switch weight := t.weight / slope; {
		case i == lead:
		case weight == -1 && p.Allowed.Has(formula.Sub):
			body = p.Call(formula.Sub, body, t.body)
		default:
			body = p.Call(formula.Add, body, p.weigh(weight, t.body))
		}
	}
	return line{slope, body, offset}
}

func commonestWeight(terms []term) (lead int) {
	most := 0
	for i, t := range terms {
		count := 0
		for _, u := range terms[i:] {
			if math.Abs(u.weight) == math.Abs(t.weight) {
				count++
			}
		}
		if count > most {
			lead, most = i, count
		}
	}
	return lead
}

// maxPower keeps a tower of squares from being spelled out.
const maxPower = 4

// collectFactors merges a power of a formula into the factors from first on, and returns its coefficient.
func (p *Pad) collectFactors(id ID, power, first int) float64 {
	var l line
	switch n := p.Nodes[id]; {
	case n.Calls(formula.Mul):
		return float64(p.collectFactors(n.A, power, first) * p.collectFactors(n.B, power, first))
	case n.Calls(formula.Div):
		return float64(p.collectFactors(n.A, power, first) * p.collectFactors(n.B, -power, first))
	case n.Calls(formula.Square) && max(power, -power) < maxPower:
		return p.collectFactors(n.A, 2*power, first)
	case n.Calls(formula.Square):
		l = p.unary(n.Fn, p.tidy(n.A))
	default:
		l = p.tidy(id)
	}
	if l.body == None {
		return raise(l.offset, power)
	}
	base, coefficient := p.Line(1, l.body, l.offset/l.slope), raise(l.slope, power)
	if n := p.Nodes[base]; n.Calls(formula.Sqrt) && power%2 == 0 {
		base, power = n.A, power/2
	}
	if i := slices.IndexFunc(p.factors[first:], func(f factor) bool { return p.Equal(f.base, base) }); i >= 0 {
		p.factors[first+i].power += power
	} else {
		p.factors = append(p.factors, factor{base, power})
	}
	return coefficient
}

func raise(x float64, power int) float64 {
	if power < 0 {
		return 1 / raise(x, -power)
	}
	result := 1.0
	for range power {
		result = float64(result * x)
	}
	return result
}

// product pops the factors from first on.
func (p *Pad) product(first int, coefficient float64) line {
	factors := p.factors[first:]
	p.factors = p.factors[:first]
	above, below := p.multiply(factors, 1), p.multiply(factors, -1)
	switch {
	case coefficient == 0 || above == None && below == None:
		return constant(coefficient)
	case below == None:
		return line{coefficient, above, 0}
	case above == None:
		above = p.Const(1)
	}
	return line{coefficient, p.Call(formula.Div, above, below), 0}
}

// multiply returns the product of the factors whose powers have a sign, or None.
func (p *Pad) multiply(factors []factor, sign int) ID {
	odd, squared := None, None
	for _, f := range factors {
		power := f.power * sign
		for ; power >= 2 && p.Allowed.Has(formula.Square); power -= 2 {
			squared = p.times(squared, f.base)
		}
		for ; power > 0; power-- {
			odd = p.times(odd, f.base)
		}
	}
	if squared == None {
		return odd
	}
	if squared = p.Call(formula.Square, squared, None); odd == None {
		return squared
	}
	return p.Call(formula.Mul, odd, squared)
}

func (p *Pad) times(product, base ID) ID {
	if base = p.Copy(base); product == None {
		return base
	}
	return p.Call(formula.Mul, product, base)
}

// Copy returns the same formula in new nodes.
func (p *Pad) Copy(id ID) ID {
	if id == None {
		return None
	}
	n := p.Nodes[id]
	n.A, n.B = p.Copy(n.A), p.Copy(n.B)
	return p.add(n)
}
