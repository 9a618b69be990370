package engine

import (
	"fmt"
	"math/bits"
	"time"
)

// This file is all that chooses among the back ends under [Auto]. It may rest
// on timing, since they all give the same bits.

// A cost is the nanoseconds for one of something: an episode, or a node to compile.
type cost float64

func costOf(d time.Duration, count int) cost { return cost(d) / cost(max(count, 1)) }

// follow moves an average towards a new measurement. One that was held up by
// another process counts for no more than twice the average.
func (c *cost) follow(measured cost) {
	if *c == 0 {
		*c = measured
	}
	*c += (min(measured, 2**c) - *c) / 8
}

// A race chooses between playing cases in lanes and singly. The jit leads at
// first. Now and then the other way gets one heat as a trial, and leads if it wins.
type race struct {
	singlyLeads bool
	leader      cost
	won, lost   cost // in the trial that last changed the lead
	heats, gap  int  // since the last trial, and between trials
}

const (
	firstGap = 256
	leastGap = 8
	// trialShare is the share of the time that trials which lose may waste.
	trialShare = 0.005
	// winningRatio keeps noise from changing the lead.
	winningRatio = 0.8
)

// races has a race for each order of magnitude of the cases, since few fill few lanes.
type races [9]race

func (r *races) over(cases int) *race { return &r[min(bits.Len(uint(cases-1)), len(r)-1)] }

func (r *race) wantsLanes() bool {
	if r.gap == 0 {
		r.gap = firstGap
	}
	return r.singlyLeads == (r.heats >= r.gap)
}

// record takes the cost of a heat's episodes, and reports whether the lead has changed.
func (r *race) record(inLanes bool, measured cost) bool {
	if inLanes != r.singlyLeads {
		r.heats++
		r.leader.follow(measured)
		return false
	}
	if measured < winningRatio*r.leader {
		// The win may be luck, so it is measured afresh and the next trial comes soon.
		*r = race{singlyLeads: !r.singlyLeads, won: measured, lost: r.leader, gap: leastGap}
		return true
	}
	r.heats, r.gap = 0, max(leastGap, int(min((measured/(r.leader+1)-1)/trialShare, cost(8*r.gap))))
	return false
}

// verdict says why the jit does not lead, or is nil if it does.
func (r *race) verdict(cases int) error {
	if !r.singlyLeads {
		return nil
	}
	return fmt.Errorf("on %d cases at a time it took %v an episode, against %v without it", cases, time.Duration(r.lost), time.Duration(r.won))
}
