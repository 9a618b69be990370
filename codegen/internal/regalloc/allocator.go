package regalloc

import (
	"math/bits"
	"slices"

	"github.com/pounce-gp/pounce/codegen/lane"
)

// A Mover emits a copy of a vector. At least one of the places is a register.
type Mover interface{ Move(to, from Place) }

// An Allocator follows a back end through a function. For most instructions the
// back end calls Assign and then Done. For the others it asks for operands and
// temporaries, calls Retire, and then Define.
type Allocator struct {
	mover  Mover
	f      *lane.Func
	layout Layout
	values []value

	holder [32]lane.Value
	// Sets of registers. A clean one has a copy in memory, and a pinned one is
	// in use by the current instruction.
	all, free, clean, pinned uint32
	// done is the last instruction that has been compiled, for looking ahead.
	done  lane.Value
	slots int // the end of the frame slots used so far
	outputs
}

type value struct {
	lastUse lane.Value
	at      Place // a register, or else home
	home    Place
	output  int32 // the first of the results that the value is, plus 1
}

// operandMasks has, for each op, all ones for each field that is a value.
var operandMasks = func() (masks [256][3]lane.Value) {
	for op := range lane.OpCount {
		for i := range op.Operands() {
			masks[op][i] = -1
		}
	}
	return masks
}()

// Begin starts a function.
func (a *Allocator) Begin(f *lane.Func, layout Layout, registers int, mover Mover) {
	a.mover, a.f, a.layout = mover, f, layout
	a.all = uint32(uint64(1)<<registers - 1)
	a.free, a.clean, a.pinned, a.done, a.slots = a.all, 0, 0, -1, layout.Scratch
	a.values = slices.Grow(a.values[:0], len(f.Code))[:len(f.Code)]
	values := a.values
	for i := range f.Code {
		in, v := &f.Code[i], lane.Value(i)
		values[i] = value{lastUse: v, at: nowhere, home: nowhere}
		// The ops come in no order that a branch could predict. A field that is
		// no value is taken for the instruction itself.
		masks := &operandMasks[in.Op]
		values[v^(v^in.A)&masks[0]].lastUse = v
		values[v^(v^in.B)&masks[1]].lastUse = v
		values[v^(v^in.C)&masks[2]].lastUse = v
		if in.Op.TakesList() {
			for _, element := range f.List(in.B) {
				values[element].lastUse = v
			}
		}
	}
	a.planOutputs()
}

// Slots returns the end of the frame slots that the function has used.
func (a *Allocator) Slots() int { return a.slots }

// Reserve returns the first of some frame slots.
func (a *Allocator) Reserve(count int) Place {
	a.slots += count
	return Frame.At(a.slots - count)
}

// Resides declares that a value needs no code, because it is in memory already.
func (a *Allocator) Resides(v lane.Value, home Place) {
	state := &a.values[v]
	state.at, state.home = home, home
}

// Home returns where a value is in memory, if it is.
func (a *Allocator) Home(v lane.Value) Place { return a.values[v].home }

// set returns the set of one register, which is empty for a place in memory.
func (p Place) set() uint32 { return uint32(uint64(1) << (min(p, 32) & 63)) }

// dying returns the register of a value if an instruction is its last use.
func (s *value) dying(at lane.Value) uint32 {
	return s.at.set() & uint32((s.lastUse-at-1)>>31)
}

// Assign finds the places for an instruction v of one to three operands, the
// unused ones being repeats. All but last are brought into registers. If swaps
// is set, second is first, which may change places with last. The result may get an operand's register.
func (a *Allocator) Assign(v, first, second, last lane.Value, swaps bool) (to, x, y, z Place) {
	// Whether the first is in memory is no better than a guess, so the swap has no branch.
	swap := (first ^ last) & lane.Value(lane.Mask(swaps)) & (-lane.Value(a.values[first].at.Area()) >> 31)
	first, second, last = first^swap, second^swap, last^swap
	p, q, r := &a.values[first], &a.values[second], &a.values[last]
	a.pinned = p.at.set() | q.at.set() | r.at.set()
	if !(p.at | q.at).InRegister() {
		a.Load(first)
		a.Load(second)
	}
	x, y, z = p.at, q.at, r.at
	dying := (p.dying(v) | q.dying(v) | r.dying(v)) & a.all // a kernel holds its sums in other registers
	a.free, a.clean = a.free|dying, a.clean&^dying
	if a.free == 0 {
		a.evict(a.victim())
	}
	// An operand's register is best, since some instructions overwrite one.
	to = Place(bits.TrailingZeros64(uint64(a.free)<<32|uint64(dying)) & 31)
	a.free &^= to.set()
	a.values[v].at, a.holder[to&31] = to, v
	return to, x, y, z
}

// Done ends an instruction whose value is in its register.
func (a *Allocator) Done(v lane.Value) {
	if a.pinned, a.done = 0, v; a.values[v].output != 0 {
		a.storeEarly(v)
	}
}

// Load brings a value into a register, and keeps it there for this instruction.
func (a *Allocator) Load(v lane.Value) Place {
	state := &a.values[v]
	if !state.at.InRegister() {
		r := a.Temporary()
		a.mover.Move(r, state.home)
		state.at, a.holder[r&31] = r, v
		a.free &^= r.set()
		a.clean |= r.set()
	}
	a.pinned |= state.at.set()
	return state.at
}

// Temporary returns a register that is the back end's until the instruction ends.
func (a *Allocator) Temporary() Place {
	if a.free&^a.pinned == 0 {
		a.evict(a.victim())
	}
	r := Place(bits.TrailingZeros32(a.free &^ a.pinned))
	a.pinned |= r.set()
	return r
}

// victim prefers a register that costs no store, and then the longest-lived value.
func (a *Allocator) victim() Place {
	candidates := a.all &^ a.pinned
	if a.f.Loops {
		candidates = a.idlest(candidates)
	}
	if candidates&a.clean != 0 {
		candidates &= a.clean
	}
	var best uint64
	for ; candidates != 0; candidates &= candidates - 1 {
		r := bits.TrailingZeros32(candidates) & 31
		best = max(best, uint64(a.values[a.holder[r]].lastUse)<<5|uint64(r))
	}
	return Place(best & 31)
}

const (
	// fewCandidates is how many registers idlest leaves, so that one may be clean.
	fewCandidates = 3
	// lookAhead is the most instructions that it reads, or a long step would take the square of its length.
	lookAhead = 2048
)

// idlest looks ahead for the registers that are needed last. Only a loop, which
// is compiled once and runs often, is worth the time.
func (a *Allocator) idlest(candidates uint32) uint32 {
	for _, in := range a.f.Code[a.done+1 : min(int(a.done)+1+lookAhead, len(a.f.Code))] {
		for _, operand := range in.Operands() {
			if bits.OnesCount32(candidates) <= fewCandidates {
				return candidates
			}
			candidates &^= a.values[operand].at.set()
		}
	}
	return candidates
}

func (a *Allocator) evict(r Place) {
	state := &a.values[a.holder[r&31]]
	if state.home == nowhere {
		state.home = a.Reserve(1)
		a.mover.Move(state.home, r)
	}
	state.at = state.home
	a.free |= r.set()
	a.clean &^= r.set()
}

// EvictAll empties the registers, as a call needs.
func (a *Allocator) EvictAll() {
	for held := a.all &^ a.free; held != 0; held &= held - 1 {
		a.evict(Place(bits.TrailingZeros32(held)))
	}
	a.pinned = 0
}

// Detour emits code that may be jumped over, and so leaves the registers as it
// finds them. It stores values to consecutive places, and then makes a call.
func (a *Allocator) Detour(to Place, values []lane.Value, call func()) {
	var saved [32]Place
	held := a.all &^ a.free
	for set := held; set != 0; set &= set - 1 {
		r := Place(bits.TrailingZeros32(set))
		if saved[r] = a.values[a.holder[r]].home; saved[r] == nowhere {
			saved[r] = a.Reserve(1)
			a.mover.Move(saved[r], r)
		}
	}
	for i, v := range values {
		from := a.values[v].at
		if from.InRegister() {
			from = saved[from]
		}
		a.mover.Move(0, from)
		a.mover.Move(to+Place(i), 0)
	}
	call()
	for set := held; set != 0; set &= set - 1 {
		r := Place(bits.TrailingZeros32(set))
		a.mover.Move(r, saved[r])
	}
	a.pinned = 0
}

// Retire frees an operand's register if the current instruction is its last use.
func (a *Allocator) Retire(operand, current lane.Value) {
	state := &a.values[operand]
	if dying := state.dying(current) & a.all; dying != 0 {
		a.free, a.clean, a.pinned, state.at = a.free|dying, a.clean&^dying, a.pinned&^dying, state.home
	}
}

// Define notes that the instruction has put its value in a temporary, and ends it.
func (a *Allocator) Define(v lane.Value, r Place) {
	a.values[v].at, a.holder[r&31] = r, v
	a.free &^= r.set()
	a.Done(v)
}

// Store copies a value to memory.
func (a *Allocator) Store(to Place, v lane.Value) {
	pinned := a.pinned
	a.mover.Move(to, a.Load(v))
	a.pinned = pinned
}
