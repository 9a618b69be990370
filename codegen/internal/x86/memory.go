package x86

import (
	"github.com/pounce-gp/pounce/codegen/internal/regalloc"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// This file compiles the ops that go through memory: tables, arrays and calls.

func (c *Compiler) lookup(v lane.Value, in lane.Instr) {
	table, index := c.links.Tables[in.B], c.regs.Load(in.A)
	to := c.regs.Temporary()
	if table.Short {
		c.vector(vpermd, to, index, table.First)
	} else {
		c.gather(to, table.First, index, c.regs.Temporary())
	}
	c.finish(v, in, to)
}

func (c *Compiler) pick(v lane.Value, in lane.Instr) {
	elements := c.f.List(in.B)
	first, stride := c.evenlySpaced(elements)
	if stride <= 0 {
		first, stride = c.regs.Reserve(len(elements)), 1
		for i, element := range elements {
			c.regs.Store(first+place(i), element)
		}
	}
	index := c.regs.Load(in.A)
	offsets, to, spare := c.regs.Temporary(), c.regs.Temporary(), c.regs.Temporary()
	c.vector(vpmulld, offsets, index, c.links.Constants.Splat(uint32(stride*c.links.Constants.Lanes)))
	// A gather costs dozens of loads. One is enough if all lanes have the same index, such as the time.
	c.loadFrom(to, first, offsets)
	c.vector(vpbroadcastd, spare, unused, index)
	c.vector(vpxor, spare, spare, index)
	c.test(spare)
	same := c.jump(ifNoLane)
	c.vector(vpaddd, offsets, offsets, c.links.LaneNumbers)
	c.gather(to, first, offsets, spare)
	c.aim(same, len(c.code))
	for _, element := range elements {
		c.regs.Retire(element, v)
	}
	c.finish(v, in, to)
}

// evenlySpaced finds parameters that can be gathered from where they lie. The
// stride is not positive if the elements are anything else.
func (c *Compiler) evenlySpaced(elements []lane.Value) (first place, stride int) {
	start := c.f.Code[elements[0]].A
	step := c.f.Code[elements[len(elements)-1]].A - c.f.Code[elements[max(len(elements)-2, 0)]].A
	for i, element := range elements {
		if in := c.f.Code[element]; in.Op != lane.Param || in.A != start+lane.Value(i)*step {
			return 0, 0
		}
	}
	return c.regs.Home(elements[0]), int(step)
}

// callLoop keeps the way round the loop cheap, since many loops serve rare cases.
func (c *Compiler) callLoop(v lane.Value, in lane.Instr) {
	callee, args := c.links.Loops[in.C], c.f.List(in.B)
	results := c.regs.Reserve(callee.Results)
	c.test(c.regs.Load(in.A))
	skip := c.jump(ifNoLane)
	c.regs.Detour(regalloc.Frame.At(callee.Params), args, func() { c.call(callee.Entry, results) })
	c.aim(skip, len(c.code))
	c.retireCall(v, in, results)
	c.passed = c.passed[:0] // the loop may have run programs
}

func (c *Compiler) callProgram(v lane.Value, in lane.Instr) {
	callee, args := c.links.Calls[in.C], c.f.List(in.B)
	for i, arg := range args {
		if i >= len(c.passed) || c.passed[i] != arg {
			c.regs.Store(regalloc.Frame.At(callee.Params+i), arg)
		}
	}
	c.passed = append(c.passed[:0], args...)
	skippable := c.f.Code[in.A].Op != lane.Const
	if skippable {
		c.test(c.regs.Load(in.A))
	}
	results := c.regs.Reserve(callee.Results)
	c.retireCall(v, in, results)
	c.regs.EvictAll()
	if skippable {
		skip := c.jump(ifNoLane)
		c.call(callee.Entry, results)
		c.aim(skip, len(c.code))
	} else {
		c.call(callee.Entry, results)
	}
}

func (c *Compiler) retireCall(v lane.Value, in lane.Instr, results place) {
	c.regs.Retire(in.A, v)
	for _, arg := range c.f.List(in.B) {
		c.regs.Retire(arg, v)
	}
	c.regs.Resides(v, results)
}
