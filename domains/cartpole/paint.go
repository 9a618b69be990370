package cartpole

import (
	"fmt"
	"math"

	"github.com/pounce-gp/pounce/engine/scene"
)

func paint(s *scene.Scene, w *World, _ *Cart) {
	s.Board = scene.Board{Left: -3, Bottom: -0.6, Width: 6, Height: 2.2}
	x, angle := float64(w.Cart.X), float64(w.Cart.Angle)
	s.Area(0, -0.2, 2*halfTrack, 0.1, scene.Grey)
	s.Box(x, 0, 0.6, 0.3, scene.Blue)
	s.Line(x, 0, x+2*halfPole*math.Sin(angle), 2*halfPole*math.Cos(angle), scene.Orange)
	s.Caption = fmt.Sprintf("%.2f seconds, leaning %.1f°", float64(w.Steps)*tick, angle*180/math.Pi)
}
