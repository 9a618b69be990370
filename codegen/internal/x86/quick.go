package x86

import (
	"encoding/binary"
	"slices"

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
	return regalloc.NewRing(graph, c.registers, ops)
}

// CompileSteps returns the code of a ring's plan, which is valid until the next call.
func (c *Compiler) CompileSteps(steps []regalloc.Step) []byte {
	const room = 4 * longest
	code := slices.Grow(c.code[:0], room*(len(steps)+1))
	code = code[:cap(code)]
	at, load, store, lastRegister := 0, c.head(vmovupsLoad), c.head(vmovupsStore), c.registers-1
	for i := range steps {
		s := &steps[i]
		f, to := &c.quick[s.Op%mostOps], place(i&lastRegister)&31
		out := (*[room]byte)(code[at:])
		swap := (s.A ^ s.B) & f.commutes & inMemory(s.A)
		first, last := s.A^swap, s.B^swap
		loaded, operand := c.nearby(first), c.nearby(last)
		if !isNear(first | last) {
			loaded, operand = c.far(first, last)
		}
		loads, reg := inMemory(first)&f.binary|f.overwrites, c.regBits[to]
		n := loaded.put((*[longest]byte)(out[:]), load^reg) & int(loads) % longest

		second := first ^ (first^to)&loads ^ (to^s.C)&f.overwrites
		n += operand.put((*[longest]byte)(out[n:]), f.head^reg&f.reg^c.secondBits[second&31]&f.second) & (longest - 1)
		out[n] = f.immediate | byte(s.C<<4&f.namesThird)
		n += int(f.immediates & 1)

		binary.LittleEndian.PutUint64(out[n:], f.widener^reg)
		at += n + int(f.widenerLen)
		if s.Keep != 0 {
			kept := c.encode(s.Keep)
			at += kept.put((*[longest]byte)(code[at:]), store^reg)
		}
	}
	c.code = code[:at]
	c.ret()
	return c.code
}

func inMemory(p place) place { return place(-int32(p.Area()) >> 31) }

//go:noinline
func (c *Compiler) far(first, last place) (*operand, *operand) {
	c.distant = [2]operand{c.encode(first), c.encode(last)}
	return &c.distant[0], &c.distant[1]
}
