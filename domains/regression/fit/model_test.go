package fit_test

import (
	"bytes"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/domains/regression/fit"
	"github.com/pounce-gp/pounce/domains/regression/formula"
	"github.com/pounce-gp/pounce/domains/regression/table"
)

// Users keep models of version 1, so this file never changes.
func modelV1(t testing.TB) []byte {
	t.Helper()
	text, err := os.ReadFile("testdata/model-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return bytes.ReplaceAll(text, []byte("\r"), nil) // as a checkout on Windows may add
}

func TestAStoredModelOpensWholeAndPredicts(t *testing.T) {
	m, err := fit.ParseModel(modelV1(t))
	if err != nil {
		t.Fatal(err)
	}
	if target := (table.Column{Name: "energy", Number: 2}); m.Schema.Target != target || m.Formula.Names[2] != `not "used"` {
		t.Errorf("read %+v", m)
	}
	if again, err := m.Marshal(); err != nil || !bytes.Equal(again, modelV1(t)) {
		t.Errorf("stored again as %s, %v", again, err)
	}
	for file, want := range map[string]string{
		"größe,sin,top speed,mass\n0,0,3,4\n": ",22.5\n",
		"16,?,0.5,9,9,2e-7,1\n":               ",8.4758064219897\n",
		"16,0.5,9,9,2e-7,1\n":                 ",8.4758064219897\n",
	} {
		var out strings.Builder
		if _, err := m.Predict(&out, strings.NewReader(file), table.Options{}); err != nil || !strings.HasSuffix(out.String(), want) {
			t.Errorf("%q gave %q, %v; want %q last", file, out.String(), err, want)
		}
	}
}

func TestStoredFingerprintsStayValid(t *testing.T) {
	if got := formula.Div.Fingerprint(); got != "779923cd17bf6bfe" {
		t.Errorf("the fingerprint of div has become %s", got)
	}
}

func TestBadModelsAreRefused(t *testing.T) {
	changed := func(old, with string) string { return strings.Replace(string(modelV1(t)), old, with, 1) }
	for _, c := range [][2]string{
		{`{"formula": [], "functions": 7, "version": 2}`, "format version 2, and this Pounce reads only up to 1"},
		{"", "damaged"},
		{"null", "no format version"},
		{string(modelV1(t)[:300]), "damaged"},
		{changed(`"formula"`, `"other"`), "found the end"},
		{changed(`"width"`, `"formula": "1", "width"`), "duplicate"},
		{changed(`"name": "mass"`, `"name": "weight"`), `unknown column "mass"`},
		{changed(`"name": "sin"`, `"name": "mass"`), `more than one column is named "mass"`},
		{changed(`"number": 3`, `"number": 1`), `"top speed" has the number 1`},
		{changed(`"width": 7`, `"width": 6`), `"größe" has the number 7`},
		{changed(`"width"`, `"functions": {"mine": "00"}, "width"`), `your function "mine", which is not defined`},
	} {
		if _, err := fit.ParseModel([]byte(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("got %v, want %q", err, c[1])
		}
	}
}

func TestAModelThatCannotBeReadBackIsNotStored(t *testing.T) {
	for _, c := range []struct{ formula, schema [2]string }{
		{[2]string{"x", "y"}, [2]string{"y", "x"}},
		{[2]string{"x", "x"}, [2]string{"x", "x"}},
		{[2]string{"x", "\xff"}, [2]string{"x", "\xff"}},
	} {
		inputs := []table.Column{{Name: c.schema[0], Number: 1}, {Name: c.schema[1], Number: 2}}
		m := fit.Model{
			Formula: formula.Formula{Expr: formula.Var(0), Names: c.formula[:]},
			Schema:  table.Schema{Inputs: inputs, Target: table.Column{Name: "t", Number: 3}, Width: 3},
		}
		if text, err := m.Marshal(); err == nil {
			t.Errorf("stored %s", text)
		}
	}
}

func FuzzParseModel(f *testing.F) {
	f.Add(modelV1(f))
	f.Add([]byte(`{"version":1,"formula":"2*x","inputs":[{"name":"x","number":1}],"target":{"name":"y","number":2},"width":2}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		m, err := fit.ParseModel(text)
		if err != nil {
			return
		}
		stored, err := m.Marshal()
		if err != nil {
			t.Fatal(err)
		}
		again, err := fit.ParseModel(stored)
		if err != nil || !again.Formula.Expr.Equal(m.Formula.Expr) || !reflect.DeepEqual(again.Formula.Names, m.Formula.Names) {
			t.Errorf("%s came back as %v, %v", stored, again, err)
		}
	})
}
