package scored

import (
	"testing"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

func TestMatchesGo(t *testing.T) {
	draw := func(cases []float64, r *random.Stream) {
		for k := range cases {
			cases[k] = float64(r.Below(9) - 4)
		}
	}
	start := func(c *Curve, x *float64) { c.Points = append(c.Points[:0], *x, *x+0.5) }
	e := &engine.Experiment{Problem: &engine.Episodes[float64, Curve]{Draw: draw, Start: start}, Settings: engine.Defaults()}
	reference := domaintest.Reference[Curve, Input, float64]{
		Fitness: (*Curve).Error, Primitives: domaintest.Primitives{"X": X, "/": Divide, "OrElse": OrElse},
		Backends: []engine.Backend{engine.VM, engine.Auto},
	}
	if tally := reference.Check(t, e, domaintest.RandomPrograms(t, e, 50, 4), e.DrawCases(9, 1)); tally.Panicked > 0 {
		t.Errorf("%d episodes panic", tally.Panicked)
	}
}
