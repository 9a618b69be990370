package engine

import (
	"fmt"

	"github.com/pounce-gp/pounce/bytecode/random"
)

const (
	// sizeTolerance is how far, in percent, a size may be from the one to match.
	sizeTolerance = 30
	// matchingDraws is how many programs are drawn before the last is taken as it is.
	matchingDraws = 1000
)

// createMatching appends a random program of about [Settings.MatchSize] nodes, if it finds
// one. After each that is too small it draws deeper trees, and after each that is too large shallower.
func (n *nursery) createMatching(r *random.Stream) (size int, matched bool) {
	start, depth, want := len(n.records), n.settings.InitDepth, n.settings.MatchSize
	for range matchingDraws {
		n.records = n.records[:start]
		size = n.createTrees(depth, r)
		switch excess := 100 * (size - n.fixedSize - want); {
		case excess > sizeTolerance*want:
			depth = max(depth-1, 0)
		case excess < -sizeTolerance*want:
			depth = min(depth+1, n.settings.MaxDepth)
		default:
			return size, true
		}
	}
	return size, false
}

// tryMatching refuses a size that creation does not reach.
func (n *nursery) tryMatching() error {
	if n.settings.MatchSize == 0 {
		return nil
	}
	r := random.New(0)
	defer n.empty()
	if _, matched := n.createMatching(&r); !matched {
		return fmt.Errorf("none of %d random programs is within %d%% of match-size (%d); change it, creation or the limits",
			matchingDraws, sizeTolerance, n.settings.MatchSize)
	}
	return nil
}
