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
		c.gatherAll(to, table.First, index)
	}
	c.finish(v, in, to)
}

func (c *Compiler) gatherAll(to, base, indices place) {
	mask := c.regs.Temporary()
	c.vector(vpcmpeqd, mask, mask, mask)
	c.vector(vpxor, to, to, to) // or the gather would wait for the register's last value
	c.gather(to, base, indices, mask)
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
	offsets, to := c.regs.Temporary(), c.regs.Temporary()
	c.vector(vpmulld, offsets, index, c.links.Constants.Splat(uint32(stride*lane.Width)))
	c.vector(vpaddd, offsets, offsets, c.links.LaneNumbers)
	c.gatherAll(to, first, offsets)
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

func (c *Compiler) invoke(v lane.Value, in lane.Instr) {
	callees := c.links.Calls
	if in.Op == lane.Loop {
		callees = c.links.Loops
	}
	callee, args := callees[in.C], c.f.List(in.B)
	for i, arg := range args {
		if in.Op == lane.Loop || i >= len(c.passed) || c.passed[i] != arg {
			c.regs.Store(regalloc.Frame.At(callee.Params+i), arg)
		}
	}
	// A loop may call programs itself, and so change their parameters.
	if c.passed = c.passed[:0]; in.Op == lane.Call {
		c.passed = append(c.passed, args...)
	}
	skippable := c.f.Code[in.A].Op != lane.Const
	if skippable {
		mask := c.regs.Load(in.A)
		c.vector(vptest, mask, unused, mask)
	}
	c.regs.Retire(in.A, v)
	for _, arg := range args {
		c.regs.Retire(arg, v)
	}
	c.regs.EvictAll()
	results := c.regs.Reserve(callee.Results)
	c.regs.Resides(v, results)
	if skippable {
		skip := c.jump(ifNoLane)
		c.call(callee.Entry, results)
		c.aim(skip, len(c.code))
	} else {
		c.call(callee.Entry, results)
	}
}
