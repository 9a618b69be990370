// Package borrowed takes most of its primitives from the library, and the rest are generic.
package borrowed

import (
	"math"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/codegen/library"
	"github.com/pounce-gp/pounce/domains/fixtures/hash"
	"github.com/pounce-gp/pounce/engine"
)

//pounce:library arithmetic constants for int32 float64 Angle
//pounce:library comparison logic conditional memory

type (
	Angle float32
	Move  int32
)

type Agent struct {
	Heading Angle
	Load    float64
	Count   int32
	Notes   library.Memory[int32]
	library.Memory[float64]
}

type World struct {
	Agent Agent
	Moves [4]Move
	Turn  int32
}

//pounce:step
func (w *World) Step(run func(int, *Agent) Move) bool {
	w.Moves[w.Turn] = run(0, &w.Agent)
	w.Turn++
	return w.Turn == 4
}

//pounce:terminals
const (
	Left Move = iota
	// This comment sets the two constants further apart than an instance of a generic primitive is
	// long. So the offset of some instance in its own file falls between them, and it must not
	// be taken to stand there when the declarations are put in order for a plugin.
	Right
)

//pounce:primitive
func Heading(a *Agent) Angle { return a.Heading }

//pounce:primitive
func Load(a *Agent) float64 { return a.Load }

//pounce:primitive
func Count(a *Agent) int32 { return a.Count }

//pounce:primitive convert
func Convert[From, To Angle | float64](x From) To { return To(x) }

//pounce:primitive keep
func Keep[T Angle | float64](a *Agent, x func() T) T {
	kept := T(math.Abs(a.Load))
	now := x()
	a.Load = float64(now)
	return kept
}

func Experiments() []*engine.Experiment {
	draw := func(cases []Agent, r *random.Stream) {
		for k := range cases {
			cases[k] = Agent{Heading: Angle(r.Float64()*6 - 3), Load: r.Float64() * 40, Count: int32(r.Below(40) - 20)}
		}
	}
	settings := engine.Defaults()
	settings.InitDepth = 6
	return []*engine.Experiment{{
		Name: "borrowed", Settings: settings,
		Problem: &engine.Episodes[Agent, World]{Draw: draw, Start: func(w *World, a *Agent) { *w = World{Agent: *a} }, Score: hash.Score[Agent, World]},
	}}
}
