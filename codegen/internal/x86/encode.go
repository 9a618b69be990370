// Package x86 turns lane functions into x86-64 machine code, with AVX2 for 8
// lanes or with AVX-512 for 16.
//
// The code is position-independent. On entry RDI points at the frame, RSI at
// the pool and RDX at the results. A function keeps those three, may change
// every vector and mask register and RAX, and touches no other but the stack pointer.
package x86

import (
	"encoding/binary"
	"slices"

	"github.com/pounce-gp/pounce/codegen/internal/regalloc"
	"github.com/pounce-gp/pounce/codegen/lane"
)

type place = regalloc.Place

// unused is the second register of an instruction that has none.
const unused place = 0

// k1 is the only mask register in use, and never outlives one op.
const k1 place = 1

const (
	rdx, rsi, rdi = 2, 6, 7

	modShort    = 0x40 // base register plus an 8-bit displacement
	modMemory   = 0x80 // base register plus a 32-bit displacement
	modRegister = 0xc0
	hasSIB      = 4
)

var baseOf = [4]uint64{regalloc.Frame: rdi, regalloc.Pool: rsi, regalloc.Results: rdx}

// An assembler appends instructions to a buffer.
//
// An instruction is the XOR of its head and of the bits for each of its three
// operands. Those are looked up, since their kinds come in no predictable order.
type assembler struct {
	code []byte

	wide                 bool // EVEX, and not VEX
	registers, slotBytes int
	modRMAt              int // the length of a head

	regBits, secondBits [32]uint64
	near                [4 * nearPlaces]operand

	// For a kernel: where the address of each operand is, and the operand whose address is in RAX.
	bases []base
	inRAX int
}

// nearPlaces is how many places of each area have their operand in a table.
const nearPlaces, nearBits = 1 << nearBits, 8

// An operand is the bits of the first twelve bytes that a last operand sets,
// and the instruction's length without an immediate.
type operand struct {
	low          uint64
	high, length uint32
}

func (a *assembler) setUp(lanes int) {
	a.wide, a.registers, a.slotBytes, a.modRMAt = lanes > lane.Width, 2*lanes, 4*lanes, 4
	if a.wide {
		a.modRMAt = 5
	}
	for r := range uint64(a.registers) {
		a.regBits[r], a.secondBits[r] = r&7<<(8*a.modRMAt+3)|r&8<<12|r&16<<8, r&15<<19|r&16<<23
	}
	for i := range a.near {
		a.near[i] = a.encode(regalloc.Area(i / nearPlaces).At(i % nearPlaces))
	}
}

// head returns an instruction up to its opcode byte, with every register 0. The upper bits of registers are stored inverted.
func (a *assembler) head(op opcode) uint64 {
	if a.wide {
		const evex, zmm = 0x62, 0x40 << 24
		return (evex | uint64(op)&0xff_ff00 | zmm | uint64(op>>24)<<32) ^ 0x0878_f000
	}
	return uint64(op) ^ 0x78_e000
}

func (a *assembler) encode(p place) operand {
	shift := 8 * a.modRMAt
	if r := uint64(p); p.InRegister() {
		return operand{low: (modRegister|r&7)<<shift | r&24<<10, length: uint32(a.modRMAt + 1)}
	}
	base, offset := baseOf[p.Area()&3], uint64(p.Index()*a.slotBytes)
	if short := a.shortDisplacement(p.Index()); short < 1<<7 {
		return operand{low: (modShort | base | short<<8) << shift, length: uint32(a.modRMAt + 2)}
	}
	return operand{(modMemory | base | offset<<8) << shift, uint32(offset >> (56 - shift)), uint32(a.modRMAt + 5)}
}

// shortDisplacement returns what the one-byte form would hold for some vectors. EVEX counts them whole.
func (a *assembler) shortDisplacement(vectors int) uint64 {
	if a.wide {
		return uint64(vectors)
	}
	return uint64(vectors * a.slotBytes)
}

// begin appends an instruction as far as its ModRM byte.
func (a *assembler) begin(bits uint64) {
	a.code = binary.LittleEndian.AppendUint64(a.code, bits)[:len(a.code)+a.modRMAt+1]
}

func isNear(p place) bool { return p.Index() < nearPlaces }

func (a *assembler) nearby(p place) *operand {
	return &a.near[p.Folded(nearBits)%uint32(len(a.near))]
}

// longest is room for any instruction, and for the bytes that are written past its end.
const longest = 16

// put writes an instruction without its immediate, and returns its length.
func (o *operand) put(out *[longest]byte, bits uint64) int {
	binary.LittleEndian.PutUint64(out[:], bits^o.low)
	binary.LittleEndian.PutUint32(out[8:], o.high)
	return int(o.length)
}

// A form is an opcode and its immediate byte, if it has one.
type form struct {
	opcode     opcode
	immediates uint8 // 0 or 1
	immediate  byte
}

// emit appends an instruction with the operands in Intel's order.
func (a *assembler) emit(f form, reg, second, last place) {
	bits := a.head(f.opcode) ^ a.regBits[reg&31] ^ a.secondBits[second&31]
	var o operand
	switch {
	case last.Area() >= regalloc.Rows:
		a.vectorOfOperand(bits, last)
		a.code = append(a.code, []byte{f.immediate}[:f.immediates]...)
		return
	case isNear(last):
		o = *a.nearby(last)
	default:
		o = a.encode(last)
	}
	at := len(a.code)
	if cap(a.code)-at < longest {
		a.code = slices.Grow(a.code, 1<<10)
	}
	out := (*[longest]byte)(a.code[at : at+longest])
	length := o.put(out, bits)
	out[length%longest] = f.immediate
	a.code = a.code[:at+length+int(f.immediates)]
}

func (a *assembler) vector(op opcode, reg, second, last place) {
	a.emit(form{opcode: op}, reg, second, last)
}

func (a *assembler) vectorWith(op opcode, reg, second, last place, immediate byte) {
	a.emit(form{op, 1, immediate}, reg, second, last)
}

// Move copies a vector.
func (a *assembler) Move(to, from place) {
	if to.InRegister() {
		a.vector(vmovupsLoad, to, unused, from)
	} else {
		a.vector(vmovupsStore, from, unused, to)
	}
}

// indexed appends an instruction whose last operand is the words from a base on, at the index in a register.
func (a *assembler) indexed(bits uint64, base, index place) {
	const scaleByFour = 0x80
	bits ^= (modMemory|hasSIB)<<(8*a.modRMAt) | uint64(index&8)<<11 | uint64(index&16)<<23
	a.begin(bits)
	a.code = append(a.code, scaleByFour|byte(index&7)<<3|byte(baseOf[base.Area()&3]))
	a.displacement(base)
}

// gather loads the words at the given indices from base on. It destroys a spare register.
func (a *assembler) gather(to, base, indices, spare place) {
	bits := a.head(vpgatherdd) ^ a.regBits[to&31]
	if a.wide {
		a.code = append(a.code, 0xc5, 0xfc, 0x46, 0xc8) // kxnorw k1, k0, k0
		bits ^= uint64(k1) << 24
	} else {
		a.vector(vpcmpeqd, spare, spare, spare)
		bits ^= a.secondBits[spare&31]
	}
	a.vector(vpxor, to, to, to) // or the gather would wait for the register's last value
	a.indexed(bits, base, indices)
}

// loadFrom loads the vector that starts as many words past base as the first lane of a register says.
func (a *assembler) loadFrom(to, base, index place) {
	const vmovd, width = 0x7e<<24 | ymm | p66 | map0F | vex, 0x40 << 24
	bits := a.head(vmovd) ^ a.regBits[index&31] ^ a.encode(rax).low
	if a.wide {
		bits ^= width
	} else {
		bits ^= ymm
	}
	a.begin(bits)
	a.inRAX = -1
	a.indexed(a.head(vmovupsLoad)^a.regBits[to&31], base, rax)
}

// test sets the flags for a jump on whether any lane of a register is not zero.
func (a *assembler) test(r place) {
	if !a.wide {
		a.vector(vptest, r, unused, r)
		return
	}
	a.vector(vptestmd, k1, r, r)
	a.code = append(a.code, 0xc5, 0xf8, 0x98, 0xc9) // kortestw k1, k1
}

func (a *assembler) displacement(p place) {
	a.code = binary.LittleEndian.AppendUint32(a.code, uint32(p.Index()*a.slotBytes))
}

// call calls the address stored at entry, with its results going to the frame.
func (a *assembler) call(entry, results place) {
	const pushRDX, popRDX, rexW, lea, group5, callField = 0x52, 0x5a, 0x48, 0x8d, 0xff, 2
	a.code = append(a.code, pushRDX, rexW, lea, modMemory|rdx<<3|rdi)
	a.displacement(results)
	a.code = append(a.code, group5, modMemory|callField<<3|byte(baseOf[entry.Area()&3]))
	a.displacement(entry)
	a.code = append(a.code, popRDX)
}

// The conditions of a jump after a test.
const (
	ifNoLane  = 0x84
	ifAnyLane = 0x85
)

// jump emits a conditional jump, and returns what aim needs to give it a target.
func (a *assembler) jump(condition byte) int {
	a.code = append(a.code, 0x0f, condition, 0, 0, 0, 0)
	return len(a.code)
}

func (a *assembler) aim(jump, target int) {
	binary.LittleEndian.PutUint32(a.code[jump-4:], uint32(target-jump))
}

func (a *assembler) ret() { a.code = append(a.code, opRet) }

const opRet = 0xc3
