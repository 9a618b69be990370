package serengeti

import (
	"fmt"
	"math"

	"github.com/pounce-gp/pounce/engine/scene"
)

// paint numbers the lions from 0, and then the gazelle. Two discs touch when it is within reach.
func paint(s *scene.Scene, w *World, _ *Case) {
	s.Board = scene.Board{Width: side, Height: side, Grid: 1, Torus: true}
	gap := math.Inf(1)
	for i, way := range w.Ways[:w.Lions] {
		lion := w.Gazelle.plus(Negate(way))
		s.Agent(i, float64(lion.X), float64(lion.Y), reach/2.0, scene.Colour(i))
		gap = min(gap, math.Sqrt(float64(way.square())))
	}
	s.Agent(w.Lions, float64(w.Gazelle.X), float64(w.Gazelle.Y), reach/2.0, scene.Red)
	s.Caption = fmt.Sprintf("The gazelle (%d) is %.1f from the nearest lion", w.Lions, gap)
}
