package export_test

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/domains/regression/export"
	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// awkwardNames hold what ends a string, a comment or a label in some language.
var awkwardNames = []string{
	"x", "y", "N", "sin", "1x", "row", "50% of a_b", `"""'''`, `*/ ??/`, `back\N\`, "two\nlines\r",
	"温度 é1 😀", "`${a}#~^", "&lt;b>|", "%s %d", "\x1b[2J\u202ex", "lambda", "</script>",
}

func parse(t *testing.T, text string, names []string) formula.Formula {
	t.Helper()
	e, err := formula.Parse(text, names)
	if err != nil {
		t.Fatal(err)
	}
	return formula.Formula{Expr: e, Names: names}
}

func exported(t *testing.T, language string, f formula.Formula) string {
	t.Helper()
	source, err := export.To(language, f)
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func sumOfAllColumns() formula.Formula {
	e := formula.Var(0)
	for column := 1; column < len(awkwardNames); column++ {
		e = formula.Call(formula.Add, e, formula.Var(column))
	}
	return formula.Formula{Expr: e, Names: awkwardNames}
}

func TestLatex(t *testing.T) {
	for text, want := range map[string]string{
		"2*x + sin(y)":             `2 \cdot x + \sin\left(y\right)`,
		"(x + 1)*(y - 2)/3e-9":     `\frac{\left(x + 1\right) \cdot \left(y - 2\right)}{3 \times 10^{-9}}`,
		"x - (y - -2)":             `x - \left(y - \left(-2\right)\right)`,
		"(-2)^x + (x^2)^y + 2^x":   `\left(-2\right)^{x} + \left(x^{2}\right)^{y} + 2^{x}`,
		"-abs(sqrt(log(N)))":       `-\left|\sqrt{\ln\left(N\right)}\right|`,
		"min(x, inf)":              `\min\left(x, \infty\right)`,
		`'50% of a_b'`:             `\text{50\% of a\_b}`,
		`'back\N\'`:                `\text{back\textbackslash{}N\textbackslash{}}`,
		"'`${a}#~^'":               "\\text{`" + `\$\{a\}\#\textasciitilde{}\textasciicircum{}}`,
		`"two\nlines\r"*"&lt;b>|"`: `\text{two lines } \cdot \text{\&lt;b\textgreater{}\textbar{}}`,
	} {
		if got := exported(t, "latex", parse(t, text, awkwardNames)); got != want+"\n" {
			t.Errorf("%s\n got %swant %s", text, got, want)
		}
	}
}

func TestDot(t *testing.T) {
	const want = `digraph formula {
	ordering=out;
	n0 [label="sub", shape=ellipse];
	n0 -> n1;
	n1 [label="sin", shape=ellipse];
	n1 -> n2;
	n2 [label="back\\N\\", shape=box];
	n0 -> n3;
	n3 [label="2.5", shape=plaintext];
}
`
	if got := exported(t, "dot", parse(t, `sin('back\N\') - 2.5`, awkwardNames)); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestGraphvizDrawsNamesAsTheyAre(t *testing.T) {
	t.Parallel()
	dir := writeFiles(t, map[string]string{"tree.dot": exported(t, "dot", sumOfAllColumns())})
	var picture struct {
		Labels []string `xml:"g>g>text"`
	}
	if err := xml.Unmarshal([]byte(run(t, dir, "", tool(t, "dot"), "-Tsvg", "tree.dot")), &picture); err != nil {
		t.Fatal(err)
	}
	for _, name := range awkwardNames {
		if !slices.Contains(picture.Labels, strings.NewReplacer("\n", " ", "\r", " ", "\x1b", " ", "\u202e", " ").Replace(name)) {
			t.Errorf("%q is not among %q", name, picture.Labels)
		}
	}
}

func TestExportsHoldNothingThatATerminalObeys(t *testing.T) {
	for _, language := range export.Languages() {
		if source := exported(t, language, sumOfAllColumns()); strings.ContainsAny(source, "\r\x1b\u202e") {
			t.Errorf("%s: %q", language, source)
		}
	}
}

func TestRefusals(t *testing.T) {
	if _, err := export.To("rust", sumOfAllColumns()); err == nil || !strings.Contains(err.Error(), "c, dot, go") {
		t.Errorf("unknown language: %v", err)
	}
	for _, language := range export.Languages() {
		for _, f := range []formula.Formula{{}, {Expr: formula.Var(1), Names: []string{"x"}}} {
			if _, err := export.To(language, f); err == nil {
				t.Errorf("%s accepted an incomplete formula", language)
			}
		}
	}
}
