// Package scored has a fitness method in place of a step.
package scored

import "math"

type Input struct{ X float64 }

type Curve struct{ Points []float64 }

//pounce:fitness
func (c *Curve) Error(f func(agent int, in *Input) float64) (sum float64) {
	for _, x := range c.Points {
		sum += math.Abs(f(0, &Input{x}) - math.Cbrt(x))
	}
	return sum
}

//pounce:primitive
func X(in *Input) float64 { return in.X }

//pounce:primitive /
func Divide(a, b float64) float64 { return a / b }

//pounce:primitive
func OrElse(first, second func() float64) (x float64) {
	if x = first(); math.IsNaN(x) || x < 0 {
		x = second()
	}
	return
}
