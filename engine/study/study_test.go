package study

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestIntervalsMatchTheTextbook(t *testing.T) {
	for freedom, want := range map[int]float64{1: 12.706, 5: 2.571, 9: 2.262, 30: 2.042, 99: 1.984} {
		if got := student(freedom); math.Abs(got-want) > 1e-3 {
			t.Errorf("t for %d degrees of freedom is %g, want %g", freedom, got, want)
		}
	}
	low, high := []float64{1, 2, 3, 4, 5}, []float64{2, 4, 6, 8, 10}
	if e := estimate(low); e.Mean != 3 || math.Abs(*e.Margin-2.776*math.Sqrt(0.5)) > 1e-9 {
		t.Errorf("got %s", e.format(3))
	}
	// Welch's formula gives 5.88 degrees of freedom.
	if e := difference(high, low); e.Mean != 3 || math.Abs(*e.Margin-2.571*math.Sqrt(2.5)) > 2e-3 {
		t.Errorf("got %s", e.format(3))
	}
}

func TestAConclusionGetsItsWeakestVerdict(t *testing.T) {
	rows := map[string][]float64{"low": {1, 1.1, 0.9}, "high": {5, 5.1, 4.9}, "noisy": {0, 9, 3}, "lone": {7}}
	runsOf := func(row string) (runs []Run) {
		for _, x := range rows[row] {
			runs = append(runs, Run{Best: x})
		}
		return runs
	}
	for want, pair := range map[Verdict][2]string{Holds: {"low", "high"}, Fails: {"high", "low"}, NotShown: {"low", "noisy"}, Untested: {"low", "lone"}} {
		c := Conclusion{By: Column{Minimise: true, Of: func(r *Run) float64 { return r.Best }}, Pairs: [][2]string{pair, {"low", "high"}}}
		if got := c.test(runsOf).Verdict; got != want {
			t.Errorf("%v: got %q, want %q", pair, got, want)
		}
	}
}

func curves(values ...float32) Curves { return Curves{values, values, values, values} }

func TestARunThatEndsEarlyKeepsItsLastValues(t *testing.T) {
	r := Results{Rows: map[string][]Run{"a": {{Curves: curves(1)}, {Curves: curves(3, 5)}}}}
	if got := r.MeanCurves("a"); !reflect.DeepEqual(got, curves(2, 3)) {
		t.Errorf("got %v", got)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAFolderSurvivesBeingCutAnywhere(t *testing.T) {
	dir := t.TempDir()
	fill := func() {
		f, err := Open(dir, "s", nil)
		must(t, err)
		for number := len(f.Rows["a"]); number < 2; number++ {
			must(t, f.add(&Run{Row: "a", Number: number, Curves: curves(1)}))
		}
		if _, err := Open(dir, "s", nil); err == nil {
			t.Fatal("a folder was opened twice")
		}
		must(t, f.Close())
	}
	fill()
	path := filepath.Join(dir, File)
	whole, err := os.ReadFile(path)
	must(t, err)
	for length := slices.Index(whole, '\n') + 1; length < len(whole); length += 37 {
		must(t, os.WriteFile(path, whole[:length], 0o666))
		fill()
		if got, _ := os.ReadFile(path); !slices.Equal(got, whole) {
			t.Fatalf("cut at %d, it becomes\n%s", length, got)
		}
	}
	for text, want := range map[string]string{string(whole) + "{}\n": "line 4 is damaged", `{"version":9}` + "\n": "version 9", "notes": "line 1"} {
		must(t, os.WriteFile(path, []byte(text), 0o666))
		_, err := Open(dir, "s", nil)
		if kept, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), want) || string(kept) != text {
			t.Errorf("got %v, want %q and the file as it was", err, want)
		}
	}
}

func FuzzResults(f *testing.F) {
	f.Add([]byte(`{"version":1}` + "\n" + `{"row":"a","curves":{"average":[1,2],"best":[1],"size":[1],"hits":[1]}}` + "\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		r, err := parse(text)
		if err != nil {
			return
		}
		for row := range r.Rows {
			if len(r.MeanCurves(row).Hits) == 0 {
				t.Errorf("the row %q has no curve", row)
			}
		}
	})
}
