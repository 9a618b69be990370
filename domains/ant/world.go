// Package ant is Koza's artificial ant, which must eat the 89 pellets of the
// Santa Fe trail on a 32 x 32 torus within 600 steps.
//
// Its grid is a slice, so it is not lifted: it runs on the VM and in plugins.
package ant

//go:generate go run github.com/pounce-gp/pounce/cmd/pounce-gen

const (
	side     = 32
	pellets  = 89
	maxSteps = 600
)

// A cell is a place on the grid, counted row by row from the top left.
type cell uint16

// A heading counts right turns from east.
type heading uint8

var ways = [4]struct{ right, down cell }{{1, 0}, {0, side}, {side - 1, 0}, {0, side * (side - 1)}}

func (c cell) next(h heading) cell {
	way := ways[h%4]
	return (c+way.right)%side + (c-c%side+way.down)%(side*side)
}

// An Ant knows where the food is, but its programs see only the cell ahead.
type Ant struct {
	food         []bool
	at           cell
	heading      heading
	steps, eaten int
}

// A World is one walk.
type World struct{ ant Ant }

// Step runs the program once through. It ends the walk when time or food has run out.
//
//pounce:step
func (w *World) Step(act func(agent int, a *Ant) Action) (done bool) {
	act(0, &w.ant)
	return w.ant.steps >= maxSteps || w.ant.eaten == pellets
}
