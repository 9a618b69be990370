package formula

import (
	"math"
	"slices"
)

// maxCancellation is how much smaller than its first operand a sum may be and
// still be taken apart: doing so then costs at most three of sixteen digits.
const maxCancellation = 1e3

// opening says which bracketed sums are multiplied out. No one choice gives
// the smallest formula always, so each is tried.
type opening uint8

const (
	openNone    opening = iota
	openOffsets         // Those of one term and a constant.
	openAll
)

// A sum is an offset plus weighted terms, no two of them alike.
type sum struct {
	terms  []term
	offset float64
}

type term struct {
	weight float64
	expr   *Expr
}

// regroupedSums proposes forms of weight·e with constants and like terms merged.
func (s simplifier) regroupedSums(e *Expr, weight float64) []*Expr {
	var forms []*Expr
	for _, open := range [...]opening{openNone, openOffsets, openAll} {
		var total sum
		s.collect(&total, e, weight, open)
		forms = append(forms, total.expr())
	}
	return forms
}

// collect adds weight·e to total.
func (s simplifier) collect(total *sum, e *Expr, weight float64, open opening) {
	switch {
	case !varies(e):
		total.offset += mul(weight, e.value)
	case e.calls(Neg):
		s.collectOperand(total, e.args[0], -weight, open)
	case e.calls(Add) || e.calls(Sub):
		s.collectOperand(total, e.args[0], weight, open)
		if e.fn == Sub {
			weight = -weight
		}
		s.collectOperand(total, e.args[1], weight, open)
	case e.calls(Mul) || e.calls(Div):
		factors := factorise(e)
		if factors.coefficient == 1 {
			total.add(term{weight, e})
		} else {
			s.collectOperand(total, factors.scaled(1), mul(weight, factors.coefficient), open)
		}
	default:
		total.add(term{weight, e})
	}
}

// collectOperand is collect for a part that may be better left in its brackets.
func (s simplifier) collectOperand(total *sum, e *Expr, weight float64, open opening) {
	if e.calls(Add) || e.calls(Sub) {
		isOffset := !varies(e.args[0]) || !varies(e.args[1])
		opens := math.Abs(weight) == 1 || open == openAll || open == openOffsets && isOffset
		if !opens || s.cancels(e) {
			total.add(term{weight, e})
			return
		}
	}
	s.collect(total, e, weight, open)
}

func (s simplifier) cancels(e *Expr) bool {
	return s.typicalSize(e.args[0]) > mul(maxCancellation, s.typicalSize(e))
}

func (total *sum) add(t term) {
	if i := slices.IndexFunc(total.terms, func(other term) bool { return other.expr.Equal(t.expr) }); i >= 0 {
		total.terms[i].weight += t.weight
	} else {
		total.terms = append(total.terms, t)
	}
}

func (total sum) expr() *Expr {
	terms := slices.DeleteFunc(append(total.terms, term{total.offset, one}), func(t term) bool { return t.weight == 0 })
	if len(terms) == 0 {
		return Const(0)
	}
	// Leading with a positive term spares a negation.
	lead := max(0, slices.IndexFunc(terms, func(t term) bool { return t.weight > 0 }))
	e := terms[lead].product()
	for _, t := range slices.Delete(terms, lead, lead+1) {
		if t.weight < 0 {
			e = Call(Sub, e, term{-t.weight, t.expr}.product())
		} else {
			e = Call(Add, e, t.product())
		}
	}
	return e
}

func (t term) product() *Expr {
	if t.weight == 1 {
		return t.expr
	}
	factors := factorise(t.expr)
	return factors.scaled(mul(t.weight, factors.coefficient))
}
