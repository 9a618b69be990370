package fit

import (
	"context"
	"runtime"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/codegen/block"
	"github.com/pounce-gp/pounce/domains/regression/fit/internal/draft"
	"github.com/pounce-gp/pounce/domains/regression/fit/internal/tune"
	"github.com/pounce-gp/pounce/domains/regression/fit/internal/vary"
	"github.com/pounce-gp/pounce/engine"
)

// A child starts near its parent's best constants, and most need two iterations.
var newbornBudget = tune.Budget{Iterations: 5, Failures: 2, Gain: 0.003}

// An improver tunes the constants of newborn programs, and refuses those with a pole.
type improver struct {
	*Search
	pad   *draft.Pad
	tuner *tune.Tuner
}

func (s *Search) newTuner(m *block.Machine[float32], g *bytecode.Grammar) (*draft.Pad, *tune.Tuner, error) {
	calculator, err := tune.NewSingles(m, g, s.tuning)
	pad := new(draft.Pad)
	tuner := tune.New(pad, calculator)
	tuner.Box = s.guarded(s.scaledBox)
	return pad, tuner, err
}

func (s *Search) newImprover(m *block.Machine[float32], g *bytecode.Grammar) (engine.Improver, error) {
	pad, tuner, err := s.newTuner(m, g)
	return &improver{s, pad, tuner}, err
}

// Improve implements [engine.Improver].
func (i *improver) Improve(ctx context.Context, program bytecode.Program, _ engine.Cases, _ *random.Stream) (bool, error) {
	i.pad.Wipe()
	root := i.codec.Read(i.pad, program[0])
	if !i.tuner.Safe(root) {
		return false, nil
	}
	if i.options.Tune {
		i.tuner.Tune(root, newbornBudget)
		i.codec.Append(program[0][:0], i.pad, root)
	}
	return true, ctx.Err()
}

func (s *Search) newVariator(g *bytecode.Grammar, breeder *bytecode.Breeder) engine.Variator {
	m, settings := block.NewMachine(s.kernels), &s.Experiment.Settings
	if settings.Backend != engine.VM {
		_ = m.UseJIT() // the run's evaluators report why not
	}
	pad, tuner, err := s.newTuner(m, g)
	if err != nil {
		panic(err) // the kernels' generated code is missing
	}
	space := vary.Space{Functions: s.options.Functions, MaxSize: min(settings.MaxTree, settings.MaxTotal), MaxDepth: settings.MaxDepth, Box: s.scaledBox}
	v := vary.New(space, pad, tuner, s.codec, breeder)
	// The engine does not close variators.
	runtime.AddCleanup(v, func(m *block.Machine[float32]) { _ = m.Close() }, m)
	return v
}
