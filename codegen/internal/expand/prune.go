package expand

import (
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// A pruner notes, along the way, which bytes make no difference.
type pruner struct {
	pruned  bytecode.Program // nil unless pruning
	dropped []bool           // for each byte of the current tree
	// missed counts the tests that were decided but must stay. A branch with
	// such a test may have its value only under the tests above it.
	missed int
}

// Prune is like [Expander.Member], but also sets the trees of pruned, whose
// memory it reuses, to trees that have the same outcome. They lack the
// conditionals whose test is decided or whose branches are equal.
func (e *Expander) Prune(pruned, trees bytecode.Program) (outcome lane.Value, ok bool) {
	e.pruned = pruned
	outcome, ok = e.Member(trees)
	e.pruned = nil
	return outcome, ok
}

func (e *Expander) beginPruning() {
	if e.pruned != nil {
		e.dropped = slices.Grow(e.dropped[:0], len(e.tree))[:len(e.tree)]
		clear(e.dropped)
	}
}

// keepOnly puts one branch in the place of the conditional that has just been read.
func (e *Expander) keepOnly(from, to, start int, allowed bool) {
	switch {
	case e.pruned == nil:
	case !allowed || len(e.lazyNodes) > 0: // a lazy argument may be run again, in another state
		e.missed++
	default:
		for _, part := range [][]bool{e.dropped[start:from], e.dropped[to:e.at]} {
			for i := range part {
				part[i] = true
			}
		}
	}
}

func (e *Expander) endPruning(tree int) {
	if e.pruned == nil {
		return
	}
	kept := e.pruned[tree][:0]
	for i, dropped := range e.dropped {
		if !dropped {
			kept = append(kept, e.tree[i])
		}
	}
	e.pruned[tree] = kept
}
