package domains_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/domains"
	"github.com/pounce-gp/pounce/engine"
)

// smallValues keep a run short, whichever setting takes them.
var smallValues = strings.Fields(`0 1 2 3 4 5 6 7 8 9 10 12 16 17 19 25 33 50 70 true false
	tournament double lexicase nsga2 random ring torus ramped full grow ptc2`)

// choose reads pairs of bytes as a setting and its value, and returns those that the experiment took.
func choose(e *engine.Experiment, pairs []byte) (taken []string) {
	fixed := []string{"generations", "time", "workers", "backend", "cache", "memory"}
	settings := slices.DeleteFunc(e.List(), func(s engine.Setting) bool { return slices.Contains(fixed, s.Name) })
	for ; len(pairs) >= 2; pairs = pairs[2:] {
		name, value := settings[int(pairs[0])%len(settings)].Name, smallValues[int(pairs[1])%len(smallValues)]
		if e.Set(name, value) == nil {
			taken = append(taken, name+"="+value)
		}
	}
	return taken
}

// Any settings give one run, or one error, on the plainest and on the fastest path.
func FuzzTheJITAgainstTheVM(f *testing.F) {
	for i := range domains.Experiments() {
		f.Add(uint8(i), uint64(i), []byte{byte(7 * i), byte(i), byte(11 * i), byte(3 * i), byte(13 * i), 19})
	}
	f.Fuzz(func(t *testing.T, experiment uint8, seed uint64, pairs []byte) {
		run := func(backend engine.Backend, workers int, cache engine.CacheMode) string {
			all := domains.Experiments()
			e := all[int(experiment)%len(all)]
			s := &e.Settings
			s.Seed, s.Population, s.Generations, s.InitDepth = seed, 40, 4, min(s.InitDepth, 4)
			s.Training, s.Testing = min(s.Training, 64), min(s.Testing, 20)
			described := fmt.Sprint(e.Name, choose(e, pairs))
			s.Backend, s.Workers, s.Cache, s.MaxTree = backend, workers, cache, min(s.MaxTree, 300)
			result, err := engine.Run(t.Context(), e)
			if errors.Is(err, engine.ErrNoJIT) {
				s.Backend = engine.Auto
				result, err = engine.Run(t.Context(), e)
			}
			if err != nil {
				if strings.Contains(err.Error(), "panicked") {
					t.Fatal(described, err)
				}
				return fmt.Sprint(described, err)
			}
			return fmt.Sprint(described, result.Digest, result.Text, result.Average, result.Train, result.Test)
		}
		if got, want := run(engine.JIT, 2, engine.CacheOn), run(engine.VM, 1, engine.CacheOff); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	})
}
