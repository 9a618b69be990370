package pursuit

import (
	"testing"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine/scene"
)

// The world forgets the board, so its picture is checked against a hunt that is played on one.
func TestPaintRecoversTheBoard(t *testing.T) {
	r := random.New(1)
	cases := make([]Case, 400)
	draw(cases, &r)
	for i := range cycles { // the farthest that a prey can go
		cases[0].Walk[i], cases[1].Walk[i], cases[2].Walk[i], cases[3].Walk[i] = North, East, South, West
	}
	for k := range cases {
		c, w := &cases[k], new(World)
		var at, to [agents]Key
		for i := range at {
			at[i] = c.Start[i].key()
		}
		start(w, c)
		for done := false; !done; at = to {
			to[prey] = at[prey].plus(keyOfMove[c.Walk[w.Cycle]])
			done = w.Step(func(i int, _ *View) Direction {
				move := Direction(r.Below(len(moves)))
				to[i] = at[i].plus(keyOfMove[move])
				return move
			})
			cancelCollisions(&at, &to)
			var s scene.Scene
			paint(&s, w, c)
			for i, want := range to {
				shape := s.Shapes[i]
				if got := (Cell{int32(shape.X+10*side) % side, int32(shape.Y+10*side) % side}); got != want.cell() || shape.Agent != i {
					t.Fatalf("case %d, cycle %d: agent %d is drawn at %v, and is at %v", k, w.Cycle, i, got, want.cell())
				}
			}
		}
	}
}
