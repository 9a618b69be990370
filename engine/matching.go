package engine

import (
	"fmt"

	"github.com/pounce-gp/pounce/bytecode/random"
)

const (
	// sizeTolerance is how far, in percent, a size may be from the one to match.
	sizeTolerance = 30
	// matchingDraws is how many programs are drawn before any size will do.
	matchingDraws = 1000
)

// createMatching appends a random program of about [Settings.MatchSize] nodes or, if it finds none,
// of any size. After each that is too small it draws deeper trees, and after each that is too large shallower.
func (n *nursery) createMatching(r *random.Stream) (size int, matched bool) {
	s, start := n.settings, len(n.records)
	slack, depth := s.MatchSize*sizeTolerance/100, s.InitDepth
	for range matchingDraws {
		switch size = n.drawWithin(min(s.MatchSize+slack, s.MaxTotal-n.fixedSize), depth, r); {
		case size == 0:
			depth = max(depth-1, 0)
		case size < s.MatchSize-slack:
			depth = min(depth+1, s.MaxDepth)
		default:
			return size + n.fixedSize, true
		}
		n.records = n.records[:start]
	}
	return n.createTrees(r), false
}

// drawWithin appends a random program and returns its size, fixed members apart. It stops
// and returns 0 once that passes a limit, since a deep tree can be a hundred times too large.
func (n *nursery) drawWithin(limit, depth int, r *random.Stream) (size int) {
	for place, given := range n.fixed.given {
		if given != nil {
			n.close(append(n.open(), given...))
			continue
		}
		records, nodes := n.breeder.Draw(n.open(), place, limit-size, n.settings.Creation, depth, r)
		if n.close(records); nodes == 0 {
			return 0
		}
		size += nodes
	}
	return size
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
