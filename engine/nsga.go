package engine

import (
	"math"
	"sort"
)

// A paretoSort is a worker's scratch memory for NSGA-II.
type paretoSort struct {
	items, scratch []keyed
	fronts         []paretoFront
	points         []paretoPoint
}

// paretoBytes is the scratch memory for each candidate.
const paretoBytes = 2*16 + 16

// A paretoFront is a chain of points that grow in both size and fitness. These are positions in the sorted items.
type paretoFront struct {
	first, top int32
	best       uint64 // the top's fitness
}

type paretoPoint struct {
	// copies is how many earlier points have the same size and fitness.
	copies, front int32
	below, above  int32 // in the same front, or -1
}

// survive makes the best of each deme's children and parents the current population, in order of
// merit. The next population has the children and then, after the first generation, the parents.
func (v *evolution) survive() {
	n, demes := v.Settings.Population, v.selector.demes
	chosen := v.current.places // each is read just before it is overwritten
	v.gang.do(len(demes), func(worker, i int) {
		d, s := demes[i].span, &v.workers[worker].pareto
		s.items = s.items[:0]
		for offset := 0; offset <= n*min(v.generations, 1); offset += n {
			for slot := offset + d.from; slot < offset+d.to; slot++ {
				s.items = append(s.items, keyed{^v.next.firsts[slot], int32(slot)})
			}
		}
		for place, item := range s.order(v.next)[:d.len()] {
			chosen[d.from+place] = uint64(item.slot)
		}
	})
	v.current.empty()
	v.gang.do(broods(n), func(worker, brood int) {
		slots := span{0, n}.piece(brood, broodSize)
		for slot := slots.from; slot < slots.to; slot++ {
			v.current.adopt(v.workers[worker], slot, v.next, int(chosen[slot]))
		}
	})
}

// order sorts the items, whose keys are their fitness inverted, by front and then
// by crowding. Every distinct point comes before any copy of one, and every first
// copy before any second, so that one point cannot flood the population. Of equal
// points the earlier item counts as the original, which lets a child succeed its parent.
func (s *paretoSort) order(p *population) []keyed {
	s.items, s.scratch = sortKeyed(s.items, s.scratch)
	for i := range s.items {
		s.items[i].key = uint64(p.sizes[s.items[i].slot])
	}
	s.items, s.scratch = sortKeyed(s.items, s.scratch)
	s.findFronts(p)
	// Levels beyond these bits are never near the top, and only tie.
	const levelBits, crowdingBits = 16, 16
	for i := range s.items {
		point, key := &s.points[i], uint64(1)<<(2*levelBits+crowdingBits)
		if p.firsts[s.items[i].slot] != last.first {
			level := uint64(min(point.copies, 1<<levelBits-1))<<levelBits | uint64(min(point.front, 1<<levelBits-1))
			key = level<<crowdingBits | uint64(^math.Float32bits(s.crowding(p, point))>>(32-crowdingBits))
		}
		s.items[i].key = key
	}
	s.items, s.scratch = sortKeyed(s.items, s.scratch)
	return s.items
}

// findFronts takes the points from small to large. Each joins the first front
// whose best it beats, and those get worse from one front to the next.
func (s *paretoSort) findFronts(p *population) {
	s.fronts, s.points = s.fronts[:0], resized(s.points, len(s.items))
	for i, item := range s.items {
		fitness := p.firsts[item.slot]
		if i > 0 && item.key == s.items[i-1].key && fitness == p.firsts[s.items[i-1].slot] {
			s.points[i] = s.points[i-1]
			s.points[i].copies++
			continue
		}
		front := sort.Search(len(s.fronts), func(f int) bool { return fitness > s.fronts[f].best })
		if s.points[i] = (paretoPoint{front: int32(front), below: -1, above: -1}); front == len(s.fronts) {
			s.fronts = append(s.fronts, paretoFront{first: int32(i)})
		} else {
			below := s.fronts[front].top
			s.points[i].below, s.points[below].above = below, int32(i)
		}
		s.fronts[front].top, s.fronts[front].best = int32(i), fitness
	}
}

// crowding is the gap between a point's neighbours, as a share of the front's extent in each objective.
func (s *paretoSort) crowding(p *population, point *paretoPoint) float32 {
	if point.below < 0 || point.above < 0 {
		return math.MaxFloat32
	}
	gap := func(low, high int32) (size, fitness float64) {
		a, b := s.items[low].slot, s.items[high].slot
		return float64(p.sizes[b] - p.sizes[a]), merit(p.firsts[b]) - merit(p.firsts[a])
	}
	size, fitness := gap(point.below, point.above)
	sizes, fitnesses := gap(s.fronts[point.front].first, s.fronts[point.front].top)
	if !isFinite(fitnesses) {
		return float32(size / sizes)
	}
	return float32(size/sizes + fitness/fitnesses)
}
