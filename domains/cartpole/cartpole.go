// Package cartpole balances a pole on a cart, which a program pushes left or right.
// It computes in float64, and gives the same bits on every back end and CPU.
package cartpole

//go:generate go run github.com/pounce-gp/pounce/cmd/pounce-gen

import (
	"math"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/codegen/lanemath"
	"github.com/pounce-gp/pounce/engine"
)

const (
	gravity, force, tick = 9.8, 10, 0.02 // SI units, like the rest
	poleMass, totalMass  = 0.1, 1.1
	halfPole, halfTrack  = 0.5, 2.4
	mostAngle, mostSteps = 0.2094, 500 // 12 degrees, and 10 seconds
)

// A Cart has a position and a velocity, and so has the angle of its pole.
type Cart struct{ X, V, Angle, Spin float64 }

// A World is one attempt. Steps counts those that the cart has survived.
type World struct {
	Cart  Cart
	Steps int32
}

// Step pushes to the right if the program's value is positive, and otherwise to the left.
//
//pounce:step
func (w *World) Step(decide func(agent int, c *Cart) float64) (done bool) {
	c, push := &w.Cart, float64(-force)
	if decide(0, c) > 0 {
		push = force
	}
	// Unlike those of math, these are the same on every CPU.
	sin, cos := float64(lanemath.Sin(float32(c.Angle))), float64(lanemath.Cos(float32(c.Angle)))
	thrust := (push + mul(mul(mul(poleMass*halfPole, c.Spin), c.Spin), sin)) / totalMass
	swing := (mul(gravity, sin) - mul(cos, thrust)) / mul(halfPole, 4.0/3-mul(mul(poleMass/totalMass, cos), cos))
	c.X, c.V = c.X+mul(tick, c.V), c.V+mul(tick, thrust-mul(mul(poleMass*halfPole/totalMass, swing), cos))
	c.Angle, c.Spin = c.Angle+mul(tick, c.Spin), c.Spin+mul(tick, swing)
	if math.Abs(c.X) > halfTrack || math.Abs(c.Angle) > mostAngle {
		return true
	}
	w.Steps++
	return w.Steps == mostSteps
}

//pounce:primitive x
func position(c *Cart) float64 { return c.X }

//pounce:primitive v
func velocity(c *Cart) float64 { return c.V }

//pounce:primitive angle
func angle(c *Cart) float64 { return c.Angle }

//pounce:primitive spin
func spin(c *Cart) float64 { return c.Spin }

//pounce:primitive +
func add(a, b float64) float64 { return a + b }

//pounce:primitive -
func sub(a, b float64) float64 { return a - b }

//pounce:primitive *
func mul(a, b float64) float64 { return float64(a * b) } // rounded, so that no CPU fuses it with a sum

//pounce:constant
func number(r *random.Stream) float64 { return float64(r.Below(41)-20) / 10 }

// Experiments returns the experiment, in which every program meets the same 64 starts.
func Experiments() []*engine.Experiment {
	s := engine.Defaults()
	s.Generations, s.Training, s.Sample, s.Parsimony = 20, 64, 0, true
	return []*engine.Experiment{{
		Name: "cart-pole", About: "A cart keeps a pole upright for 10 seconds", Settings: s,
		Measures: engine.Measures{Fitness: "steps", Hits: "balanced"},
		Problem: &engine.Episodes[Cart, World]{
			Draw:  draw,
			Paint: paint,
			Start: func(w *World, c *Cart) { *w = World{Cart: *c} },
			Score: func(w *World, _ *Cart) engine.Score {
				return engine.Score{Fitness: float64(w.Steps), Hits: int(w.Steps / mostSteps)}
			},
		},
	}}
}

func draw(cases []Cart, r *random.Stream) {
	upTo := func(most float64) float64 { return float64(r.Below(2001)-1000) / 1000 * most }
	for i := range cases {
		cases[i] = Cart{X: upTo(1), V: upTo(0.5), Angle: upTo(0.1), Spin: upTo(0.5)}
	}
}
