package export

import (
	"fmt"
	"math"
	"strings"

	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// maxStepHeight keeps a statement within the 63 levels of brackets that C
// promises, and so within Python's 200.
const maxStepHeight = 30

// A plan computes a formula in statements that any compiler accepts.
type plan struct {
	inputs int
	steps  []*formula.Expr // Later ones read the value of step i as column inputs+i.
	result *formula.Expr
}

// newPlan cuts a tall formula into steps. It also folds constant parts, which
// Go would work out with other rounding, or refuse if they divide by zero.
func newPlan(f formula.Formula) plan {
	p := plan{inputs: len(f.Names)}
	p.result, _ = p.cut(f.Expr)
	return p
}

func (p *plan) cut(e *formula.Expr) (rest *formula.Expr, height int) {
	fn, args, isCall := e.AsCall()
	if !isCall {
		return e, 0
	}
	constant := true
	for i, arg := range args {
		var argHeight int
		args[i], argHeight = p.cut(arg)
		height = max(height, argHeight+1)
		_, isConst := args[i].AsConst()
		constant = constant && isConst
	}
	rest = formula.Call(fn, args...)
	switch {
	case constant:
		return formula.Const(rest.Eval(nil)), 0
	case height < maxStepHeight:
		return rest, height
	}
	p.steps = append(p.steps, rest)
	return formula.Var(p.inputs + len(p.steps) - 1), 0
}

func stepName(step int) string { return fmt.Sprintf("part%d", step+1) }

// statements writes the plan as code that reads its inputs from the array of
// that name. assign is a format for a step's name and value; finish, for the result.
func (p plan) statements(notation formula.Notation, array, assign, finish string) string {
	notation.Column = func(column int) string {
		if column >= p.inputs {
			return stepName(column - p.inputs)
		}
		return fmt.Sprintf("%s[%d]", array, column)
	}
	var code strings.Builder
	for i, step := range p.steps {
		fmt.Fprintf(&code, assign, stepName(i), notation.Format(step))
	}
	fmt.Fprintf(&code, finish, notation.Format(p.result))
	return code.String()
}

// floatLiteral returns a writer of numbers that a compiler cannot take for
// integers, given the language's words for those that have no digits.
func floatLiteral(infinity, notANumber string) func(float64) string {
	return func(value float64) string {
		text := formula.FormatNumber(value)
		switch {
		case math.IsNaN(value):
			return notANumber
		case math.IsInf(value, 0):
			return strings.Replace(text, "inf", infinity, 1)
		case !strings.ContainsAny(text, ".e"):
			return text + ".0"
		}
		return text
	}
}
