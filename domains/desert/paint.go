package desert

import (
	"fmt"

	"github.com/pounce-gp/pounce/engine/scene"
)

// paint gives each ant the colour of the grain that it carries.
func paint(s *scene.Scene, w, _ *World) {
	s.Board = scene.Cells(side, side)
	tints := [1 + colours]scene.Colour{scene.Grey, scene.Blue, scene.Orange, scene.Green}
	for home := 1; home <= colours; home++ {
		s.Area(float64(home), (side-1)/2.0, 1, side, tints[home])
	}
	for x := range int32(side) {
		for y := range int32(side) {
			if colour := w.Sand.At(x, y); colour != 0 {
				s.Box(float64(x), float64(y), 0.7, 0.7, tints[colour])
			}
		}
	}
	for i, a := range w.Ants {
		s.Agent(i, float64(a.X), float64(a.Y), 0.25, tints[a.Carrying])
	}
	s.Caption = fmt.Sprintf("%d of %d grains in their columns", w.Placed, colours*side)
}
