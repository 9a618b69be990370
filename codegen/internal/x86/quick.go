package x86

import (
	"encoding/binary"

	"github.com/pounce-gp/pounce/codegen/internal/regalloc"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// This file compiles the steps of a [regalloc.Ring]. Each becomes up to four
// instructions: a load, the op, the widening of a mask, and a store. The first
// three are always written, and then kept or not, since no branch could predict that.

// mostOps is the bits in a set of ops.
const mostOps = 64

// A quickForm is an op's instructions, and masks of all ones for what is true of it.
type quickForm struct {
	head, widener uint64
	// A unary op has no second operand, and one that sets k1 does not write its own register.
	second, reg            uint64
	commutes, binary       place
	overwrites, namesThird place // as the two kinds of select do
	immediate              byte
	immediates, widenerLen uint8
}

func (c *Compiler) setUpQuickForms() {
	const all = ^place(0)
	c.load = c.head(vmovupsLoad)
	for op := range lane.OpCount {
		f, q := forms[op], quickForm{second: ^uint64(0), reg: ^uint64(0), binary: all}
		switch {
		case op == regalloc.Copy:
			f, q.second, q.binary = form{opcode: vmovupsLoad}, 0, 0
		case op == lane.Lookup:
			f = form{opcode: vpermd}
		case op == lane.Select && c.wide:
			f, q.overwrites = form{vpternlogd, 1, choice(secondOperand, thirdOperand, firstOperand)}, all
		case op == lane.Select:
			f, q.namesThird = form{vblendvps, 1, 0}, all
		case op.Operands() == 1:
			q.second, q.binary = 0, 0
		case op.Commutes():
			q.commutes = all
		}
		q.head, q.immediate, q.immediates = c.head(f.opcode), f.immediate, f.immediates
		if widener := c.widener(op); widener != 0 {
			q.head, q.reg = q.head^c.regBits[k1], 0
			q.widener, q.widenerLen = c.head(widener)^c.nearby(k1).low, uint8(c.nearby(k1).length)
		}
		c.quick[op] = q
	}
}

// NewRing returns a ring whose steps the compiler can take.
func (c *Compiler) NewRing(graph *lane.Graph) *regalloc.Ring {
	var ops uint64
	for op := range lane.OpCount {
		if forms[op].opcode != 0 || op == lane.Select {
			ops |= 1 << op
		}
	}
	return regalloc.NewRing(graph, c.registers, mostSteps, ops)
}

// stepBytes is the most that a step takes, and room is the most that is written for one.
const stepBytes, room = 38, 4 * longest

// A plan's code starts at places that fit 16 bits, which spares the checks of bounds.
type quickCode [1<<16 + room]byte

const mostSteps = 1 << 16 / stepBytes

// CompileSteps returns the code of a ring's plan, which is valid until the next call.
func (c *Compiler) CompileSteps(steps []regalloc.Step) []byte {
	var at uint16
	for i := range steps {
		s := &steps[i]
		at += uint16(c.step((*[room]byte)(c.quickCode[at:]), s, place(i&(c.registers-1))))
		if s.Keep != 0 {
			kept := c.encode(s.Keep)
			at += uint16(kept.put((*[longest]byte)(c.quickCode[at:]), c.head(vmovupsStore)^c.regBits[i&(c.registers-1)&31]))
		}
	}
	c.quickCode[at] = opRet
	return c.quickCode[:int(at)+1]
}

// step writes all but the store, and returns the length.
func (c *Compiler) step(out *[room]byte, s *regalloc.Step, to place) int {
	f := &c.quick[s.Op%mostOps]
	swap := (s.A ^ s.B) & f.commutes & inMemory(s.A)
	first, last := s.A^swap, s.B^swap
	if !isNear(first | last) {
		return c.farStep(out, *s, to)
	}
	loads, reg := inMemory(first)&f.binary|f.overwrites, c.regBits[to&31]
	n := c.nearby(first).put((*[longest]byte)(out[:]), c.load^reg) & int(loads) & (longest - 1)

	second := first ^ (first^to)&loads ^ (to^s.C)&f.overwrites
	n += c.nearby(last).put((*[longest]byte)(out[n:]), f.head^reg&f.reg^c.secondBits[second&31]&f.second) & (longest - 1)
	out[n] = f.immediate | byte(s.C<<4&f.namesThird)
	n += int(f.immediates & 1)

	binary.LittleEndian.PutUint64(out[n:], f.widener^reg)
	return n + int(f.widenerLen)
}

func inMemory(p place) place { return place(-int32(p.Area()) >> 31) }

// farStep borrows, for operands that are not in the table, two entries of registers that no CPU has.
func (c *Compiler) farStep(out *[room]byte, s regalloc.Step, to place) int {
	for i, p := range [...]*place{&s.A, &s.B} {
		if spare := spareArea.At(nearPlaces - 1 - i); !isNear(*p) {
			*c.nearby(spare), *p = c.encode(*p), spare
		}
	}
	return c.step(out, &s, to)
}

// spareArea is in memory, and falls on the registers' part of the table.
const spareArea = regalloc.Rows
