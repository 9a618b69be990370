package export

import (
	"fmt"
	"strings"

	"github.com/pounce-gp/pounce/domains/regression/formula"
)

const cTemplate = `/* A formula found by Pounce. Link with -lm. Compile with -ffp-contract=off and
   without -ffast-math, which change its rounding. */

#include <math.h>
%s
/* The order of the values in a row; a null pointer ends the list. */
const char *const predict_columns[] = {
%s    0
};

double predict(const double *row)
{
%s}
`

// fmin and fmax would drop a NaN.
var cHelpers = map[formula.Func]helper{
	formula.Square: cHelper("square", "double x", "x * x"),
	formula.Min:    cHelper("lesser", "double x, double y", "x < y || isnan(x) || (x == y && signbit(x)) ? x : y"),
	formula.Max:    cHelper("greater", "double x, double y", "x > y || isnan(x) || (x == y && signbit(y)) ? x : y"),
}

func cHelper(name, parameters, value string) helper {
	return helper{name, fmt.Sprintf("\nstatic double %s(%s)\n{\n    return %s;\n}\n", name, parameters, value)}
}

func cSource(f formula.Formula) string {
	p := newPlan(f)
	calls, helpers := p.needs(cHelpers)
	calls[formula.Abs], calls[formula.Pow] = "fabs", "pow"
	notation := formula.Notation{Number: floatLiteral("HUGE_VAL", "(double)NAN"), Calls: calls}
	body := p.statements(notation, "row", "    const double %s = %s;\n", "    return %s;\n")
	if len(f.Expr.Columns()) == 0 {
		body = "    (void)row;\n" + body
	}
	var names strings.Builder
	for _, name := range f.Names {
		fmt.Fprintf(&names, "    %s,\n", cString(name))
	}
	return fmt.Sprintf(cTemplate, helpers, names.String(), body)
}

// cString escapes in octal, since a hexadecimal escape runs on into the next
// letter, and escapes "?", which could begin a trigraph.
func cString(text string) string {
	var quoted strings.Builder
	for _, b := range []byte(text) {
		switch {
		case b == '"' || b == '\\' || b == '?':
			quoted.Write([]byte{'\\', b})
		case b < ' ' || b > '~':
			fmt.Fprintf(&quoted, `\%03o`, b)
		default:
			quoted.WriteByte(b)
		}
	}
	return `"` + quoted.String() + `"`
}
