// Package pareto is the sort of NSGA-II for two objectives: great fitness and small size.
// It takes n log n time, and the order depends on its input alone.
package pareto

import (
	"math"
	"sort"

	"github.com/pounce-gp/pounce/engine/internal/ordinal"
	"github.com/pounce-gp/pounce/engine/internal/radix"
	"github.com/pounce-gp/pounce/engine/internal/scratch"
)

// A Sorter is one goroutine's scratch memory. The zero value is ready.
type Sorter struct {
	sizes        []uint32
	fitness      []uint64
	items, spare []radix.Item
	fronts       []front
	points       []point
}

// Bytes is the scratch memory for each point.
const Bytes = 2*16 + 16

// A front is a chain of points that grow in both size and fitness. These are positions in the sorted items.
type front struct {
	first, top int32
	best       uint64 // the top's fitness
}

type point struct {
	// copies is how many earlier points have the same size and fitness.
	copies, front int32
	below, above  int32 // in the same front, or -1
}

// Begin starts a sort among slots with these sizes, and this fitness as ordinals.
func (s *Sorter) Begin(sizes []uint32, fitness []uint64) {
	s.sizes, s.fitness, s.items = sizes, fitness, s.items[:0]
}

// Add enters a slot.
func (s *Sorter) Add(slot int) {
	s.items = append(s.items, radix.Item{Key: ^s.fitness[slot], Slot: int32(slot)})
}

// Order returns the slots that were entered, by front and then
// by crowding. Every distinct point comes before any copy of one, and every first
// copy before any second, so that one point cannot flood the population. Of equal
// points the earlier slot entered counts as the original, which lets a child succeed its parent.
func (s *Sorter) Order() []radix.Item {
	s.items, s.spare = radix.Sort(s.items, s.spare)
	for i := range s.items {
		s.items[i].Key = uint64(s.sizes[s.items[i].Slot])
	}
	s.items, s.spare = radix.Sort(s.items, s.spare)
	s.findFronts()
	// Levels beyond these bits are never near the top, and only tie.
	const levelBits, crowdingBits = 16, 16
	for i := range s.items {
		p, key := &s.points[i], uint64(1)<<(2*levelBits+crowdingBits)
		if s.fitness[s.items[i].Slot] != ordinal.None {
			level := uint64(min(p.copies, 1<<levelBits-1))<<levelBits | uint64(min(p.front, 1<<levelBits-1))
			key = level<<crowdingBits | uint64(^math.Float32bits(s.crowding(p))>>(32-crowdingBits))
		}
		s.items[i].Key = key
	}
	s.items, s.spare = radix.Sort(s.items, s.spare)
	return s.items
}

// findFronts takes the points from small to large. Each joins the first front
// whose best it beats, and those get worse from one front to the next.
func (s *Sorter) findFronts() {
	s.fronts, s.points = s.fronts[:0], scratch.Resized(s.points, len(s.items))
	for i, item := range s.items {
		fitness := s.fitness[item.Slot]
		if i > 0 && item.Key == s.items[i-1].Key && fitness == s.fitness[s.items[i-1].Slot] {
			s.points[i] = s.points[i-1]
			s.points[i].copies++
			continue
		}
		level := sort.Search(len(s.fronts), func(f int) bool { return fitness > s.fronts[f].best })
		if s.points[i] = (point{front: int32(level), below: -1, above: -1}); level == len(s.fronts) {
			s.fronts = append(s.fronts, front{first: int32(i)})
		} else {
			below := s.fronts[level].top
			s.points[i].below, s.points[below].above = below, int32(i)
		}
		s.fronts[level].top, s.fronts[level].best = int32(i), fitness
	}
}

// crowding is the gap between a point's neighbours, as a share of the front's extent in each objective.
func (s *Sorter) crowding(p *point) float32 {
	if p.below < 0 || p.above < 0 {
		return math.MaxFloat32
	}
	gap := func(low, high int32) (size, fitness float64) {
		a, b := s.items[low].Slot, s.items[high].Slot
		return float64(s.sizes[b] - s.sizes[a]), ordinal.Float(s.fitness[b]) - ordinal.Float(s.fitness[a])
	}
	size, fitness := gap(p.below, p.above)
	sizes, fitnesses := gap(s.fronts[p.front].first, s.fronts[p.front].top)
	if math.IsNaN(fitnesses) || math.IsInf(fitnesses, 0) {
		return float32(size / sizes)
	}
	return float32(size/sizes + fitness/fitnesses)
}
