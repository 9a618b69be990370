package export

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// Graphviz reads escapes such as \N, and HTML entities, even inside quotes.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func dotGraph(f formula.Formula) string {
	var graph strings.Builder
	graph.WriteString("digraph formula {\n\tordering=out;\n")
	var write func(e *formula.Expr, node int)
	write = func(e *formula.Expr, node int) {
		fn, args, _ := e.AsCall()
		label, shape := fn.String(), "ellipse"
		if value, ok := e.AsConst(); ok {
			label, shape = formula.FormatNumber(value), "plaintext"
		} else if column, ok := e.AsVar(); ok {
			label, shape = dotEscaper.Replace(printable(f.Names[column])), "box"
		}
		fmt.Fprintf(&graph, "\tn%d [label=\"%s\", shape=%s];\n", node, label, shape)
		child := node + 1
		for _, arg := range args {
			fmt.Fprintf(&graph, "\tn%d -> n%d;\n", node, child)
			write(arg, child)
			child += arg.Size()
		}
	}
	write(f.Expr, 0)
	return graph.String() + "}\n"
}

// printable turns line breaks and other control characters into spaces.
func printable(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, name)
}
