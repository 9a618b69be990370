package bytecode_test

import (
	"math"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
)

func mustParse(t testing.TB, g *bytecode.Grammar, text string) bytecode.Program {
	t.Helper()
	p, err := g.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestTextForm(t *testing.T) {
	g := mustGrammar(t, mixedSet(), 2, bytecode.TreeSpec{Result: "Real"})
	for text, want := range map[string]string{
		" ( +\tx\n(neg  c7))|x ":     "(+ x (neg c7)) | x",
		`(+ "x" "a b") | "\u00e9"`:   `(+ x "a b") | é`,
		"(+ 0.10 1e3) | (+ -0 -inf)": "(+ 0.1 1000) | (+ -0 -Inf)",
		"\x1b[2J\x00 | \xff":         `"\x1b[2J\x00" | "\xff"`,
		// Where a constant may stand, a bare number is one, and a name is quoted.
		`(+ 2 "2") | (+ 1 "1")`:        `(+ 2 "2") | (+ 1 "1")`,
		`(if (< 0 "0") 0 NaN) | "NaN"`: `(if (< 0 "0") 0 NaN) | "NaN"`,
	} {
		if got := g.Format(mustParse(t, g, text)); got != want {
			t.Errorf("%s reads as %s, want %s", text, got, want)
		}
	}
	if plain := plainGrammar(t); plain.Format(mustParse(t, plain, "(neg 1)")) != "(neg 1)" {
		t.Error("a name is quoted in a grammar without constants")
	}
}

func TestBadPrograms(t *testing.T) {
	g := mustGrammar(t, mixedSet(), 1,
		bytecode.TreeSpec{Name: "F", Result: "Count", Args: []string{"Real"}, Primitives: []string{"count", "floor"}}, bytecode.TreeSpec{Result: "Real"})
	for text, want := range map[string]string{
		"":                           "column 1: expected a primitive of type Count",
		"3":                          "column 2: the program ends after tree 1, but needs 2",
		"3 x":                        "column 3: expected | after tree 1",
		"3 | x | x":                  "column 7: text after the last tree",
		"3 | (+ é (negg x))":         `column 11: unknown primitive "negg"; the nearest is "neg"`,
		"3 | (+ x)":                  "column 9: + takes 2 arguments, but has 1",
		"3 | (neg x x)":              "column 12: expected ) here: neg takes 1 argument",
		"3 | (neg x":                 "column 11: expected )",
		"3 | neg":                    "column 5: neg takes 1 argument, so it needs brackets",
		"3 | (x)":                    "column 6: x takes no arguments",
		"3 | (neg (F x))":            "column 11: wrong type: F gives Count where Real is needed",
		"3 | (if 1.5 x x)":           "column 9: wrong type: 1.5 is a number where Test is needed",
		"3 | arg0":                   "column 5: arg0 is not allowed in this tree",
		"(F arg0) | x":               "column 2: F is not allowed in this tree",
		"(floor x) | x":              "column 8: x is not allowed in this tree",
		`3 | "x`:                     "column 5: a quoted name does not end",
		"2.5 | x":                    "column 1: 2.5 is not a constant of type Count",
		"2147483648 | x":             "column 1: 2147483648 is not a constant of type Count",
		"3 | 1e39":                   "column 5: 1e39 is not a constant of type Real",
		"3 | " + nested("neg", 1001): "at most 65535 nodes and a depth of 1000",
		"3 | " + bushy(16):           "at most 65535 nodes",
	} {
		_, err := g.Parse(text)
		mustMention(t, err, want)
	}
	mustParse(t, g, "3 | "+nested("neg", bytecode.MaxDepth))
	mustParse(t, g, "3 | "+bushy(15))
}

func nested(name string, depth int) string {
	return strings.Repeat("("+name+" ", depth) + "1" + strings.Repeat(")", depth)
}

func bushy(depth int) string {
	if depth == 0 {
		return "x"
	}
	below := bushy(depth - 1)
	return "(+ " + below + " " + below + ")"
}

func FuzzParse(f *testing.F) {
	g, r := teamGrammar(f), random.New(1)
	b := mustBreeder(f, g, roomy)
	for range 8 {
		f.Add(g.Format(create(g, b, bytecode.Grow, 3, &r)))
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := g.Parse(text)
		if err == nil {
			mustBeValid(t, g, bytecode.Limits{Depth: bytecode.MaxDepth, TreeSize: bytecode.MaxNodes, ProgramSize: math.MaxInt32}, p)
		} else if !strings.HasPrefix(err.Error(), "column ") || len(err.Error()) > 1000 {
			t.Errorf("the error is %v", err)
		}
	})
}
