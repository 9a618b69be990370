// Package awkward is Go that is hard to copy: its names are those that the
// emitter uses, and its lazy arguments stand in every kind of place.
package awkward

import (
	"fmt"
	. "math"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/domains/fixtures/awkward/units"
)

type Walker struct {
	units.Odometer
	Log   map[int]float64
	Calls int
}

type World struct{ Walker Walker }

// Bias is changed by a test after the package has started.
var Bias = 0.25

var agent, value1 = 3, 0.5

func Decide(w *Walker) int { w.Calls++; return w.Calls }

//pounce:fitness
func (w *World) Walk(run func(int, *Walker) float64) (sum float64) {
	again := run
	for i := range agent {
		sum += again(i%2, &w.Walker) * value1
	}
	return sum + w.Walker.Log[1] + float64(w.Walker.Odometer.Total) + float64(w.Walker.Calls)
}

//pounce:constant
func Number(r *random.Stream) float64 {
	return []float64{Copysign(0, -1), 0, 1e-310, 0.1, -3}[r.Below(5)]
}

//pounce:terminals
const Zero = 0

//pounce:primitive
func Count(w *Walker) int { return Decide(w) }

//pounce:primitive
func Stride(w *Walker) float64 {
	w.Advance(Decide(w))
	return Bias + float64(len(fmt.Sprint(w.Total)))
}

//pounce:primitive
func Times(w *Walker, a, b float64) float64 {
	pair := [2]float64{a, b}
	pair[Decide(w)%2] *= b + 1
	w.Log[Decide(w)%2] *= 0.5
	a *= 1.5
	return units.Scale(a, pair[0]) + pair[1]*Copysign(1, b)
}

//pounce:primitive
func Hide(Stride float64, arg0, Times func() float64) float64 {
	if float64, agent := Stride, 1; float64 > 0 && agent > 0 {
		return arg0()
	}
	switch done1 := any(Stride).(type) {
	case float64:
		return done1 + Times()
	}
	panic("unreachable")
}

//pounce:primitive
func Loop(w *Walker, body func() float64, test func() int) float64 {
	for body(); test() > 100; body() {
		break
	}
	for range 2 {
		if w.Calls%3 == 0 {
			continue
		}
		body()
	}
	return func() float64 { return body() }()
}

//pounce:primitive
func Share(a, b func() int) int {
	if Count := a(); Count > 1000 {
		return Count / b()
	}
	return b()
}

//pounce:primitive
func Unread(a float64, _ int, never func() float64) float64 {
	a = 1
	return 2
}

//pounce:primitive
func Guard(risky func() float64) (result float64) {
	defer func() { result++ }()
	return risky()
}
