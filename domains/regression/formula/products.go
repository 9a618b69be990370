package formula

import (
	"math"
	"slices"
)

// maxExponent keeps a tower of squares from overflowing the count of a factor.
const maxExponent = 64

var one = Const(1)

// A product is a coefficient times whole powers of factors, no two of them alike.
type product struct {
	coefficient float64
	factors     []factor
}

type factor struct {
	base     *Expr
	exponent int
}

func factorise(e *Expr) product {
	p := product{coefficient: 1}
	p.collect(e, 1)
	return p
}

// collect multiplies p by a power of e.
func (p *product) collect(e *Expr, exponent int) {
	switch {
	case !varies(e) && exponent < 0:
		p.coefficient = div(p.coefficient, pow(e.value, float64(-exponent)))
	case !varies(e):
		p.coefficient = mul(p.coefficient, pow(e.value, float64(exponent)))
	case e.calls(Neg):
		p.collect(Const(-1), exponent)
		p.collect(e.args[0], exponent)
	case e.calls(Mul):
		p.collect(e.args[0], exponent)
		p.collect(e.args[1], exponent)
	case e.calls(Div):
		p.collect(e.args[0], exponent)
		p.collect(e.args[1], -exponent)
	default:
		if inner, whole := wholeExponent(e); whole && max(inner*exponent, -inner*exponent) <= maxExponent {
			p.collect(e.args[0], inner*exponent)
		} else if i := slices.IndexFunc(p.factors, func(f factor) bool { return f.base.Equal(e) }); i >= 0 {
			p.factors[i].exponent += exponent
		} else {
			p.factors = append(p.factors, factor{e, exponent})
		}
	}
}

// wholeExponent returns n if e is a small whole power xⁿ.
func wholeExponent(e *Expr) (n int, whole bool) {
	if e.calls(Square) {
		return 2, true
	}
	if e.calls(Pow) {
		if y, constant := e.args[1].AsConst(); constant && y == math.Trunc(y) && math.Abs(y) <= maxExponent {
			return int(y), true
		}
	}
	return 0, false
}

// scaled returns the factors with another coefficient.
func (p product) scaled(coefficient float64) *Expr {
	var above, below []*Expr
	for _, f := range p.factors {
		if f.exponent > 0 {
			above = append(above, raised(f.base, f.exponent))
		} else if f.exponent < 0 {
			below = append(below, raised(f.base, -f.exponent))
		}
	}
	if coefficient == -1 && len(above) > 0 {
		above[0] = Call(Neg, above[0])
	} else if coefficient != 1 || len(above) == 0 {
		above = slices.Insert(above, 0, Const(coefficient))
	}
	if len(below) == 0 {
		return multiplied(above)
	}
	return Call(Div, multiplied(above), multiplied(below))
}

func raised(base *Expr, exponent int) *Expr {
	switch exponent {
	case 1:
		return base
	case 2:
		return Call(Square, base)
	}
	return Call(Pow, base, Const(float64(exponent)))
}

func multiplied(factors []*Expr) *Expr {
	e := factors[0]
	for _, next := range factors[1:] {
		e = Call(Mul, e, next)
	}
	return e
}

// regroupedProducts proposes e with its constants and like factors merged, and
// with the coefficient moved into each sum that might have room for it.
func (s simplifier) regroupedProducts(e *Expr) []*Expr {
	p := factorise(e)
	forms := []*Expr{p.scaled(p.coefficient)}
	for i, f := range p.factors {
		isSum := f.base.calls(Add) || f.base.calls(Sub)
		if !isSum || p.coefficient == 1 || f.exponent != 1 && f.exponent != -1 {
			continue
		}
		absorbed := product{factors: slices.Clone(p.factors)}
		weight := pow(p.coefficient, float64(f.exponent))
		if !s.cancels(f.base) {
			absorbed.factors[i].base = slices.MinFunc(s.regroupedSums(f.base, weight), bySize)
			forms = append(forms, absorbed.scaled(1))
		}
	}
	return forms
}
