package regalloc

import (
	"math/bits"
	"slices"

	"github.com/pounce-gp/pounce/codegen/lane"
)

// A Mover emits a copy of a vector. At least one of the places is a register.
type Mover interface{ Move(to, from Place) }

// An Allocator follows a back end through a function. For each instruction the
// back end asks for its operands, calls Retire, and then Define.
type Allocator struct {
	mover  Mover
	f      *lane.Func
	layout Layout
	values []value

	holder [32]lane.Value
	// Sets of registers. A clean one has a copy in memory, and a pinned one is
	// in use by the current instruction.
	all, free, clean, pinned uint32

	slots     int // the end of the frame slots used so far
	freeSlots []Place
	// retired slots become free when the instruction ends, since it may still read them.
	retired []Place
	outputs
}

type value struct {
	lastUse lane.Value
	at      Place // a register, or else home
	home    Place
	output  int32 // the first of the results that the value is, plus 1
}

// Begin starts a function.
func (a *Allocator) Begin(f *lane.Func, layout Layout, registers int, mover Mover) {
	a.mover, a.f, a.layout = mover, f, layout
	a.all = uint32(uint64(1)<<registers - 1)
	a.free, a.clean, a.pinned = a.all, 0, 0
	a.slots, a.freeSlots, a.retired = layout.Scratch, a.freeSlots[:0], a.retired[:0]
	a.values = slices.Grow(a.values[:0], len(f.Code))[:len(f.Code)]
	values := a.values
	for i, in := range f.Code {
		v := lane.Value(i)
		values[v] = value{lastUse: v, at: nowhere, home: nowhere}
		switch in.Op.Operands() {
		case 3:
			values[in.C].lastUse = v
			fallthrough
		case 2:
			values[in.B].lastUse = v
			if !in.Op.Arithmetic() {
				for _, element := range f.List(in.B) {
					values[element].lastUse = v
				}
			}
			fallthrough
		case 1:
			values[in.A].lastUse = v
		}
	}
	a.planOutputs()
}

// Slots returns the end of the frame slots that the function has used.
func (a *Allocator) Slots() int { return a.slots }

// Reserve returns the first of some frame slots that are never used again.
func (a *Allocator) Reserve(count int) Place {
	a.slots += count
	return Frame.At(a.slots - count)
}

// Resides declares that a value needs no code, because it is in memory already.
func (a *Allocator) Resides(v lane.Value, home Place) {
	a.values[v].at, a.values[v].home = home, home
}

// Home returns where a value is in memory, if it is.
func (a *Allocator) Home(v lane.Value) Place { return a.values[v].home }

// InRegister reports whether a value is in a register now.
func (a *Allocator) InRegister(v lane.Value) bool { return a.values[v].at.InRegister() }

// Operand returns where a value is, and keeps it there for this instruction.
func (a *Allocator) Operand(v lane.Value) Place {
	at := a.values[v].at
	if at.InRegister() {
		a.pinned |= 1 << (at & 31)
	}
	return at
}

// Load is like Operand, but brings the value into a register.
func (a *Allocator) Load(v lane.Value) Place {
	if at := a.Operand(v); at.InRegister() {
		return at
	}
	return a.reload(v)
}

func (a *Allocator) reload(v lane.Value) Place {
	r := a.Temporary()
	a.mover.Move(r, a.values[v].home)
	a.values[v].at, a.holder[r&31] = r, v
	a.free &^= 1 << (r & 31)
	a.clean |= 1 << (r & 31)
	return r
}

// Temporary returns a register that is the back end's until the instruction ends.
func (a *Allocator) Temporary() Place {
	if a.free&^a.pinned == 0 {
		a.evict(a.victim())
	}
	r := Place(bits.TrailingZeros32(a.free &^ a.pinned))
	a.pinned |= 1 << (r & 31)
	return r
}

// victim prefers a register that costs no store, and then the longest-lived value.
func (a *Allocator) victim() Place {
	candidates := a.clean &^ a.pinned
	if candidates == 0 {
		candidates = a.all &^ a.pinned
	}
	best, latest := 0, lane.Value(-1)
	for ; candidates != 0; candidates &= candidates - 1 {
		r := bits.TrailingZeros32(candidates) & 31
		if use := a.values[a.holder[r]].lastUse; use > latest {
			best, latest = r, use
		}
	}
	return Place(best)
}

func (a *Allocator) evict(r Place) {
	state := &a.values[a.holder[r&31]]
	if state.home == nowhere {
		state.home = a.spillSlot()
		a.mover.Move(state.home, r)
	}
	state.at = state.home
	a.free |= 1 << (r & 31)
	a.clean &^= 1 << (r & 31)
}

func (a *Allocator) spillSlot() Place {
	if n := len(a.freeSlots); n > 0 {
		slot := a.freeSlots[n-1]
		a.freeSlots = a.freeSlots[:n-1]
		return slot
	}
	return a.Reserve(1)
}

// EvictAll empties the registers, as a call needs.
func (a *Allocator) EvictAll() {
	for held := a.all &^ a.free; held != 0; held &= held - 1 {
		a.evict(Place(bits.TrailingZeros32(held)))
	}
	a.pinned = 0
}

// Retire frees an operand's storage if the current instruction is its last use.
// The result may then get the same register.
func (a *Allocator) Retire(operand, current lane.Value) {
	if state := &a.values[operand]; state.lastUse == current {
		a.release(state, operand)
	}
}

func (a *Allocator) release(state *value, v lane.Value) {
	if state.at.InRegister() {
		register := uint32(1) << (state.at & 31)
		a.free |= register
		a.clean &^= register
		a.pinned &^= register
	}
	if state.home.Area() == Frame && a.f.Code[v].Op.Arithmetic() {
		a.retired = append(a.retired, state.home)
	}
	state.lastUse, state.at = -1, state.home
}

// Define notes that the instruction has put its value in a temporary, and ends it.
func (a *Allocator) Define(v lane.Value, r Place) {
	state := &a.values[v]
	state.at, a.holder[r&31] = r, v
	a.free &^= 1 << (r & 31)
	a.pinned = 0
	if len(a.retired) > 0 {
		a.freeSlots, a.retired = append(a.freeSlots, a.retired...), a.retired[:0]
	}
	if state.output != 0 {
		a.storeEarly(v)
	}
}

// Store copies a value to memory.
func (a *Allocator) Store(to Place, v lane.Value) {
	pinned := a.pinned
	a.mover.Move(to, a.Load(v))
	a.pinned = pinned
}
