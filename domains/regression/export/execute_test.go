package export_test

import (
	"encoding/hex"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// Each test builds all the models into one program, which reads rows and prints
// the first model's column names in hexadecimal, then every model's value on every row.

func models(t *testing.T) []formula.Formula {
	all := []formula.Formula{sumOfAllColumns()}
	for _, fn := range formula.Funcs() {
		e := formula.Call(fn, []*formula.Expr{formula.Var(0), formula.Var(1)}[:fn.Arity()]...)
		all = append(all, formula.Formula{Expr: e, Names: awkwardNames})
	}
	for _, text := range []string{
		"3", "1/2*x", "x - (y - 1) - -2", "x/(y*3)/(2/x)", "- -x*-y", "-(x + y)^2", "(-2)^x", "x^-y", "(x^2)^2",
		"x/0", "x + 1/0", "min(x, -inf)", "x*log(-1)", "1/(-0*x)", "1/min(x, y)", "1/max(x, y)",
		"0.1 + 0.2 - 0.3 + x", "1e23*x + 1.2345678901234567e-5", "0.3*(x + 1.7e9 - 1.7e9 - 0.5)",
		"min(log(x), y)", "max(y, sqrt(x))",
	} {
		all = append(all, parse(t, text, awkwardNames))
	}
	return all
}

func withTallModel(t *testing.T) []formula.Formula {
	return append(models(t), parse(t, strings.Repeat("y - abs(", 150)+"x^2"+strings.Repeat(")", 150), awkwardNames))
}

var (
	ordinaryInputs = []float64{-3, -0.5, 0, 1, 2.25}
	allInputs      = append([]float64{
		math.Copysign(0, -1), -1, 2, 801, -1e300, 1e300, math.Inf(1), math.Inf(-1), math.NaN(),
	}, ordinaryInputs...)
)

func rowsOf(inputs []float64) (rows [][]float64, text string) {
	var lines strings.Builder
	for _, x := range inputs {
		for _, y := range inputs {
			row := []float64{x, y}
			for len(row) < len(awkwardNames) {
				row = append(row, float64(len(row)))
			}
			rows = append(rows, row)
			lines.WriteString(strings.Trim(fmt.Sprint(row), "[]") + "\n")
		}
	}
	return rows, lines.String()
}

func tool(t *testing.T, name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("%s is not installed", name)
	}
	return path
}

func writeFiles(t *testing.T, files map[string]string) (dir string) {
	dir = t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func run(t *testing.T, dir, input, program string, args ...string) string {
	t.Helper()
	var complaints strings.Builder
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Stdin, command.Stderr = dir, strings.NewReader(input), &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, &complaints)
	}
	return string(output)
}

// exportAll names each model's file by a pattern that takes its number.
func exportAll(t *testing.T, language, pattern string, all []formula.Formula) map[string]string {
	files := map[string]string{}
	for i, f := range all {
		files[fmt.Sprintf(pattern, i)] = exported(t, language, f)
	}
	return files
}

func always(*formula.Expr, []float64) bool { return true }

func check(t *testing.T, output string, all []formula.Formula, rows [][]float64, comparable func(*formula.Expr, []float64) bool) {
	t.Helper()
	fields := strings.Fields(output)
	if want := len(awkwardNames) + len(all)*len(rows); len(fields) != want {
		t.Fatalf("got %d fields, want %d", len(fields), want)
	}
	for i, name := range awkwardNames {
		if fields[i] != hex.EncodeToString([]byte(name)) {
			t.Errorf("column %q came back as %s", name, fields[i])
		}
	}
	fields = fields[len(awkwardNames):]
	for r, row := range rows {
		for m, f := range all {
			got, err := strconv.ParseFloat(strings.Replace(fields[r*len(all)+m], "-nan", "nan", 1), 64)
			if err != nil {
				t.Fatal(err)
			}
			want := f.Expr.Eval(row)
			same := got == want || math.IsNaN(got) && math.IsNaN(want) || math.Abs(got/want-1) < 1e-13
			if !same && comparable(f.Expr, row) {
				t.Errorf("%.60s at %v: got %v, want %v", f, row[:2], got, want)
			}
		}
	}
}

// Libraries disagree on the sine of an angle this far out.
func moderateAngle(e *formula.Expr, row []float64) bool {
	fn, _, _ := e.AsCall()
	return fn != formula.Sin && fn != formula.Cos || math.Abs(row[0]) != 1e300
}

const pythonDriver = `
import importlib, sys
models = [importlib.import_module(f"m{i}") for i in range(int(sys.argv[1]))]
print(*(name.encode().hex() for name in models[0].COLUMNS))
rows = [[float(value) for value in line.split()] for line in sys.stdin]
`

func TestPython(t *testing.T) {
	t.Parallel()
	all := withTallModel(t)
	rows, input := rowsOf(allInputs)
	const driver = pythonDriver + "for values in zip(*(m.predict(rows) for m in models)): print(*values)"
	dir := writeFiles(t, exportAll(t, "python", "m%d.py", all))
	check(t, run(t, dir, input, tool(t, "python3"), "-W", "error", "-c", driver, strconv.Itoa(len(all))), all, rows, moderateAngle)
}

func TestSympy(t *testing.T) {
	t.Parallel()
	pythons := []string{"python3", "/usr/bin/python3"}
	found := slices.IndexFunc(pythons, func(python string) bool {
		return exec.CommandContext(t.Context(), python, "-c", "import sympy").Run() == nil
	})
	if found < 0 {
		t.Skip("SymPy is not installed")
	}
	const driver = pythonDriver + `
def value(model, row):
    try:
        return float(model.expr.xreplace(dict(zip(model.symbols, map(model.Float, row)))).doit())
    except (TypeError, ValueError, ZeroDivisionError):
        return "nan"
for row in rows: print(*(value(m, row) for m in models))`
	all := models(t)
	rows, input := rowsOf(ordinaryInputs)
	dir := writeFiles(t, exportAll(t, "sympy", "m%d.py", all))
	check(t, run(t, dir, input, pythons[found], "-c", driver, strconv.Itoa(len(all))), all, rows, finiteThroughout)
}

// SymPy goes on in complex numbers where floating point has NaN and infinities.
func finiteThroughout(e *formula.Expr, row []float64) bool {
	_, args, _ := e.AsCall()
	return math.Abs(e.Eval(row)) <= math.MaxFloat64 &&
		!slices.ContainsFunc(args, func(arg *formula.Expr) bool { return !finiteThroughout(arg, row) })
}

const cDriver = `#include <stdio.h>
%s
int main(void) {
    double row[%d];
    for (const char *const *name = predict_columns0; *name; name++, puts(""))
        for (const char *c = *name; *c; c++) printf("%%02x", (unsigned char)*c);
    for (;;) {
        for (unsigned i = 0; i < sizeof row / sizeof *row; i++)
            if (scanf("%%lf", row + i) != 1) return 0;
        %s
    }
}
`

func TestC(t *testing.T) {
	t.Parallel()
	all := withTallModel(t)
	files := exportAll(t, "c", "m%d.c", all)
	var includes, prints strings.Builder
	for i := range all {
		for _, name := range []string{"predict", "predict_columns", "square", "lesser", "greater"} {
			fmt.Fprintf(&includes, "#undef %[1]s\n#define %[1]s %[1]s%[2]d\n", name, i)
		}
		fmt.Fprintf(&includes, "#include \"m%d.c\"\n", i)
		fmt.Fprintf(&prints, `printf("%%.17g\n", predict%d(row));`, i)
	}
	files["main.c"] = fmt.Sprintf(cDriver, &includes, len(awkwardNames), &prints)
	dir := writeFiles(t, files)
	run(t, dir, "", tool(t, "gcc"), "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-o", "driver", "main.c", "-lm")
	rows, input := rowsOf(allInputs)
	check(t, run(t, dir, input, filepath.Join(dir, "driver")), all, rows, moderateAngle)
}

const goDriver = `package main
import "fmt"
%s
func main() {
	for _, name := range m0.Columns { fmt.Printf("%%x\n", name) }
	row := make([]float64, len(m0.Columns))
	for {
		for i := range row {
			if _, err := fmt.Scan(&row[i]); err != nil { return }
		}
		%s
	}
}
`

func TestGo(t *testing.T) {
	t.Parallel()
	all := withTallModel(t)
	files := exportAll(t, "go", "m%d/model.go", all)
	var imports, prints strings.Builder
	for i := range all {
		fmt.Fprintf(&imports, "import m%[1]d \"driver/m%[1]d\"\n", i)
		fmt.Fprintf(&prints, "fmt.Println(m%d.Predict(row));", i)
	}
	files["main.go"] = fmt.Sprintf(goDriver, &imports, &prints)
	files["go.mod"] = "module driver\n\ngo 1.27\n"
	rows, input := rowsOf(allInputs)
	check(t, run(t, writeFiles(t, files), input, tool(t, "go"), "run", "-trimpath", "."), all, rows, always)
}
