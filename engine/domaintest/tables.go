package domaintest

import (
	"testing"

	"github.com/pounce-gp/pounce/engine"
)

// sampleRows fills a block of rows, and ends within a vector of the next.
const sampleRows = 1100

// CheckTables holds the jit to the VM, whose kernels are the table's own Go, on random
// programs of each experiment. Unless the tests are short, it does so for a plugin of
// the first too. It is what the test that pounce gen writes for a table calls.
func CheckTables(t *testing.T, experiments []*engine.Experiment) {
	for i, e := range experiments {
		t.Run(e.Name, func(t *testing.T) {
			programs, cases := RandomPrograms(t, e, samplePrograms, e.Settings.InitDepth), e.DrawCases(sampleRows, 1)
			grammar, err := e.Grammar()
			Must(t, err)
			score := func(t *testing.T, backend engine.Backend, options ...engine.Option) []engine.Score {
				forced := *e
				forced.Settings.Backend = backend
				result, err := engine.Evaluate(t.Context(), &forced, programs, cases, false, options...)
				Must(t, err)
				return result.Scores
			}
			want := score(t, engine.VM)
			check := func(t *testing.T, backend engine.Backend, options ...engine.Option) {
				for k, got := range score(t, backend, options...) {
					if !got.Same(want[k]) {
						t.Fatalf("%s gives %v, but Go gives %v\nprogram: %s", backend, got, want[k], grammar.Format(programs[k]))
					}
				}
			}
			for _, backend := range servingBackends(t, e, programs[:1], cases)[1:] {
				check(t, backend)
			}
			if i == 0 && !testing.Short() && mayUsePlugins(e) {
				t.Run("plugin", func(t *testing.T) { check(t, engine.Plugin, engine.Plugins(Compiler(t))) })
			}
		})
	}
}
