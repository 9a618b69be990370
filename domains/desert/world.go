// Package desert is Koza's painted desert, as section 3.3.2 of Qureshi's thesis
// describes it. Ten ants share one program and sense only their own cell. In 300
// rounds they must sort thirty grains on a 10 x 10 torus into a column for each colour.
//
// The thesis gives neither the primitives nor the fitness, so those are our own.
// No program can make or lose a grain.
package desert

//go:generate go run github.com/pounce-gp/pounce/cmd/pounce-gen

import "github.com/pounce-gp/pounce/codegen/lanemath"

const (
	side    = 10
	ants    = 10
	colours = 3
	rounds  = 300
)

// An Ant senses its place, the grain that it carries and the grain under it.
// A colour is the column that it belongs in, from 1 to 3, and 0 is no grain.
type Ant struct{ X, Y, Carrying, Under int32 }

// Sand has a word for each column, with two bits for each cell. The jit pays for
// every element of an array that it indexes, so ten are quicker than a hundred.
type Sand [side]int32

// At returns the colour in a cell.
func (s *Sand) At(x, y int32) int32 { return s[x] >> (2 * y) & 3 }

// Set changes the colour in a cell.
func (s *Sand) Set(x, y, colour int32) { s[x] = s[x]&^(3<<(2*y)) | colour<<(2*y) }

// A World is one desert. A cell holds one grain at most, and any number of ants.
type World struct {
	Sand  Sand
	Ants  [ants]Ant
	Rand  lanemath.Rand
	Round int32
	// Placed counts the grains that lie in their own column.
	Placed int32
}

// An Action is what an ant does with its turn. One that is impossible does nothing.
type Action int32

// The actions. Wander steps in a random direction.
//
//pounce:terminals
const (
	North Action = iota
	East
	South
	West
	Wander
	PickUp
	Drop
)

// Step gives each ant a turn. It ends the episode when time is up or the sand is sorted.
//
//pounce:step
func (w *World) Step(decide func(agent int, a *Ant) Action) (done bool) {
	for i := range ants {
		a := &w.Ants[i]
		a.Under = w.Sand.At(a.X, a.Y)
		w.perform(a, decide(i, a))
	}
	w.Round++
	return w.Round == rounds || w.Placed == colours*side
}

func (w *World) perform(a *Ant, action Action) {
	if action == Wander {
		action = Action(w.Rand.Below(4))
	}
	switch {
	case action == North:
		a.Y = next(a.Y, 1)
	case action == East:
		a.X = next(a.X, 1)
	case action == South:
		a.Y = next(a.Y, side-1)
	case action == West:
		a.X = next(a.X, side-1)
	case action == PickUp && a.Carrying == 0, action == Drop && a.Under == 0:
		w.Placed += isHome(a.Carrying, a.X) - isHome(a.Under, a.X)
		w.Sand.Set(a.X, a.Y, a.Carrying)
		a.Carrying = a.Under
	}
}

// next moves forward around the torus, without the cost of a division.
func next(place, by int32) int32 {
	if place += by; place >= side {
		return place - side
	}
	return place
}

func isHome(colour, column int32) int32 {
	if colour != 0 && colour == column {
		return 1
	}
	return 0
}
