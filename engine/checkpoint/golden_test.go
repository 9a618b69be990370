package checkpoint_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/checkpoint"
)

// Users hold checkpoints like these, so neither the files nor the digests may be made again.
// Between them they have every part of the format, every kind of operand and every operator.
var goldens = []struct {
	file, settings string
	ties           bool
	// The digests after the 3 generations that were saved, and after 8.
	saved, resumed string
}{
	{"version1-generational.zst", "elites=1 sample=2 uniform-crossover=10 point-mutation=10 constant-mutation=10 insert-mutation=10 hoist-mutation=10 shrink-mutation=10", false,
		"6c687c31d670d5c96dfc2b21fc839e92", "e20203dbb569ef0ab79b9b5bafdd6a69"},
	{"version1-nsga2.zst", "selection=nsga2 demes=2 migration-every=2", true,
		"fec4cd7d21ff1575eaa274c42e28ada4", "20b4b6b0bb36cde16edf09e19f505745"},
	{"version1-steady.zst", "steady-state=true hits-first=true training=0", false,
		"94821b762aec940f96d56468517339a9", "a5f2c918e91ded854d0f86066c298627"},
}

func goldenRun(t *testing.T, settings string, ties bool, opts ...engine.Option) *engine.Result {
	t.Helper()
	e := &engine.Experiment{
		Name: "count", Problem: counting{}, Team: []int{0, 1}, Measures: engine.Measures{ExtraBreaksTies: ties}, Settings: engine.Defaults(),
		Trees: []bytecode.TreeSpec{{Name: "adf", Result: "t", Args: []string{"t"}}, {}},
	}
	for setting := range strings.FieldsSeq("population=24 init-depth=2 max-depth=4 " + settings) {
		name, value, _ := strings.Cut(setting, "=")
		if err := e.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	r, err := engine.Run(t.Context(), e, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEveryFormatVersionResumes(t *testing.T) {
	for _, g := range goldens {
		t.Run(g.file, func(t *testing.T) {
			file, err := os.ReadFile(filepath.Join("testdata", g.file))
			if err != nil {
				t.Fatal(err)
			}
			for length, digest := range map[string]string{" generations=3": g.saved, " generations=8": g.resumed} {
				got, want := goldenRun(t, g.settings+length, g.ties, checkpoint.Resume(bytes.NewReader(file))), goldenRun(t, g.settings+length, g.ties)
				if got.Elapsed = want.Elapsed; got.Digest != digest || !reflect.DeepEqual(got, want) {
					t.Errorf("with%s, got\n%+v\nwant %s and\n%+v", length, got, digest, want)
				}
			}
		})
	}
}
