package evasion

import (
	"fmt"

	"github.com/pounce-gp/pounce/engine/scene"
)

func paint(s *scene.Scene, w *World, _ *Case) {
	s.Board = scene.Cells(side, side)
	for i, at := range w.At {
		colour := scene.Colour(i)
		if i == prey {
			colour = scene.Red
		}
		s.Agent(i, float64(at.X+side/2), float64(at.Y+side/2), 0.5, colour)
	}
	s.Caption = fmt.Sprintf("The nearest hunter is %d steps from the prey (2)", w.nearestHunter().length())
}
