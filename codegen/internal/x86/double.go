package x86

import "github.com/pounce-gp/pounce/codegen/lane"

// This file converts between float32 and float64. The other ops on halves are one instruction each.

// laneOf returns the lane that has the ith number of the front half, and then of the back half.
func (c *Compiler) laneOf(i int) int {
	half := c.links.Constants.Lanes / 2
	return i%half/2*4 + i%2 + i/half*2
}

// permute sets each lane of a register to the lane of another that an order names.
func (c *Compiler) permute(to, from place, order func(i int) int) {
	c.Move(to, c.pattern(func(i int) uint32 { return uint32(order(i)) }))
	c.vector(vpermd, to, to, from)
}

// widen gathers a half's float32s in the lower lanes, and converts them.
func (c *Compiler) widen(v lane.Value, in lane.Instr) {
	lanes := c.links.Constants.Lanes
	from, to := c.regs.Load(in.A), c.regs.Temporary()
	c.permute(to, from, func(i int) int { return c.laneOf((i + int(in.Op-lane.WidenFront)*lanes/2) % lanes) })
	c.vector(vcvtps2pd, to, unused, to)
	c.regs.Retire(in.A, v)
	c.regs.Define(v, to)
}

func (c *Compiler) narrow(v lane.Value, in lane.Instr) {
	a, b := c.regs.Load(in.A), c.regs.Load(in.B)
	front, back := c.regs.Temporary(), c.regs.Temporary()
	c.vector(vcvtpd2ps, front, unused, a)
	c.vector(vcvtpd2ps, back, unused, b)
	c.setUpperHalf(front, back)
	c.permute(back, front, func(i int) int { return i/4*2 + i%2 + i%4/2*c.links.Constants.Lanes/2 })
	c.finish(v, in, back)
}
