package export

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/pounce-gp/pounce/domains/regression/formula"
)

const pythonTemplate = `"""A formula found by Pounce. Where it is undefined it gives nan or inf."""

import math

# The order of the values in a row.
COLUMNS = %s
FORMULA = %s
%s

def _predict_row(row):
    if len(row) != len(COLUMNS):
        raise ValueError(f"a row needs {len(COLUMNS)} values, not {len(row)}")
%s

def predict(rows):
    """Return a list with the formula's value on each row."""
    return [_predict_row([float(value) for value in row]) for row in rows]
`

// Python raises an exception where IEEE 754 gives NaN or an infinity, and its
// min and max drop a NaN.
var pythonHelpers = map[formula.Func]helper{
	formula.Div: pythonHelper("_div", "x, y",
		"return x / y if y != 0 else x * math.copysign(math.inf, y)"),
	formula.Square: pythonHelper("_square", "x", "return x * x"),
	formula.Sqrt:   pythonHelper("_sqrt", "x", "return math.sqrt(x) if x >= 0 else math.nan"),
	formula.Exp: pythonHelper("_exp", "x",
		"try:",
		"    return math.exp(x)",
		"except OverflowError:",
		"    return math.inf"),
	formula.Log: pythonHelper("_log", "x",
		"return math.log(x) if x > 0 else -math.inf if x == 0 else math.nan"),
	formula.Sin: pythonHelper("_sin", "x", "return math.sin(x) if math.isfinite(x) else math.nan"),
	formula.Cos: pythonHelper("_cos", "x", "return math.cos(x) if math.isfinite(x) else math.nan"),
	formula.Pow: pythonHelper("_pow", "x, y",
		"try:",
		"    return math.pow(x, y)",
		"except (OverflowError, ValueError):",
		"    if x < 0 and y % 1 != 0:",
		"        return math.nan",
		"    return math.copysign(math.inf, x) if y % 2 == 1 else math.inf"),
	formula.Min: pythonHelper("_min", "x, y",
		"return x if x < y or math.isnan(x) or (x == y and math.copysign(1, x) < 0) else y"),
	formula.Max: pythonHelper("_max", "x, y",
		"return x if x > y or math.isnan(x) or (x == y and math.copysign(1, x) > 0) else y"),
}

func pythonHelper(name, parameters string, body ...string) helper {
	return helper{name, fmt.Sprintf("\n\ndef %s(%s):\n    %s\n", name, parameters, strings.Join(body, "\n    "))}
}

func pythonModule(f formula.Formula) string {
	p := newPlan(f)
	calls, helpers := p.needs(pythonHelpers)
	calls[formula.Tanh] = "math.tanh"
	notation := formula.Notation{Number: floatLiteral("math.inf", "math.nan"), Calls: calls}
	body := p.statements(notation, "row", "    %s = %s\n", "    return %s\n")
	return fmt.Sprintf(pythonTemplate, pythonList(f.Names), pythonString(f.String()), helpers, body)
}

// pythonString relies on Python reading every escape of Go's.
func pythonString(text string) string { return strconv.QuoteToASCII(text) }

func pythonList(texts []string) string {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = pythonString(text)
	}
	return "[" + strings.Join(items, ", ") + "]"
}
