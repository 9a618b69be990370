package jit

import (
	"cmp"
	"slices"
)

// A lineup is the order in which a program's worlds fill lanes. A vector goes on
// until its longest episode is over, so worlds that have taken equally long go together.
type lineup struct {
	order   []int32 // the world in each lane
	lengths []int64 // of each world's episodes so far, in programs run
	played  int     // programs
	due     int     // the value of played at which the order is next revised

	lanes []int32 // scratch
	words []uint32
}

func (l *lineup) reset(worlds int) {
	l.order, l.played, l.due = l.order[:0], 0, 2
	for world := range int32(worlds) {
		l.order = append(l.order, world)
	}
	l.lengths = append(l.lengths[:0], make([]int64, worlds)...)
}

// revise sorts the worlds that have vectors of their own by their lengths, and
// moves their lanes in those vectors, each of which has some words.
func (l *lineup) revise(starts []uint32, layout Layout, words int) {
	order, lanes := l.order[:layout.Own], layout.Lanes
	l.due = 16 * l.played
	if slices.Min(l.lengths) == slices.Max(l.lengths) {
		return
	}
	l.lanes = append(l.lanes[:0], order...)
	for lane, world := range order {
		l.lanes[world] = int32(lane)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(l.lengths[b], l.lengths[a]) })
	l.words = append(l.words[:0], starts...)
	offset := func(lane int) int { return lane/lanes*words*lanes + lane%lanes }
	for lane := range layout.vectors() * lanes {
		to, from := offset(lane), offset(int(l.lanes[order[min(lane, len(order)-1)]]))
		for word := range words {
			starts[to+word*lanes] = l.words[from+word*lanes]
		}
	}
}
