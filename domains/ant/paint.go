package ant

import (
	"fmt"

	"github.com/pounce-gp/pounce/engine/scene"
)

// paint turns the rows over, since they are counted from the top.
func paint(s *scene.Scene, w *World, trail *Trail) {
	s.Board = scene.Cells(side, side)
	a := &w.ant
	for _, at := range trail {
		x, y := float64(at%side), float64(side-1-at/side)
		if s.Area(x, y, 1, 1, scene.Green); a.food[at] {
			s.Disc(x, y, 0.3, scene.Green)
		}
	}
	x, y := float64(a.x), float64(side-1-a.y)
	s.Line(x, y, x+float64(a.dx), y-float64(a.dy), scene.Orange)
	s.Agent(0, x, y, 0.5, scene.Orange)
	s.Caption = fmt.Sprintf("%d of %d pellets in %d moves and turns", a.eaten, pellets, min(a.steps, maxSteps))
}
