// Package everything uses every feature that can be lifted.
package everything

import (
	"github.com/pounce-gp/pounce/codegen/lanemath"
	geo "github.com/pounce-gp/pounce/domains/fixtures/everything/geometry"
)

type Point = geo.Point[int32]

type marks struct {
	Small int8
	Flag  bool
}

type Robot struct {
	marks
	Name    string // which no code touches
	At      Point
	Counter int32
	Memory  [10]int32
	Wide    int
	Heat    float32
	Precise float64
	Rand    lanemath.Rand
	Sense   uint16
}

type World struct {
	Notes  []string
	Robots [3]Robot
	Turn   uint8
	Rounds uint8
	Board  [6][7]int16
	Total  int64
}

//pounce:step
func (w *World) Step(decide func(robot int, r *Robot) int32) bool {
	for i := range 2 {
		w.play(decide, i)
	}
	// The last robot runs as often as the case says, unless it gives up.
	for round := uint8(0); round < w.Rounds; round++ {
		wish := decide(2, &w.Robots[round%3])
		if wish%5 == 0 {
			break
		}
		w.Total += int64(wish) << round
	}
	w.Turn++
	return w.Turn > w.Rounds || int32(w.Total)%7 == 3
}

func (w *World) play(decide func(int, *Robot) int32, i int) {
	r := &w.Robots[i]
	r.Sense = uint16(w.Total)
	wish := decide(i, r)
	cell := &w.Board[uint32(wish)%6][uint32(r.Counter)%7]
	*cell += int16(wish)
	for n := uint32(wish) % 100; n > 1; n /= 3 {
		w.Total += int64(*cell)
	}
}
