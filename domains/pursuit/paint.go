package pursuit

import (
	"fmt"

	"github.com/pounce-gp/pounce/engine/scene"
)

// preyOnBoard returns the prey's place on the board of the case, not yet wrapped.
func (w *World) preyOnBoard(c *Case) Cell {
	// Without the centre that each cycle added, the sum is x + 256y, and 50 moves keep x within a byte.
	moved := int32(w.Drift) - int32(w.Cycle)*int32(centre().key())
	x := int32(int8(moved))
	return Cell{c.Start[prey].X + x, c.Start[prey].Y + (moved-x)>>8}
}

// paint numbers the agents as the thesis's player does, with the prey as 4.
func paint(s *scene.Scene, w *World, c *Case) {
	s.Board = scene.Cells(side, side)
	at := w.preyOnBoard(c)
	for i, key := range w.At {
		cell := key.cell()
		s.Agent(i, float64(at.X+cell.X-centre().X), float64(at.Y+cell.Y-centre().Y), 0.5, scene.Colour(i))
	}
	s.Agent(prey, float64(at.X), float64(at.Y), 0.5, scene.Red)
	s.Caption = fmt.Sprintf("Predators beside the prey (4): %d", w.Adjacent)
}
