// Package serengeti is the world of Luke and Spector (1996): a pride of lions
// hunts a faster gazelle on a 15 x 15 torus.
//
// It computes in float32 with a random stream of its own, so its grades agree
// with the C baseline's on average and not case by case.
package serengeti

import "github.com/pounce-gp/pounce/codegen/lanemath"

//go:generate go run github.com/pounce-gp/pounce/cmd/pounce-gen

const (
	pride = 4
	turns = 15
	bound = 3 // the gazelle's step; a lion's is 1
	reach = 1
)

// A World is one hunt.
type World struct {
	Lions    int  // how many hunt, up to pride
	LateKill bool // a kill is checked after the gazelle moves, and not after the lions

	Gazelle Vector
	// Ways is from each lion to the gazelle, which says where the lions are.
	Ways, Last [pride]Vector
	Rand       lanemath.Rand
	Turn       int32
	Gap        float32 // the square of the distance from the gazelle to the nearest lion
}

// Step plays one turn.
//
//pounce:step
func (w *World) Step(hunt func(lion int, v *View) Vector) (done bool) {
	w.Turn++
	var away Vector
	for i := range pride {
		if i < w.Lions {
			away = away.plus(Invert(w.Ways[i]))
		}
	}
	leap := away.heading(w.Rand.Fork()).times(bound)
	w.Gazelle = w.Gazelle.plus(leap)
	var view View
	for i := range pride {
		view.Ways[i] = w.Ways[i].plus(leap).shortest()
		w.Ways[i] = view.Ways[i]
	}
	if w.LateKill && w.caught() {
		return true
	}
	for i := range pride {
		if i < w.Lions {
			view.Number, view.Way, view.Last, view.Rand = uint32(i), w.Ways[i], w.Last[i], w.Rand.Fork()
			wish := hunt(i, &view)
			w.Last[i] = wish.heading(view.Rand)
			w.Ways[i] = w.Last[i].to(w.Ways[i])
			view.Ways[i] = w.Ways[i] // a later lion sees the earlier ones where they have moved to
		}
	}
	return w.caught() && !w.LateKill || w.Turn == turns
}

// caught measures the gap, and reports whether the gazelle is within a lion's reach.
func (w *World) caught() bool {
	w.Gap = w.Ways[0].square()
	for i := 1; i < pride; i++ {
		if square := w.Ways[i].square(); i < w.Lions && square < w.Gap {
			w.Gap = square
		}
	}
	return w.Gap <= reach*reach
}
