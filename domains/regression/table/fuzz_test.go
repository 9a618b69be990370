package table

import (
	"encoding/csv"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func FuzzFile(f *testing.F) {
	for _, text := range sameTable {
		f.Add(text)
	}
	for _, c := range refusals {
		f.Add(c.text)
	}
	f.Add("a,y,=n\n1,2,-x\n3,4,@y\n")
	f.Fuzz(func(t *testing.T, text string) {
		loaded, err := Load(strings.NewReader(text), "", Options{})
		if err != nil {
			return
		}
		for _, column := range append(slices.Clone(loaded.Inputs), loaded.Target) {
			if len(column) != loaded.RowsUsed || slices.ContainsFunc(column, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
				t.Fatalf("column %v in a table of %d rows", column, loaded.RowsUsed)
			}
		}
		var out strings.Builder
		if _, err := Predict(&out, strings.NewReader(text), loaded.Schema, Options{}, slices.Max); err != nil {
			// The decimal mark may have been shown by a column that Predict does not read.
			if strings.Contains(err.Error(), "decimal mark") {
				return
			}
			t.Fatal(err)
		}
		rows, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
		// Rows of empty cells keep their place in predictions, but are blank to Load.
		rows = slices.DeleteFunc(rows, func(row []string) bool { return len(row) > 2 && strings.Join(row, "") == "" })
		if err != nil || len(rows) != 1+loaded.RowsUsed+loaded.RowsSkipped {
			t.Fatalf("wrote %q: %v", out.String(), err)
		}
		for _, cell := range slices.Concat(rows...) {
			if _, plain := parsePlain([]byte(cell), DecimalPoint); !plain && strings.IndexAny(cell, "=+-@\t\r") == 0 {
				t.Fatalf("echoed %q", cell)
			}
		}
	})
}

func FuzzNumberAgreesWithStrconv(f *testing.F) {
	for _, text := range []string{"0.1", "-0", ".5", "5.", ".", "1e", "1e-400", "1e999", "9007199254740993", "18446744073709551617", ".0000000000000000001", "1_0"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want, err := strconv.ParseFloat(text, 64)
		wantOK := (err == nil || math.IsInf(want, 0)) && strings.Trim(text, "0123456789+-.eE") == ""
		swapped := strings.NewReplacer(".", ",", ",", ".").Replace(text)
		for mark, cell := range map[DecimalMark]string{DecimalPoint: text, DecimalComma: swapped} {
			if got, ok := parsePlain([]byte(cell), mark); ok != wantOK || ok && math.Float64bits(got) != math.Float64bits(want) {
				t.Fatalf("%q gave %v, %v; want %v, %v", cell, got, ok, want, wantOK)
			}
		}
	})
}
