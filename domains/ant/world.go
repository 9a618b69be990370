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

// A pose is a place, counted from the top left, and the way to the cell ahead.
type pose struct{ x, y, dx, dy int }

// origin faces east.
var origin = pose{dx: 1}

func (p *pose) turnLeft()  { p.dx, p.dy = p.dy, -p.dx }
func (p *pose) turnRight() { p.dx, p.dy = -p.dy, p.dx }

func (p *pose) ahead() (x, y int) { return (p.x + p.dx) & (side - 1), (p.y + p.dy) & (side - 1) }

// An Ant knows where the food is, but its programs see only the cell ahead.
type Ant struct {
	pose
	food         []bool // row by row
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
