// Package wide divides integers that lanes cannot. Programs that differ only in
// the cases that are handed to the VM then come to the same lane code.
package wide

import (
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine"
)

type World struct{ Held, Result int64 }

//pounce:step
func (w *World) Step(run func(int, *World) int64) bool {
	result := run(0, w)
	w.Result = result
	return true
}

//pounce:library arithmetic constants comparison conditional for int64

//pounce:primitive
func Held(w *World) int64 { return w.Held }

//pounce:primitive
func Hold(w *World, n int64) int64 { w.Held = n; return 0 }

func Experiments() []*engine.Experiment {
	return []*engine.Experiment{{Name: "wide", Settings: engine.Defaults(), Problem: &engine.Episodes[int64, World]{
		Draw: func(cases []int64, r *random.Stream) {
			for k := range cases {
				cases[k] = int64(r.Below(100))
			}
		},
		Start: func(w *World, held *int64) { *w = World{Held: *held} },
		Score: func(w *World, _ *int64) engine.Score { return engine.Score{Fitness: float64(w.Result)} },
	}}}
}
