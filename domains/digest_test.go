package domains_test

import (
	"slices"
	"testing"

	"golang.org/x/sys/cpu"

	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

func TestASeedGivesOneRun(t *testing.T) {
	for _, name := range []string{
		"pursuit-2", "pursuit-3c", "pursuit-4a", "rendezvous-5",
		"serengeti-free-named", "serengeti-clones-deictic", "serengeti-one-lion",
	} {
		t.Run(name, func(t *testing.T) {
			run := func(seed uint64, backend engine.Backend, workers int, cache engine.CacheMode) *engine.Result {
				e := named(name)
				s := &e.Settings
				s.Population, s.Generations, s.InitDepth, s.Testing = 230, 4, 3, 50
				s.Seed, s.Backend, s.Workers, s.Cache = seed, backend, workers, cache
				result, err := engine.Run(t.Context(), e)
				domaintest.Must(t, err)
				return result
			}
			want := run(1, engine.VM, 1, engine.CacheOff)
			same := func(backend engine.Backend, workers int, cache engine.CacheMode) {
				got := run(1, backend, workers, cache)
				if got.Digest != want.Digest || got.Text != want.Text || got.Average != want.Average || got.Train != want.Train || got.Test != want.Test {
					t.Errorf("%s with %d workers and the cache %s gives\n%+v\nwant\n%+v", backend, workers, cache, got, want)
				}
			}
			same(engine.VM, 7, engine.CacheOn)
			fastest := domaintest.Backends()[len(domaintest.Backends())-1]
			for _, workers := range []int{1, 2, 7} {
				same(fastest, workers, engine.CacheOff)
				same(fastest, workers, engine.CacheOn)
			}
			if run(2, engine.Auto, 1, engine.CacheAuto).Digest == want.Digest {
				t.Error("another seed gives the same digest")
			}
		})
	}
}

// Few cases let several teams share a vector, and many take several vectors.
func TestAnyNumberOfCasesFillsLanesOfEitherWidth(t *testing.T) {
	if !slices.Contains(domaintest.Backends(), engine.JIT) {
		t.Skip("there is no jit")
	}
	hasWide := cpu.X86.HasAVX512F
	defer func() { cpu.X86.HasAVX512F = hasWide }()
	for _, name := range []string{"pursuit-4a", "pursuit-3a", "rendezvous-5", "serengeti-clones-deictic"} {
		for _, cases := range []int{1, 2, 3, 4, 5, 8, 10, 16, 19, 25, 70} {
			for _, shared := range []bool{false, true} {
				digest := func(backend engine.Backend) string {
					e := named(name)
					s := &e.Settings
					s.Population, s.Generations, s.InitDepth, s.Training, s.Testing = 37, 2, 3, 80, 0
					s.Sample, s.Shared, s.Backend, s.Workers, s.Cache = cases, shared, backend, 1, engine.CacheOn
					result, err := engine.Run(t.Context(), e)
					domaintest.Must(t, err)
					return result.Digest
				}
				want := digest(engine.VM)
				for _, wide := range slices.Compact([]bool{false, hasWide}) {
					if cpu.X86.HasAVX512F = wide; digest(engine.JIT) != want {
						t.Errorf("%s on %d cases (shared: %t) differs from the VM with AVX-512 set to %t", name, cases, shared, wide)
					}
				}
			}
		}
	}
}
