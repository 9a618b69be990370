// Package pursuit is the pursuit problem of Qureshi's thesis, chapter 4: four
// predators must surround a prey on a 30 x 30 torus.
//
// Its scores agree with the C baseline's exactly, case by case.
package pursuit

//go:generate go run github.com/pounce-gp/pounce/cmd/pounce-gen

const (
	side      = 30
	predators = 4
	prey      = predators // its place among the agents
	cycles    = 50
)

// A Direction is a move.
type Direction uint32

// The moves. North is y + 1 and East is x + 1.
//
//pounce:terminals
const (
	North Direction = iota
	East
	South
	West
	Here
)

// A Cell is a place on the board.
type Cell struct{ X, Y uint32 }

// moves go backwards by going nearly all the way round, so that nothing is negative.
var moves = [...]Cell{North: {0, 1}, East: {1, 0}, South: {0, side - 1}, West: {side - 1, 0}, Here: {0, 0}}

// wrap brings a coordinate below twice the side back onto the board.
// If it is there already, the subtraction wraps to something huge.
func wrap(c uint32) uint32 { return min(c, c-side) }

// ahead returns how far a lies past b, going round the board.
func ahead(a, b uint32) uint32 { return min(a-b, a-b+side) }

func (c Cell) step(d Direction) Cell { return Cell{wrap(c.X + moves[d].X), wrap(c.Y + moves[d].Y)} }

// key gives each cell a number, which is quicker to compare.
func (c Cell) key() uint32 { return c.Y<<5 | c.X }

func cellOf(key uint32) Cell { return Cell{key & 31, key >> 5} }

func (c Cell) distance(to Cell) uint32 {
	dx, dy := ahead(c.X, to.X), ahead(c.Y, to.Y)
	return min(dx, side-dx) + min(dy, side-dy)
}

// A World is one hunt.
type World struct {
	At   [predators + 1]uint32 // the key of each agent's cell
	Walk [cycles]Direction     // the move that the prey attempts in each cycle

	Cycle    uint32
	Reward   int32  // for closeness, summed over the cycles
	Adjacent int32  // how many predators are beside the prey
	LastFree uint32 // the last cycle that ended without a capture
}

// Step plays one cycle.
//
//pounce:step
func (w *World) Step(move func(agent int, v *View) Direction) (done bool) {
	view := View{Occupied: w.At, Prey: cellOf(w.At[prey])}
	var to [predators + 1]uint32
	for i := range predators {
		view.Me = Agent{ID(i), cellOf(w.At[i])}
		to[i] = view.Me.At.step(move(i, &view)).key()
	}
	to[prey] = view.Prey.step(w.Walk[w.Cycle]).key()
	cancelCollisions(&w.At, &to)
	w.At = to

	w.Cycle++
	w.Adjacent = 0
	for i := range predators {
		distance := int32(cellOf(to[i]).distance(cellOf(to[prey])))
		w.Reward += side / distance
		w.Adjacent += count(distance == 1)
	}
	if w.Adjacent < predators {
		w.LastFree = w.Cycle
	}
	return w.Cycle == cycles
}

func count(holds bool) int32 {
	if holds {
		return 1
	}
	return 0
}

// cancelCollisions keeps in place any two agents that would swap or enter one
// cell, and then those that would walk into them.
func cancelCollisions(at, to *[predators + 1]uint32) {
	var stopped [predators + 1]bool
	for i := range at {
		for j := range i {
			if to[i] == to[j] || to[i] == at[j] && to[j] == at[i] {
				stopped[i], stopped[j] = true, true
			}
		}
	}
	for again := true; again; {
		for i := range at {
			if stopped[i] {
				to[i] = at[i]
			}
		}
		again = false
		for i := range at {
			for j := range i {
				if to[i] == to[j] {
					stopped[i], stopped[j], again = true, true, true
				}
			}
		}
	}
}
