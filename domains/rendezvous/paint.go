package rendezvous

import (
	"fmt"

	"github.com/pounce-gp/pounce/engine/scene"
)

func paint(s *scene.Scene, w *World, c *Case) {
	energy, _ := c.energy()
	for i, v := range w.Vehicles {
		s.Agent(i, float64(v.X), float64(v.Y), 0.5, scene.Colour(i))
		if hasMoved := energy-w.Energy > int32(i); hasMoved {
			s.Message(i, 1-i, "A %d, B %d", v.OutA, v.OutB)
		}
	}
	a, b := &w.Vehicles[0], &w.Vehicles[1]
	s.Caption = fmt.Sprintf("At (%d, %d) and (%d, %d), with energy %d", a.X, a.Y, b.X, b.Y, w.Energy)
}
