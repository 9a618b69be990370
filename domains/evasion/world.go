// Package evasion is a chase on a small torus in which the prey has a program too.
// It shows competitive co-evolution and, when the hunters see only now and then, indexed memory.
// It is lifted, and takes most of its primitives from the library.
package evasion

import "github.com/pounce-gp/pounce/codegen/library"

//go:generate go run github.com/pounce-gp/pounce/cmd/pounce-gen

//pounce:library arithmetic constants for int32
//pounce:library comparison conditional memory

const (
	side    = 16
	cycles  = 24
	hunters = 2
	prey    = hunters // its place among the animals
	// The prey rests in one cycle of every period, and that is when hunters in the dark can see it.
	period = 4
)

// A Move is one step.
type Move uint32

// The moves. North is y + 1 and East is x + 1.
//
//pounce:terminals
const (
	North Move = iota
	East
	South
	West
	Here
)

// A Vector is a place, or the shortest way from one to another.
type Vector struct{ X, Y int32 }

var steps = [...]Vector{North: {0, 1}, East: {1, 0}, South: {0, -1}, West: {-1, 0}, Here: {0, 0}}

func (v Vector) to(other Vector) Vector {
	return Vector{(other.X-v.X+side/2)&(side-1) - side/2, (other.Y-v.Y+side/2)&(side-1) - side/2}
}

func (v Vector) length() int32 { return max(v.X, -v.X) + max(v.Y, -v.Y) }

// An Animal senses its nearest opponent, and remembers what it likes.
type Animal struct {
	Opponent Vector
	Memory   library.Memory[int32]
}

//pounce:primitive x
func opponentX(a *Animal) int32 { return a.Opponent.X }

//pounce:primitive y
func opponentY(a *Animal) int32 { return a.Opponent.Y }

// A Case is where the animals start, the prey last.
type Case [hunters + 1]Vector

// A World is one chase.
type World struct {
	At      Case
	Animals [hunters + 1]Animal
	Dark    bool

	Cycle int32
	Gap   int32 // from the prey to the nearest hunter
	Gaps  int32 // summed over the cycles
}

// Step lets the prey move, and then each hunter. A hunter that reaches it ends the chase.
//
//pounce:step
func (w *World) Step(decide func(agent int, a *Animal) Move) (done bool) {
	resting := w.Cycle&(period-1) == 0
	w.Animals[prey].Opponent = w.nearestHunter()
	if flight := decide(prey, &w.Animals[prey]); !resting {
		w.move(prey, flight)
	}
	for i := range hunters {
		if w.Animals[i].Opponent = w.At[i].to(w.At[prey]); w.Dark && !resting {
			w.Animals[i].Opponent = Vector{}
		}
		w.move(i, decide(i, &w.Animals[i]))
	}
	w.Gap = w.nearestHunter().length()
	w.Gaps += w.Gap
	w.Cycle++
	return w.Gap == 0 || w.Cycle == cycles
}

func (w *World) move(animal int, m Move) {
	w.At[animal].X += steps[m].X
	w.At[animal].Y += steps[m].Y
}

func (w *World) nearestHunter() Vector {
	first, second := w.At[prey].to(w.At[0]), w.At[prey].to(w.At[1])
	if second.length() < first.length() {
		return second
	}
	return first
}
