package jit

import "slices"

// This file packs the loaded worlds into the vectors that episodes start from.

// pack fills the starts, unless it finds that the episode must change. Spare
// lanes repeat a case beside them, which keeps them in step and indices uniform.
func (p *Player[W]) pack() bool {
	l, cases := p.layout, p.layout.cases()
	p.own, p.seated, p.places = p.own[:0], p.seated[:0], slices.Grow(p.places[:0], l.Lanes)[:l.Lanes]
	for first := 0; first < len(p.worlds); first += cases {
		for from := 0; from < l.Own; from += l.Lanes {
			countOff(p.places, first+from, l.Own-from)
			if !p.packVector(&p.own) {
				return false
			}
		}
	}
	for first := 0; first < len(p.worlds) && l.Seated > 0; first += l.Seats * cases {
		countOff(p.places, first+l.Own, 1)
		for seat := range l.Seats {
			from := first + seat*cases
			if from >= len(p.worlds) {
				from = first
			}
			countOff(p.places[seat*l.seatLanes():][:l.seatLanes()], from+l.Own, l.Seated)
		}
		if !p.packVector(&p.seated) {
			return false
		}
	}
	return true
}

// countOff gives places some numbers from the first on, and then repeats the last.
func countOff(places []int32, first, count int) {
	for i := range places {
		places[i] = int32(first + min(i, count-1))
	}
}

// packVector appends the worlds at p.places, and reports whether they have all the settled words.
func (p *Player[W]) packVector(starts *[]uint32) bool {
	lanes, from := len(p.places), len(*starts)
	to := from + p.taken.Len()*lanes
	*starts = slices.Grow(*starts, to-from)[:to]
	p.taken.Pack((*starts)[from:], p.worlds, p.places)
	return !p.episode.unsettle((*starts)[to-len(p.episode.settled)*lanes:], lanes)
}
