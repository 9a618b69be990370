// Package rendezvous is the communication problem of Qureshi's thesis, chapter
// 5: two vehicles that cannot see each other must meet, by sending messages.
//
// Its scores agree with the C baseline's exactly, case by case.
package rendezvous

//go:generate go run github.com/pounce-gp/pounce/cmd/pounce-gen

// A Direction is a move of one step.
type Direction uint32

// The moves. North is y + 1 and East is x + 1.
//
//pounce:terminals
const (
	North Direction = iota
	NorthEast
	East
	SouthEast
	South
	SouthWest
	West
	NorthWest
)

var (
	eastward  = [...]int32{0, 1, 1, 1, 0, -1, -1, -1}
	northward = [...]int32{1, 1, 0, -1, -1, -1, 0, 1}
)

// A Vehicle is what one agent can sense and change. It keeps the last message
// that it sent on each channel, and the last that it received.
type Vehicle struct{ X, Y, InA, InB, OutA, OutB int32 }

// A World is one attempt to meet.
type World struct {
	Vehicles [2]Vehicle
	Energy   int32 // the moves that the two have left between them
}

func (w *World) met() bool {
	a, b := &w.Vehicles[0], &w.Vehicles[1]
	return a.X == b.X && a.Y == b.Y
}

// Step lets each vehicle move in turn.
//
//pounce:step
func (w *World) Step(steer func(agent int, v *Vehicle) Direction) (done bool) {
	for i := range w.Vehicles {
		if w.met() {
			return true
		}
		me, other := &w.Vehicles[i], &w.Vehicles[1-i]
		me.InA, me.InB = other.OutA, other.OutB
		d := steer(i, me)
		me.X += eastward[d]
		me.Y += northward[d]
		w.Energy--
	}
	return w.Energy == 0 || w.met()
}
