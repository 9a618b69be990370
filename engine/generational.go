package engine

import (
	"context"
	"math/bits"

	"github.com/pounce-gp/pounce/engine/internal/scratch"
)

const (
	// Above this population, children are born in order of their parents. It is
	// part of the results, and does not depend on the memory at hand.
	orderedAbove = 8192
	// blockBits sets how finely they are ordered: by about this power of 2 of blocks.
	blockBits = 9
	// waves is how often in a generation the parents that are done with are freed.
	waves = 32
)

// breedGeneration fills the next population with children of the current one.
//
// A large population plans all its children first, and bears them in order of
// the earlier of their two parents. Once a share x of the parents is behind it,
// those can be freed and 1 - (1-x)² of the children exist, so that the two
// generations never come to more than 1.25 times one.
func (v *evolution) breedGeneration(ctx context.Context, g *season) error {
	all := span{0, v.Settings.Population}
	if v.generations > 0 && all.to > orderedAbove {
		var err error
		if g.plans, err = v.planInOrder(ctx, g); err != nil {
			return err
		}
	}
	if err := v.preview(ctx, g, all); err != nil {
		return err
	}
	if g.consuming {
		v.setMigrantsAside(g.plans)
	}
	return v.inWaves(g, func(w *worker, children span) error {
		return v.bear(ctx, w, g, children, v.next, children.from)
	}, func(nth int) int {
		_, block := v.blockOf(nth, plan(g.plans[nth]))
		return block << v.blockShift()
	})
}

// inWaves does a task for each brood of slots. If the generation is consuming, it
// frees between waves the current slots below the first that is needed from some slot on.
func (v *evolution) inWaves(g *season, do func(*worker, span) error, needed func(slot int) int) error {
	all := span{0, v.Settings.Population}
	length := all.to
	if g.consuming {
		length = broods(all.to/waves+1) * broodSize
	}
	for n := 0; n*length < all.to; n++ {
		wave := all.piece(n, length)
		if n > 0 {
			v.lost = true
			v.current.ReleaseBelow(needed(wave.from))
		}
		err := v.gang.Each(broods(wave.len()), func(worker, brood int) error {
			return do(v.workers[worker], wave.piece(brood, broodSize))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (v *evolution) blockShift() int { return bits.Len(uint(v.Settings.Population)) - blockBits }

// blockOf returns the deme of a child, and the block of slots with its earlier
// parent, or for a migrant the nearest block of its new deme.
func (v *evolution) blockOf(nth int, p plan) (deme, block int) {
	deme = v.Settings.demeOf(nth)
	d := v.selector.demes[deme].span
	return deme, min(max(min(p.mother(), p.father()), d.from), d.to-1) >> v.blockShift()
}

// planInOrder plans every child, and sorts the plans by deme and block. The sort
// is stable, so how the work is cut up makes no difference. The plans lie in the
// next population's arrays, where each is read just before its child overwrites it.
func (v *evolution) planInOrder(ctx context.Context, g *season) ([]uint64, error) {
	all, unsorted, sorted := span{0, v.Settings.Population}, v.next.firsts, v.next.places
	pieces, buckets := min(8*len(v.workers), 256), 1<<blockBits+v.Settings.Demes
	length := broods(all.to/pieces+1) * broodSize
	v.counts = scratch.Resized(v.counts, pieces*buckets)
	clear(v.counts)
	err := v.gang.Each(pieces, func(worker, n int) error {
		piece, counts := all.piece(n, length), v.counts[n*buckets:]
		for brood := 0; brood < broods(piece.len()) && ctx.Err() == nil; brood++ {
			children := piece.piece(brood, broodSize)
			for i, p := range v.plan(v.workers[worker], g, children) {
				deme, block := v.blockOf(children.from+i, p)
				unsorted[children.from+i] = uint64(p)
				counts[deme+block]++
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	var start int32
	for bucket := range buckets {
		for i := bucket; i < len(v.counts); i += buckets {
			v.counts[i], start = start, start+v.counts[i]
		}
	}
	v.gang.Do(pieces, func(_, n int) {
		piece, starts := all.piece(n, length), v.counts[n*buckets:]
		for i, p := range unsorted[piece.from:piece.to] {
			deme, block := v.blockOf(piece.from+i, plan(p))
			sorted[starts[deme+block]] = p
			starts[deme+block]++
		}
	})
	return sorted[:all.to], nil
}

// setMigrantsAside moves them to pages that outlast their own deme's.
func (v *evolution) setMigrantsAside(plans []uint64) {
	if v.selector.migrants == 0 {
		return
	}
	for _, p := range plans {
		if slot := plan(p).mother(); plan(p).operator() == Migration {
			v.current.places[slot] = v.current.Put(0, lastSlot, v.current.program(v.workers[0].mother, slot))
		}
	}
}

// carryOver copies the current population into the next from a slot onwards, and
// scores it again if asked to.
func (v *evolution) carryOver(ctx context.Context, g *season, offset int, rescore bool) error {
	return v.inWaves(g, func(w *worker, slots span) error {
		for slot := slots.from; slot < slots.to; slot++ {
			v.next.adopt(w, offset+slot, v.current, slot)
		}
		if !rescore {
			return nil
		}
		return v.rescore(ctx, w, g, slots, offset)
	}, func(slot int) int { return slot })
}
