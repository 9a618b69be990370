package pareto

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine/internal/ordinal"
	"github.com/pounce-gp/pounce/engine/internal/radix"
)

// A population is sizes and fitness by slot.
type population struct {
	sizes  []uint32
	firsts []uint64
}

func (p *population) order() []radix.Item {
	var s Sorter
	s.Begin(p.sizes, p.firsts)
	for slot := range p.sizes {
		s.Add(slot)
	}
	return s.Order()
}

func TestOrderAgreesWithPeelingFronts(t *testing.T) {
	r := random.New(1)
	for range 200 {
		n := 1 + r.Below(80)
		p := new(population)
		for range n {
			p.sizes, p.firsts = append(p.sizes, uint32(1+r.Below(9))), append(p.firsts, ordinal.Of(float64(r.Below(9)-4))*uint64(min(1, r.Below(10))))
		}
		// A level is whether it is not finite, which copy of its point it is, and the longest chain that dominates it.
		var front func(a int) int
		known := map[int]int{}
		front = func(a int) int {
			if _, ok := known[a]; !ok {
				known[a] = 0
				for b := range n {
					if p.sizes[b] <= p.sizes[a] && p.firsts[b] >= p.firsts[a] && (p.sizes[b] != p.sizes[a] || p.firsts[b] != p.firsts[a]) {
						known[a] = max(known[a], front(b)+1)
					}
				}
			}
			return known[a]
		}
		level := func(a int) int {
			if p.firsts[a] == ordinal.None {
				return math.MaxInt
			}
			copies := 0
			for b := range a {
				if p.sizes[b] == p.sizes[a] && p.firsts[b] == p.firsts[a] {
					copies++
				}
			}
			return copies*n + front(a)
		}
		order := p.order()
		if len(order) != n || !slices.IsSortedFunc(order, func(a, b radix.Item) int { return cmp.Compare(level(int(a.Slot)), level(int(b.Slot))) }) {
			t.Fatalf("sizes %v and fitness %v are ordered %v", p.sizes, p.firsts, order)
		}
	}
}

func TestOrderPrefersTheEndsAndThenTheLonely(t *testing.T) {
	p := &population{sizes: []uint32{1, 2, 3, 10, 20}}
	for _, size := range p.sizes {
		p.firsts = append(p.firsts, ordinal.Of(float64(size)))
	}
	var got []int32
	for _, item := range p.order() {
		got = append(got, item.Slot)
	}
	if want := []int32{0, 4, 3, 2, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
