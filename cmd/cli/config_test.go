package cli

import (
	"bytes"
	"slices"
	"testing"

	"github.com/pounce-gp/pounce/domains/pursuit"
	"github.com/pounce-gp/pounce/engine"
)

// A settings file is refused, or else comes back whole from the file that a run keeps.
func FuzzSettings(f *testing.F) {
	f.Add([]byte("experiment = 'pursuit-7b'\npopulation = 50\nMutation = 2.5\nselection = \"lexicase\"\nshared = false"))
	f.Add([]byte("seed = '18446744073709551615'\ntime = '1m30s'\nmemory = '1.5 GiB'\nmax_depth = 1e1"))
	load := func(text []byte) (*engine.Experiment, error) {
		all := pursuit.Experiments()
		e := all[len(all)-1]
		c, err := parseConfig(bytes.NewReader(text))
		if err != nil {
			return nil, err
		}
		return e, c.apply(e)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		e, err := load(text)
		if err != nil {
			return
		}
		kept, err := formatConfig(e)
		if err != nil {
			t.Fatal(err)
		}
		again, err := load(kept)
		if err != nil || !slices.Equal(again.List(), e.List()) || again.Settings != e.Settings {
			t.Fatalf("the settings do not come back from\n%s%v", kept, err)
		}
	})
}
