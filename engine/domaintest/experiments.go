package domaintest

import (
	"errors"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/engine"
)

// The size of the check of an experiment. Ten cases fill one group of lanes and start another.
const samplePrograms, sampleCases = 16, 10

// CheckExperiments holds the VM and the jit to the reference, on random programs
// of each experiment that has its world. Unless the tests are short, it does so
// for a plugin of the first too. It is what the test that pounce gen writes calls.
func (ref Reference[W, A, R]) CheckExperiments(t *testing.T, experiments []*engine.Experiment) {
	wantsPlugin := !testing.Short()
	for _, e := range experiments {
		if _, ours := e.Problem.(replayer[W]); !ours {
			continue
		}
		t.Run(e.Name, func(t *testing.T) {
			programs, cases := RandomPrograms(t, e, samplePrograms, e.Settings.InitDepth), someCases(e)
			ref.Backends = servingBackends(t, e, programs[:1], cases)
			if tally := ref.Check(t, e, programs, cases); tally.Panicked > 0 {
				t.Errorf("%d episodes panic, which would end a run; the last with: %s", tally.Panicked, tally.Cause)
			}
			if wantsPlugin && mayUsePlugins(e) {
				wantsPlugin = false
				t.Run("plugin", func(t *testing.T) { CheckPlugin(t, *e, programs, cases) })
			}
		})
	}
}

func someCases(e *engine.Experiment) engine.Cases {
	if e.TrainingCases == nil {
		return e.DrawCases(sampleCases, 1)
	}
	positions := make([]int, min(sampleCases, e.TrainingCases.Len()))
	for i := range positions {
		positions[i] = i
	}
	return e.TrainingCases.Subset(positions)
}

func servingBackends(t *testing.T, e *engine.Experiment, programs []bytecode.Program, cases engine.Cases) []engine.Backend {
	if _, err := Evaluate(t, *e, engine.JIT, programs, cases); errors.Is(err, engine.ErrNoJIT) {
		t.Log(err)
		return []engine.Backend{engine.VM}
	}
	return []engine.Backend{engine.VM, engine.JIT}
}
