package formula

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

var (
	xyt          = []string{"x", "y", "t"}
	awkwardNames = []string{"x", "N", "sin", "1x", "50% a", `q"'` + "`", "", "inf", "pi", "é\n\\", "\xff", "e5"}
)

func mustParse(t *testing.T, text string) *Expr {
	t.Helper()
	e, err := Parse(text, xyt)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func randomExpr(random *rand.Rand, height, columns int, constant func() float64) *Expr {
	if height == 0 || random.IntN(8) == 0 {
		if random.IntN(5) < 2 {
			return Const(constant())
		}
		return Var(random.IntN(columns))
	}
	fn := Func(random.IntN([]int{int(Neg) + 1, int(builtIn)}[random.IntN(2)]))
	args := make([]*Expr, fn.Arity())
	for i := range args {
		args[i] = randomExpr(random, height-1, columns, constant)
	}
	return Call(fn, args...)
}

func randomModel(random *rand.Rand) *Expr {
	return randomExpr(random, 5, len(xyt), func() float64 {
		return []float64{0, 1, -1, 2, 3, 1.7e9, random.NormFloat64(), random.NormFloat64()}[random.IntN(8)]
	})
}

// randomColumns has x of both signs, a positive y, and timestamps t.
func randomColumns(random *rand.Rand, rows int) [][]float64 {
	columns := make([][]float64, len(xyt))
	for range rows {
		for i, value := range []float64{random.Float64()*6 - 3, 1 + random.Float64()*4, 1.7e9 + random.Float64()*100} {
			columns[i] = append(columns[i], value)
		}
	}
	return columns
}

func TestParsedValues(t *testing.T) {
	for text, want := range map[string]float64{
		"2*x + y": 10, "x - y - 1": -2, "24/x/y": 2, "-x^2": -9, "2^x^2": 512, "2**-1": 0.5, "(-2)^x": -8,
		"+x*-y": -12, "sqrt('x'^2 + `y`**2)": 5, `max("x", y) - min(x, y)`: 1, "cos(pi)": -1, ".5e1 + 1.": 6,
		"add(neg(x), abs(-y))": 1, "pow(x, 2)": 9, "1/0": math.Inf(1), "log(-1)": math.NaN(), "min(nan, 1)": math.NaN(),
	} {
		if got := mustParse(t, text).Eval([]float64{3, 4}); !identical(got, want) {
			t.Errorf("%s = %v, want %v", text, got, want)
		}
	}
}

func TestParseErrors(t *testing.T) {
	for _, c := range []struct {
		text     string
		position int
		cause    string
	}{
		{"", 1, "found the end"},
		{"é + Sped", 5, `unknown column "Sped"; the nearest is "speed"`},
		{"sine(é)", 1, `unknown function "sine"; the nearest is "sin"`},
		{"ln(é)", 1, `natural logarithm is "log"`},
		{"2 é", 3, `expected an operator, found "é"`},
		{"2*(é + 1", 3, "bracket is never closed"},
		{"(1 2)", 4, `expected an operator or ")"`},
		{"1 + 'é", 5, "quote is never closed"},
		{`"a\q"`, 1, "bad escape"},
		{"pow(é)", 1, "pow takes two arguments, not 1"},
		{"sin é", 1, "needs brackets"},
		{"é % 2", 3, "needs quotes"},
		{"1e999", 1, "too large"},
		{"twice", 1, "more than one column"},
		{strings.Repeat("(", 5000), maxNesting + 1, "levels deep"},
		{strings.Repeat("1+", 5000), 2*maxHeight + 2, "levels deep"},
	} {
		_, err := Parse(c.text, []string{"é", "speed", "twice", "twice"})
		var fault *parseError
		if !errors.As(err, &fault) || fault.position != c.position || !strings.Contains(fault.cause, c.cause) {
			t.Errorf("%.20s: got %v, want %q at %d", c.text, err, c.cause, c.position)
		}
	}
}

func TestFormat(t *testing.T) {
	for _, text := range []string{
		"2*x + sin(N)", "x - (N - 1)", "x/(N*2)", "-x^2", "(-x)^2", "-(-x)", "-(2)", "x^(-1)", "pow(x, 2)",
		`"sin"*"1x" + "50% a" - "inf"*inf`, "1.7e9*x + 130000 + 1e-7",
	} {
		if e, err := Parse(text, awkwardNames); err != nil || e.Format(awkwardNames) != text {
			t.Errorf("%s is not printed as written (%v)", text, err)
		}
	}
}

func checkRoundTrip(t *testing.T, e *Expr) {
	t.Helper()
	text := e.Format(awkwardNames)
	if back, err := Parse(text, awkwardNames); err != nil || !back.Equal(e) {
		t.Fatalf("%.200s does not parse to the tree that printed it (%v)", text, err)
	}
}

func TestPrintingThenParsingKeepsTheTree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		checkRoundTrip(t, randomExpr(random, 4, len(awkwardNames), func() float64 {
			return []float64{0, math.Copysign(0, -1), 2, -2, math.Inf(1), math.Inf(-1), math.NaN(), 5e-324,
				random.NormFloat64(), math.Float64frombits(random.Uint64())}[random.IntN(10)]
		}))
	}
	tallest := Const(-1)
	for range maxHeight {
		tallest = Call(Neg, tallest)
	}
	checkRoundTrip(t, tallest)
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"2*x + sin(N)", `-"sin"**-(2)^'1x'`, "min(inf, .5e-3)/pi", "((x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		e, err := Parse(text, awkwardNames)
		if err == nil {
			checkRoundTrip(t, e)
			return
		}
		var fault *parseError
		if !errors.As(err, &fault) || fault.position < 1 || fault.position > len(text)+1 {
			t.Fatalf("error without a place in the text: %v", err)
		}
	})
}

func TestColumnsAgreeWithRows(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for i := range 200 {
		e, rows := randomModel(random), []int{0, 1, blockRows, 2*blockRows + 3}[i%4]
		columns, out := randomColumns(random, rows), make([]float64, rows)
		e.EvalColumns(columns, out)
		for r, got := range out {
			if want := e.Eval([]float64{columns[0][r], columns[1][r], columns[2][r]}); !identical(got, want) {
				t.Fatalf("%s, row %d: got %v, want %v", e.Format(xyt), r, got, want)
			}
		}
	}
}

func BenchmarkEvalColumns(b *testing.B) {
	e, _ := Parse("(2*x + y)/(y^2 + 1) - 0.5*x*y", xyt)
	columns, out := randomColumns(rand.New(rand.NewPCG(1, 1)), 10_000), make([]float64, 10_000)
	for b.Loop() {
		e.EvalColumns(columns, out)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(out)*e.Size()), "ns/node")
}
