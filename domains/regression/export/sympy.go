package export

import (
	"fmt"
	"maps"
	"math"
	"strings"

	"github.com/pounce-gp/pounce/domains/regression/formula"
)

const sympyTemplate = `"""A formula found by Pounce, as the SymPy expression expr."""

import sympy
from sympy import Float, Integer

COLUMNS = %s
symbols = [sympy.Symbol(name, real=True) for name in COLUMNS]

# Left to itself SymPy multiplies brackets out, which can cost digits.
# expr.doit() lets it.
with sympy.evaluate(False):
%s`

var sympyCalls = map[formula.Func]string{
	formula.Abs: "sympy.Abs", formula.Sqrt: "sympy.sqrt", formula.Exp: "sympy.exp", formula.Log: "sympy.log",
	formula.Sin: "sympy.sin", formula.Cos: "sympy.cos", formula.Tanh: "sympy.tanh",
	formula.Pow: "sympy.Pow", formula.Min: "sympy.Min", formula.Max: "sympy.Max",
}

func sympyModule(f formula.Formula) string {
	notation := formula.Notation{Number: sympyNumber, Power: "**", Calls: maps.Clone(sympyCalls)}
	for _, fn := range f.Expr.OwnFuncs() {
		notation.Calls[fn] = "sympy.Function(" + pythonString(fn.String()) + ")"
	}
	body := newPlan(f).statements(notation, "symbols", "    %s = %s\n", "    expr = %s\n")
	return fmt.Sprintf(sympyTemplate, pythonList(f.Names), body)
}

func sympyNumber(value float64) string {
	text := formula.FormatNumber(value)
	switch {
	case math.IsNaN(value):
		return "sympy.nan"
	case math.IsInf(value, 0):
		return strings.Replace(text, "inf", "sympy.oo", 1)
	case strings.ContainsAny(text, ".e"):
		return fmt.Sprintf("Float(%s, 17)", text) // Fewer digits would not survive lambdify.
	}
	return fmt.Sprintf("Integer(%s)", text)
}
