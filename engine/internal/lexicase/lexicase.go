// Package lexicase is La Cava's semi-dynamic epsilon-lexicase selection.
//
// A choice depends on the errors and a random stream alone, and its time does not grow
// with the population. Goroutines may fill different slots at once, and later choose at once.
package lexicase

import (
	"math"
	"slices"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine/internal/radix"
	"github.com/pounce-gp/pounce/engine/internal/scratch"
)

const (
	// entrants is the most individuals that one choice looks at.
	entrants = 1024
	// spreadSample is about how many errors a case's tolerance is estimated from.
	spreadSample = 128
)

// A Table is each individual's error on each of some cases.
type Table struct {
	byCase     [][]float32
	tolerances []float32
	hashes     []uint64 // of each individual's errors
}

// NewTable returns a table. For each generation, set every slot, fill the pools,
// and then calibrate each case and arrange it in every pool.
func NewTable(slots, cases int) *Table {
	t := &Table{tolerances: make([]float32, cases), hashes: make([]uint64, slots)}
	for range cases {
		t.byCase = append(t.byCase, make([]float32, slots))
	}
	return t
}

var worst = float32(math.Inf(1))

// Set gives a slot its error on each case. Any that is not finite is the worst, as are all if there are none.
func (t *Table) Set(slot int, errors []float32) {
	var hash uint64
	for c, column := range t.byCase {
		e := worst
		if errors != nil && math.Abs(float64(errors[c])) <= math.MaxFloat32 {
			e = errors[c]
		}
		column[slot] = e
		mixer := random.New(hash ^ uint64(math.Float32bits(e)))
		hash = mixer.Uint64()
	}
	t.hashes[slot] = hash
}

// Calibrate finds the tolerance of a case.
func (t *Table) Calibrate(s *Sieve, c int) { t.tolerances[c] = s.spread(t.byCase[c]) }

// A Sieve is one goroutine's scratch memory. The zero value is ready.
type Sieve struct {
	order, alive []int32
	values       []float32
}

// A Pool is a range of slots, grouped by their errors. No case can tell the
// members of a group apart, so only its leader is filtered.
type Pool struct {
	table   *Table
	from    int
	leaders []int32
	numbers []int32 // 0, 1, 2 and so on, one for each leader
	members []int32 // one group after another
	groups  []group // of each leader
}

// A group is a range of members.
type group struct{ from, length int32 }

// Fill makes the pool the slots of a table from one up to another.
func (p *Pool) Fill(t *Table, from, to int) {
	p.table, p.from = t, from
	items := make([]radix.Item, to-from)
	for i := range items {
		items[i] = radix.Item{Key: t.hashes[from+i], Slot: int32(from + i)}
	}
	items, _ = radix.Sort(items, nil)
	p.leaders, p.members, p.groups = p.leaders[:0], p.members[:0], p.groups[:0]
	for i, item := range items {
		if i == 0 || item.Key != items[i-1].Key {
			p.leaders, p.groups = append(p.leaders, item.Slot), append(p.groups, group{from: int32(i)})
		}
		p.members = append(p.members, item.Slot)
		p.groups[len(p.groups)-1].length++
	}
	for len(p.numbers) < len(p.leaders) {
		p.numbers = append(p.numbers, int32(len(p.numbers)))
	}
}

// Arrange puts the pool's errors on a case, which is calibrated, in the order of its leaders.
// A choice then reads one run of each case's errors, and not a cache line for each entrant.
func (p *Pool) Arrange(s *Sieve, c int) {
	column := p.table.byCase[c]
	s.values = scratch.Resized(s.values, len(p.leaders))
	for i, slot := range p.leaders {
		s.values[i] = column[slot]
	}
	copy(column[p.from:], s.values)
}

// Filter returns the numbers of the groups that are left after the cases, taken in a random order.
func (p *Pool) Filter(s *Sieve, r *random.Stream) []int32 {
	t := p.table
	s.alive = scratch.Resized(s.alive, min(len(p.leaders), entrants))
	// Leaders are in the order of their hashes, so a run of them is a random sample.
	alive, first := s.alive, r.Below(len(p.leaders))
	wrap := min(len(p.leaders)-first, len(alive))
	copy(alive[:wrap], p.numbers[first:])
	copy(alive[wrap:], p.numbers)
	s.order, s.values = scratch.Resized(s.order, len(t.byCase)), scratch.Resized(s.values, len(alive))
	for i := range s.order {
		s.order[i] = int32(i)
	}
	for left := len(s.order); left > 0 && len(alive) > 1; left-- {
		i := r.Below(left)
		c := s.order[i]
		s.order[i] = s.order[left-1]
		alive = sift(alive, s.values, t.byCase[c][p.from:], t.tolerances[c])
	}
	return alive
}

// Draw returns any member of some groups.
func (p *Pool) Draw(groups []int32, r *random.Stream) int {
	var chosen group
	seen := 0
	for _, number := range groups {
		g := p.groups[number]
		if seen += int(g.length); r.Below(seen) < int(g.length) {
			chosen = g
		}
	}
	return int(p.members[int(chosen.from)+r.Below(int(chosen.length))])
}

// sift keeps the groups whose error is within a tolerance of the least.
func sift(alive []int32, values, errors []float32, tolerance float32) []int32 {
	least := errors[alive[0]]
	for i, number := range alive {
		if values[i] = errors[number]; values[i] < least {
			least = values[i]
		}
	}
	kept, limit := 0, least+tolerance
	for i, number := range alive {
		alive[kept] = number
		step := 0
		if values[i] <= limit {
			step = 1
		}
		kept += step
	}
	return alive[:kept]
}

// spread returns the median absolute deviation of the finite errors.
func (s *Sieve) spread(errors []float32) float32 {
	s.values = s.values[:0]
	for i := 0; i < len(errors); i += 1 + len(errors)/spreadSample {
		if errors[i] != worst {
			s.values = append(s.values, errors[i])
		}
	}
	if len(s.values) == 0 {
		return 0
	}
	slices.Sort(s.values)
	// The half that is nearest to the median is a run of the sorted values.
	half := len(s.values) / 2
	median, deviation := s.values[half], float32(math.MaxFloat32)
	for i, high := range s.values[half:] {
		deviation = min(deviation, max(median-s.values[i], high-median))
	}
	return deviation
}
