package jit

import "github.com/pounce-gp/pounce/codegen/internal/native"

// A court is the part of the frame for one of the vectors that a native call plays.
type court struct {
	lanes                  int
	callees, carried, read []uint32
	served                 []uint32 // the lanes of each callee as bits, to spare writing them again

	start int // the vector of worlds whose unchanging words it holds
	// The programs in its seats, and which vector of their worlds they play.
	games []game
	part  int
}

const noStart = -1

func newCourt(m *machine, callees []uint32, absent native.Entry, carried, read []uint32) court {
	c := court{lanes: m.lanes, callees: callees, carried: carried, read: read, start: noStart}
	c.served = make([]uint32, len(callees)/(2*m.lanes))
	clear(callees)
	for callee := range c.served {
		c.seat(callee, absent)
	}
	return c
}

func (c *court) seat(callee int, entry native.Entry) {
	*(*[2]uint32)(c.callees[2*callee*c.lanes:]) = entry.Words()
}

// serve gives a callee a set of lanes. With none, it is not called.
func (c *court) serve(callee int, lanes uint32) {
	if c.served[callee] != lanes {
		c.served[callee] = lanes
		setMask(c.callees[(2*callee+1)*c.lanes:][:c.lanes], lanes)
	}
}

func (c *court) word(slot int) []uint32 { return c.carried[slot*c.lanes:][:c.lanes] }

// begin starts the episodes of some lanes from the nth vector of worlds.
func (c *court) begin(nth int, start []uint32, lanes uint32) {
	setMask(c.word(activeSlot), lanes)
	clear(c.carried[faultSlot*c.lanes : stepsLeftSlot*c.lanes])
	if changed := copy(c.carried[controlSlots*c.lanes:], start); c.start != nth {
		c.start = nth
		copy(c.read, start[changed:])
	}
}

// imitate makes a court that has nothing to play repeat another.
func (c *court) imitate(other *court) {
	copy(c.callees, other.callees)
	copy(c.served, other.served)
	copy(c.carried, other.carried)
	copy(c.read, other.read)
	c.start, c.games = other.start, nil
}

// masks has the words for each set of four lanes.
var masks = func() (masks [16][4]uint32) {
	for set := range masks {
		for i := range masks[set] {
			masks[set][i] = -uint32(set >> i & 1)
		}
	}
	return masks
}()

func setMask(vector []uint32, lanes uint32) {
	for ; len(vector) >= 4; vector, lanes = vector[4:], lanes>>4 {
		*(*[4]uint32)(vector) = masks[lanes%16]
	}
}

func anyLane(vector []uint32) bool {
	var all uint32
	for _, word := range vector {
		all |= word
	}
	return all != 0
}
