package domains_test

import (
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/domains/rendezvous"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

func TestNoAllocationForEachIndividual(t *testing.T) {
	const population, warm, measured = 1000, 6, 4
	for _, name := range []string{"pursuit-4a", "rendezvous-5", "serengeti-restricted-named"} {
		for _, backend := range domaintest.Backends() {
			e := named(name)
			s := &e.Settings
			s.Backend, s.Workers, s.Population, s.Generations, s.Sample, s.MaxDepth = backend, 1, population, warm+measured, 2, 4
			var allocations [1 + warm + measured]uint64
			var memory runtime.MemStats
			_, err := engine.Run(t.Context(), e, engine.Observe(func(p engine.Progress) {
				runtime.ReadMemStats(&memory)
				allocations[p.Generations] = memory.Mallocs
			}))
			domaintest.Must(t, err)
			if each := float64(allocations[warm+measured]-allocations[warm]) / (measured * population); each > 0.1 {
				t.Errorf("%s on the %s allocates %.2f times for each individual", name, backend, each)
			}
		}
	}
}

// With -race this also shows that runs share nothing that they change.
func TestRunsShareAProcess(t *testing.T) {
	e := named("serengeti-free-deictic")
	e.Settings.Generations, e.Settings.Workers = 4, 3
	var digests [3]string
	run := func(i int) {
		if result, err := engine.Run(t.Context(), e); err != nil {
			t.Error(err)
		} else {
			digests[i] = result.Digest
		}
	}
	var running sync.WaitGroup
	running.Go(func() { run(0) })
	running.Go(func() { run(1) })
	running.Wait()
	if run(2); digests[0] != digests[2] || digests[1] != digests[2] {
		t.Errorf("two runs at once and one alone give %q", digests)
	}
}

func TestADomainsPanicIsAnError(t *testing.T) {
	type episodes = engine.Episodes[rendezvous.Case, rendezvous.World]
	for name, spoil := range map[string]func(*episodes){
		"Draw":  func(p *episodes) { p.Draw = func([]rendezvous.Case, *random.Stream) { panic("spoilt") } },
		"Start": func(p *episodes) { p.Start = func(*rendezvous.World, *rendezvous.Case) { panic("spoilt") } },
		"Score": func(p *episodes) {
			p.Score = func(*rendezvous.World, *rendezvous.Case) engine.Score { panic("spoilt") }
		},
	} {
		for _, backend := range domaintest.Backends() {
			e := named("rendezvous-5")
			spoil(e.Problem.(*episodes))
			e.Settings.Backend, e.Settings.Workers = backend, 3
			if _, err := engine.Run(t.Context(), e); err == nil || !strings.Contains(err.Error(), "the domain panicked: spoilt") {
				t.Errorf("a panic in %s on the %s gives the error %v", name, backend, err)
			}
		}
	}
}
