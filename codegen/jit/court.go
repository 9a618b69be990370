package jit

import (
	"math"

	"github.com/pounce-gp/pounce/codegen/internal/native"
)

// A court is the part of the frame for one of the vectors that a native call plays.
type court struct {
	lanes                  int
	callees, carried, read []uint32 // the programs' entries, and the two kinds of parameter of the episode

	start int // the vector of worlds whose unchanging words it holds
}

const noStart = -1

func (c *court) seat(callee int, entry native.Entry) {
	*(*[2]uint32)(c.callees[callee*c.lanes:]) = entry.Words()
}

func (c *court) word(slot int) []uint32 { return c.carried[slot*c.lanes:][:c.lanes] }

// begin starts episodes from the nth of some vectors of worlds, which have some words each.
func (c *court) begin(starts []uint32, nth, words int) {
	start := starts[nth*words*c.lanes:]
	fill(c.word(activeSlot), math.MaxUint32)
	clear(c.carried[faultSlot*c.lanes : stepsLeftSlot*c.lanes])
	if changed := copy(c.carried[controlSlots*c.lanes:], start); c.start != nth {
		c.start = nth
		copy(c.read, start[changed:])
	}
}

// imitate makes a court that has nothing to play repeat another.
func (c *court) imitate(other *court) {
	copy(c.callees, other.callees)
	copy(c.carried, other.carried)
	copy(c.read, other.read)
	c.start = other.start
}

func fill(vector []uint32, word uint32) {
	for i := range vector {
		vector[i] = word
	}
}

func anyLane(vector []uint32) bool {
	var all uint32
	for _, word := range vector {
		all |= word
	}
	return all != 0
}
