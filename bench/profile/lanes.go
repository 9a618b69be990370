package profile

import (
	"slices"

	"github.com/pounce-gp/pounce/codegen/jit"
)

// Lanes says how well episodes suit vector code. Its shares are from 0 to 1.
type Lanes struct {
	// Filled is the share of the lanes that have a case, and Busy the share that
	// have an episode which is not yet over.
	Filled, Busy float64
	// ProgramOperations is the mean size of a member's code once it is simplified.
	ProgramOperations float64
	// ProgramShare is the programs' part of the operations in machine code; the rest is the world's step.
	ProgramShare float64
}

type laneCount struct {
	cases, lanes         float64
	decisions, available float64
	members, operations  int
	step, stepCalls      int
}

// add takes the decisions in each episode. A group of lanes goes on until its
// longest is over. Programs that share a vector are taken to be alike.
func (c *laneCount) add(decisions []int64, listing *jit.Listing) {
	layout := jit.LayoutOf(max(len(decisions), 1))
	fill := func(group []int64, lanes float64) {
		c.cases, c.lanes, c.available = c.cases+float64(len(group)), c.lanes+lanes, c.available+lanes*float64(slices.Max(group))
		for _, count := range group {
			c.decisions += float64(count)
		}
	}
	for group := range slices.Chunk(decisions, layout.Lanes) {
		if len(group) == layout.Seated {
			fill(group, float64(layout.Lanes)/float64(layout.Seats))
		} else {
			fill(group, float64(layout.Lanes))
		}
	}
	for _, member := range listing.Routines {
		c.members, c.operations = c.members+1, c.operations+member.Lanes.Operations()
	}
	c.step, c.stepCalls = listing.StepOperations, max(listing.StepCalls, 1)
}

func (c *laneCount) summary() *Lanes {
	if c.available == 0 {
		return nil
	}
	mean := float64(c.operations) / float64(c.members)
	inStep := mean * float64(c.stepCalls)
	return &Lanes{c.cases / c.lanes, c.decisions / c.available, mean, inStep / (inStep + float64(c.step))}
}
