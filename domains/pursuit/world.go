// Package pursuit is the pursuit problem of Qureshi's thesis, chapter 4: four
// predators must surround a prey on a 30 x 30 torus.
//
// A torus looks the same from every cell, so the world is kept with the prey at
// its centre. Its scores agree with the C baseline's exactly, case by case.
package pursuit

//go:generate go run github.com/pounce-gp/pounce/cmd/pounce-gen

const (
	predators = 4
	prey      = predators // its place among the agents
	agents    = predators + 1
	cycles    = 50
)

// A World is one hunt.
type World struct {
	At   [predators]Key
	Walk [cycles]Direction // the move that the prey attempts in each cycle

	Cycle    uint32
	Reward   int32  // for closeness, summed over the cycles
	Adjacent int32  // how many predators are beside the prey
	LastFree uint32 // the last cycle that ended without a capture
	Drift    Key    // the sum of the prey's cells before each recentring, for replays
}

// Step plays one cycle.
//
//pounce:step
func (w *World) Step(move func(agent int, v *View) Direction) (done bool) {
	var view View
	var to [agents]Key
	for i := range predators {
		view.Occupied[i] = w.At[i]
	}
	view.Occupied[prey] = centre().key()
	for i := range predators {
		view.Me = Agent{ID(i), w.At[i].cell()}
		to[i] = w.At[i].plus(keyOfMove[move(i, &view)])
	}
	to[prey] = centre().key().plus(keyOfMove[w.Walk[w.Cycle]])
	cancelCollisions(&view.Occupied, &to)

	w.Cycle++
	w.Adjacent = 0
	w.Drift += to[prey]
	shift := to[prey].toCentre()
	for i := range predators {
		w.At[i] = to[i].plus(shift)
		distance := w.At[i].cell().distanceToCentre()
		if w.Reward += side / distance; distance == 1 {
			w.Adjacent++
		}
	}
	if w.Adjacent < predators {
		w.LastFree = w.Cycle
	}
	return w.Cycle == cycles
}

// cancelCollisions keeps in place any two agents that would swap or enter one
// cell, and then those that would walk into them.
func cancelCollisions(at, to *[agents]Key) {
	cancelOnce(at, to)
	// Most cycles need no more, and then the vector code skips the loop.
	if !overlap(to) {
		return
	}
	for {
		if cancelOnce(at, to); !overlap(to) {
			return
		}
	}
}

func cancelOnce(at, to *[agents]Key) {
	var stopped [agents]bool
	for i := range agents {
		for j := range i {
			if collide := to[i] == to[j] || to[i] == at[j] && to[j] == at[i]; collide {
				stopped[i], stopped[j] = true, true
			}
		}
	}
	for i := range agents {
		if stopped[i] {
			to[i] = at[i]
		}
	}
}

func overlap(cells *[agents]Key) bool {
	a, b, c, d, e := cells[0], cells[1], cells[2], cells[3], cells[4]
	return a == b || a == c || a == d || a == e || b == c || b == d || b == e || c == d || c == e || d == e
}
