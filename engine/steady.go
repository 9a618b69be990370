package engine

import (
	"context"

	"github.com/pounce-gp/pounce/engine/internal/arena"
)

// breedSteadily copies the current population into the next, and there replaces
// as many individuals as it has. Each litter is bred in parallel from the
// population as it stands, and then its children take their places in order of birth.
func (v *evolution) breedSteadily(ctx context.Context, g *season) error {
	if err := v.carryOver(ctx, g, 0, v.sampler.varies()); err != nil {
		return err
	}
	all, r := span{0, v.Settings.Population}, g.streams.Fork(replacementStream)
	alive := v.next.Written()
	for n, length := 0, len(v.litter.places); n*length < all.to; n++ {
		// The dead stay in the arena until it is copied.
		if g.consuming && v.next.Written() > alive+alive/8+arena.PageBytes {
			v.current, v.next = v.next, v.current
			v.next.Empty()
			if err := v.carryOver(ctx, g, 0, false); err != nil {
				return err
			}
			alive = v.next.Written()
		}
		if g.consuming {
			v.lost = true
			v.current.Empty()
		}
		litter := all.piece(n, length)
		v.selector.parents = v.next
		v.litter.Empty()
		if err := v.preview(ctx, g, litter); err != nil {
			return err
		}
		err := v.gang.Each(broods(litter.len()), func(worker, brood int) error {
			w, children := v.workers[worker], litter.piece(brood, broodSize)
			return v.bear(ctx, w, g, children, v.litter, children.from-litter.from)
		})
		if err != nil {
			return err
		}
		for i := range litter.len() {
			d, _ := v.selector.home(litter.from + i)
			v.next.adopt(v.workers[0], v.selector.weakest(d.span, &r), v.litter, i)
		}
	}
	return nil
}
