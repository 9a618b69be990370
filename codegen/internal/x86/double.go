package x86

import "github.com/pounce-gp/pounce/codegen/lane"

// This file converts between float32 and float64. The other ops on halves are one instruction each.

// widen gathers a half's four float32s, which are two of the four quadwords, and converts them.
func (c *Compiler) widen(v lane.Value, in lane.Instr) {
	quadwords := [...]byte{0b10_00, 0b11_01}[in.Op-lane.WidenFront]
	to, from, _, _ := c.regs.Assign(v, in.A, in.A, in.A, false)
	c.vectorWith(vpermq, to, unused, from, quadwords)
	c.vector(vcvtps2pd, to, unused, to)
	c.regs.Done(v)
}

func (c *Compiler) narrow(v lane.Value, in lane.Instr) {
	const swapMiddle = 0b11_01_10_00
	a, b := c.regs.Load(in.A), c.regs.Load(in.B)
	front, back := c.regs.Temporary(), c.regs.Temporary()
	c.vector(vcvtpd2ps, front, unused, a)
	c.vector(vcvtpd2ps, back, unused, b)
	c.vectorWith(vinserti128, front, front, back, 1)
	c.vectorWith(vpermq, front, unused, front, swapMiddle)
	c.finish(v, in, front)
}
