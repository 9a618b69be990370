// Package timing finds, while a run goes on, the faster of two ways to do its work: a [Race]
// chooses between back ends, and a [Trial] whether to use a cache. Both go on trying the slower
// way for a small share of the time. The ways give the same bits, so no result rests on a clock.
package timing

import (
	"fmt"
	"math/bits"
	"time"
)

// A Cost is the nanoseconds for one of something: an episode, or a node to compile.
type Cost float64

// CostOf shares a time among some things.
func CostOf(d time.Duration, count int) Cost { return Cost(d) / Cost(max(count, 1)) }

// Follow moves an average towards a new measurement. One that was held up by
// another process counts for no more than twice the average.
func (c *Cost) Follow(measured Cost) {
	if *c == 0 {
		*c = measured
	}
	*c += (min(measured, 2**c) - *c) / 8
}

// A Race chooses between playing cases in lanes and singly. The jit leads at
// first. Now and then the other way gets one heat as a trial, and leads if it wins.
type Race struct {
	SinglyLeads bool
	leader      Cost
	won, lost   Cost // in the trial that last changed the lead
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

// Races has a race for each order of magnitude of the cases, since few fill few lanes.
type Races [9]Race

// Over returns the race for a number of cases.
func (r *Races) Over(cases int) *Race { return &r[min(bits.Len(uint(cases-1)), len(r)-1)] }

// WantsLanes says how the next heat should be played.
func (r *Race) WantsLanes() bool {
	if r.gap == 0 {
		r.gap = firstGap
	}
	return r.SinglyLeads == (r.heats >= r.gap)
}

// Record takes the cost of a heat's episodes, and reports whether the lead has changed.
func (r *Race) Record(inLanes bool, measured Cost) bool {
	if inLanes != r.SinglyLeads {
		r.heats++
		r.leader.Follow(measured)
		return false
	}
	if measured < winningRatio*r.leader {
		// The win may be luck, so it is measured afresh and the next trial comes soon.
		*r = Race{SinglyLeads: !r.SinglyLeads, won: measured, lost: r.leader, gap: leastGap}
		return true
	}
	r.heats, r.gap = 0, max(leastGap, int(min((measured/(r.leader+1)-1)/trialShare, Cost(8*r.gap))))
	return false
}

// Verdict says why the jit does not lead, or is nil if it does.
func (r *Race) Verdict(cases int) error {
	if !r.SinglyLeads {
		return nil
	}
	return fmt.Errorf("on %d cases at a time it took %v an episode, against %v without it", cases, time.Duration(r.lost), time.Duration(r.won))
}
