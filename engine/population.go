package engine

import (
	"math"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/engine/internal/arena"
	"github.com/pounce-gp/pounce/engine/internal/huge"
	"github.com/pounce-gp/pounce/engine/internal/lexicase"
)

const (
	// broodSize is how many individuals a worker breeds and scores at a time. It is
	// fixed, so that sums over a population have one order at any worker count.
	broodSize = 32
	// lastSlot is beyond the slots of any population.
	lastSlot = math.MaxInt32 - 1
)

func broods(slots int) int { return (slots + broodSize - 1) / broodSize }

// A span is a range of slots.
type span struct{ from, to int }

func (s span) len() int { return s.to - s.from }

// piece returns the nth piece of the span, in pieces of a length.
func (s span) piece(n, length int) span {
	return span{min(s.from+n*length, s.to), min(s.from+(n+1)*length, s.to)}
}

// A population is individuals in slots. Each property has an array of its own,
// so that a tournament reads no more memory than it must.
type population struct {
	*arena.Arena
	places []arena.Place
	sizes  []uint32
	// firsts and seconds are the parts of a rank. Seconds is nil if nothing breaks ties.
	firsts, seconds []uint64
	// ids is nil if all are of one generation and in order of birth.
	ids []int64
	// errors is nil without lexicase selection. Two populations share it, unless it is filled at birth.
	errors *lexicase.Table
}

func (v *evolution) newPopulation(slots int) *population {
	p := &population{
		Arena:  arena.New(&v.pool, len(v.workers)),
		places: huge.Make[arena.Place](slots), sizes: huge.Make[uint32](slots), firsts: huge.Make[uint64](slots),
	}
	if v.breaksTies() {
		p.seconds = huge.Make[uint64](slots)
	}
	if v.Settings.overlaps() {
		p.ids = huge.Make[int64](slots)
	}
	return p
}

// slotBytes is what newPopulation allocates for each slot.
func (v *evolution) slotBytes() int64 {
	bytes := int64(8 + 4 + 8)
	if v.breaksTies() {
		bytes += 8
	}
	if v.Settings.overlaps() {
		bytes += 8
	}
	return bytes
}

// at returns a record with whatever follows it.
func (p *population) at(place arena.Place) record { return p.At(place) }

// program fills a view with the trees in a slot, and returns their record.
func (p *population) program(view bytecode.Program, slot int) record {
	return p.at(p.places[slot]).trees(view)
}

func (p *population) rank(slot int) rank {
	if p.seconds == nil {
		return rank{first: p.firsts[slot]}
	}
	return rank{p.firsts[slot], p.seconds[slot]}
}

func (p *population) setRank(slot int, r rank) {
	if p.firsts[slot] = r.first; p.seconds != nil {
		p.seconds[slot] = r.second
	}
}

// adopt copies an individual from another population of the same run.
func (p *population) adopt(w *worker, slot int, from *population, source int) {
	p.places[slot], p.sizes[slot] = p.Put(w.number, slot, from.program(w.mother, source)), from.sizes[source]
	p.setRank(slot, from.rank(source))
	p.ids[slot] = from.ids[source]
}
