package x86

import (
	"encoding/binary"
	"slices"

	"github.com/pounce-gp/pounce/codegen/internal/regalloc"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// This file compiles kernels: loops over rows, threaded along a tape.
//
// RDX points at the current step, whose 32-bit words are a variant and its
// operands. An odd operand is twice the index of a scalar, plus 1. An even one
// is twice the index of a place, which is an address and a mask for the offset.
// A kernel ends by jumping to the entry of the next step's variant. It changes
// RAX, RBX, RCX, RDX and R8 to R13.

// The addresses and counts that a frame of kernels begins with, eight bytes each.
const (
	PlacesAt = iota
	ScalarsAt
	OffsetAt  // the bytes of a column before the first row
	WholeAt   // the bytes that the main loop takes
	AllAt     // the bytes of all rows
	MaskAt    // a word for each row, which is 0 past the last one
	StoppedAt // the step at which the tape stopped
	EntriesAt // the entry of each variant
)

// An Operand says how a kernel uses a word of its step.
type Operand uint8

// The kinds of operand.
const (
	Rows Operand = iota
	Scalar
	Sums
)

// A Kernel is the code for some operands. Its functions take their parameters
// from, and put their results in, the places that their layouts list.
type Kernel struct {
	Operands []Operand
	// Main takes Vectors vectors of rows at a time. Tail, which may be nil, takes TailVectors.
	Main, Tail             *lane.Func
	MainLayout, TailLayout regalloc.Layout
	Vectors, TailVectors   int
	// Slots is the first of the frame's slots that hold scalars and addresses, one an operand.
	Slots int
}

const (
	rax, rcx, rbx = 0, 1, 3
	r8, r14       = 8, 14

	// The opcodes of instructions that take a register and memory.
	opAdd, opAnd, opCompare, opStore, opLoad = 0x03, 0x23, 0x3b, 0x89, 0x8b

	ifBelow, ifNotBelow = 0x82, 0x83

	vbroadcastss opcode = 0x18<<24 | ymm | p66 | map0F38 | vex
)

// A base is where an operand's address is: in a register, or else at some bytes into the frame.
type base struct {
	register uint8
	at       int32
}

// Start returns the code that begins a tape.
func (c *Compiler) Start() []byte {
	c.code = c.code[:0]
	c.inFrame(opLoad, rbx, 8*PlacesAt)
	c.dispatch()
	return c.code
}

// Stop returns the code that notes the current step and returns to Go.
func (c *Compiler) Stop() []byte {
	c.code = c.code[:0]
	c.inFrame(opStore, rdx, 8*StoppedAt)
	c.ret()
	return c.code
}

// CompileKernel is like [Compiler.Compile]. The operand after the last is the mask of the rows.
func (c *Compiler) CompileKernel(k *Kernel, links *regalloc.Links) (code []byte, slots int) {
	c.code, c.links, c.bases = c.code[:0], links, c.bases[:0]
	register := uint8(r8)
	for i, operand := range k.Operands {
		slot := regalloc.Frame.At(k.Slots + i)
		b := base{at: int32(slot.Index() * c.slotBytes)}
		c.code = binary.LittleEndian.AppendUint32(append(c.code, opLoad, modMemory|rax<<3|rdx), uint32(4+4*i))
		if operand == Scalar {
			c.inFrame(opLoad, rcx, 8*ScalarsAt)
			c.begin(c.head(vbroadcastss) | (modMemory|hasSIB)<<(8*c.modRMAt))
			c.code = append(c.code, 0x41, 0xfe, 0xff, 0xff, 0xff) // [rcx+2*rax-2]
			c.Move(slot, 0)
		} else {
			if register < r14 {
				b.register, register = register, register+1
			}
			c.locate(b)
		}
		c.bases = append(c.bases, b)
	}
	c.bases = append(c.bases, base{at: 8 * MaskAt})
	c.code = append(c.code, 0x31, modRegister|rcx<<3|rcx) // xor
	slots = c.loop(k.Main, k.MainLayout, k.Vectors, WholeAt)
	if k.Tail != nil {
		slots = max(slots, c.loop(k.Tail, k.TailLayout, k.TailVectors, AllAt))
	}
	c.advance(rdx, 4+4*len(k.Operands))
	c.dispatch()
	return c.code, slots
}

// locate works out the address of the place whose operand is in RAX.
func (c *Compiler) locate(b base) {
	const placeSIB = 0xc0 | rax<<3 | rbx // rbx+8*rax
	to := b.register
	if to == 0 {
		to = rcx
	}
	c.code = append(c.code, rex(to), opLoad, 0x40|to&7<<3|hasSIB, placeSIB, 8)
	c.inFrame(opAnd, to, 8*OffsetAt)
	c.code = append(c.code, rex(to), opAdd, to&7<<3|hasSIB, placeSIB)
	if b.register == 0 {
		c.inFrame(opStore, rcx, b.at)
	}
}

// loop runs a function until RCX, which counts the bytes done, reaches a limit.
func (c *Compiler) loop(f *lane.Func, layout regalloc.Layout, vectors int, limit int32) (slots int) {
	c.inFrame(opCompare, rcx, 8*limit)
	skip := c.jump(ifNotBelow)
	c.inRAX, c.held = -1, c.held[:0]
	if limit == WholeAt {
		c.holdSums(layout, vectors)
	}
	top := len(c.code)
	c.inRAX = -1
	c.body(f, layout, c.registers-len(c.held))
	c.advance(rcx, vectors*c.slotBytes)
	c.inFrame(opCompare, rcx, 8*limit)
	c.aim(c.jump(ifBelow), top)
	for i, home := range c.held {
		c.Move(home, place(c.registers-1-i))
	}
	c.aim(skip, len(c.code))
	return c.regs.Slots()
}

// holdSums moves a few sums to the last registers, in the layout too. Through
// memory each round would wait for the store of the one before. With more sums,
// a round is long enough to hide that.
func (c *Compiler) holdSums(layout regalloc.Layout, vectors int) {
	for _, to := range layout.To {
		if to.Area() == regalloc.Sums {
			c.held = append(c.held, to)
		}
	}
	if len(c.held) > c.registers/vectors {
		c.held = c.held[:0]
	}
	for i, home := range c.held {
		register := place(c.registers - 1 - i)
		c.Move(register, home)
		layout.From[slices.Index(layout.From, home)], layout.To[slices.Index(layout.To, home)] = register, register
	}
}

func rex(register uint8) byte { return 0x48 | register>>3<<2 }

func (a *assembler) inFrame(op, register uint8, at int32) {
	if at < 1<<7 {
		a.code = append(a.code, rex(register), op, 0x40|register&7<<3|rdi, byte(at))
		return
	}
	a.code = binary.LittleEndian.AppendUint32(append(a.code, rex(register), op, modMemory|register&7<<3|rdi), uint32(at))
}

func (a *assembler) advance(register uint8, bytes int) {
	a.code = binary.LittleEndian.AppendUint32(append(a.code, rex(0), 0x81, modRegister|register), uint32(bytes))
}

func (a *assembler) dispatch() {
	a.code = append(a.code, opLoad, rax<<3|rdx, 0xff, 0x64, 0xc0|rax<<3|rdi, 8*EntriesAt) // jmp [rdi+8*rax+entries]
}

// vectorOfOperand appends an instruction whose last place is in the rows or sums of an operand.
func (a *assembler) vectorOfOperand(bits uint64, last place) {
	operand, vector := last.Operand()
	b := a.bases[operand]
	if b.register == 0 && a.inRAX != operand {
		a.inRAX = operand
		a.inFrame(opLoad, rax, b.at)
	}
	index := byte(rcx)
	if last.Area() == regalloc.Sums {
		index = hasSIB // which as an index means none
	}
	bits ^= uint64(b.register&8)<<10 | hasSIB<<(8*a.modRMAt)
	sib := index<<3 | b.register&7
	if short := a.shortDisplacement(vector); short < 1<<7 {
		a.begin(bits | modShort<<(8*a.modRMAt))
		a.code = append(a.code, sib, byte(short))
	} else {
		a.begin(bits | modMemory<<(8*a.modRMAt))
		a.code = binary.LittleEndian.AppendUint32(append(a.code, sib), uint32(vector*a.slotBytes))
	}
}
