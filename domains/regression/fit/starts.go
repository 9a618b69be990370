package fit

import (
	"fmt"
	"math"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/domains/regression/fit/internal/draft"
	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// adoptStarts returns the starting formulas in the search's functions, to which it adds any that they need.
func (s *Search) adoptStarts() ([]*formula.Expr, error) {
	adopted := make([]*formula.Expr, len(s.options.Starts))
	for i, start := range s.options.Starts {
		if err := (formula.Formula{Expr: start, Names: s.data.Names}).Check(); err != nil {
			return nil, fmt.Errorf("starting formula %d: %w", i+1, err)
		}
		if start.Size() > s.options.MaxSize {
			return nil, fmt.Errorf("starting formula %d has %d nodes, and the greatest size is %d", i+1, start.Size(), s.options.MaxSize)
		}
		adopted[i] = rewrite(start, s.adopt)
	}
	return adopted, nil
}

// maxSpelledPower is the greatest whole exponent of a starting formula that is read as a product.
const maxSpelledPower = 8

// adopt lets the search use a part of a starting formula.
func (s *Search) adopt(e *formula.Expr) *formula.Expr {
	fn, args, ok := e.AsCall()
	if !ok || s.allows(fn) {
		return e
	}
	switch exponent, constant := args[len(args)-1].AsConst(); {
	case fn == formula.Neg:
		return s.adopt(formula.Call(formula.Mul, formula.Const(-1), args[0]))
	case fn == formula.Square && 2*args[0].Size() < s.options.MaxSize:
		return s.adopt(formula.Call(formula.Mul, args[0], args[0]))
	case fn == formula.Pow && constant && exponent == math.Trunc(exponent) && exponent >= 1 && exponent <= maxSpelledPower &&
		args[0].Size() <= maxSpelledPower:
		product := args[0]
		for range int(exponent) - 1 {
			product = s.adopt(formula.Call(formula.Mul, product, args[0]))
		}
		return product
	}
	s.options.Functions = append(slices.Clip(s.options.Functions), fn)
	return e
}

// seed puts a starting formula, as the user wrote it and as adopted, in the first generation.
func (s *Search) seed(grammar *bytecode.Grammar, written, adopted *formula.Expr) {
	if !s.admits(written) {
		s.Notices = append(s.Notices, fmt.Sprintf("the starting formula %s may have a pole within the ranges of the columns, and so cannot be chosen as it is", written.Format(s.data.Names)))
	}
	pad := draft.Pad{Allowed: draft.SetOf(s.options.Functions...)}
	body := pad.Import(substitute(adopted, s.scales, scale.backward))
	// Tidying may spell squares out.
	if s.allows(formula.Add) && s.allows(formula.Mul) && spelledSize(adopted) <= 100*largestSize {
		_, body, _ = pad.Tidy(body)
	}
	if body != draft.None {
		program := bytecode.Program{s.codec.Append(nil, &pad, body)}
		// One that rescaling has put beyond the grammar still competes in Finish.
		if _, err := grammar.Parse(grammar.Format(program)); err == nil && pad.Size(body) <= s.Experiment.Settings.MaxTree {
			s.Experiment.Seeds = append(s.Experiment.Seeds, grammar.Format(program))
		}
	}
}

// spelledSize is a formula's size with every square written as a product. A tower of them outgrows an int.
func spelledSize(e *formula.Expr) float64 {
	fn, args, isCall := e.AsCall()
	if isCall && fn == formula.Square {
		return 1 + float64(2*spelledSize(args[0]))
	}
	size := 1.0
	for _, arg := range args {
		size += spelledSize(arg)
	}
	return size
}
