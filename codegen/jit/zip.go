package jit

import (
	"slices"

	"github.com/pounce-gp/pounce/codegen/lane"
)

// zip returns a loop that does the work of two, a stretch of each in turn. A
// step is mostly one long chain of dependent instructions, and the CPU can run
// a second chain beside it.
//
// The carried parameters of both come first, and then the others of both. The
// second has programs and loops of its own. The loop goes on while
// either would, so another round must do no harm to one that has finished.
func zip(loop *lane.Func, second offsets) *lane.Func {
	z := zipper{loop: loop, second: second, f: &lane.Func{Params: 2 * loop.Params, Loops: true, Carried: 2 * loop.Carried}}
	for from := 0; from < len(loop.Code); {
		to := endOfStretch(loop.Code, from)
		for half := range z.copies {
			for _, in := range loop.Code[from:to] {
				z.copy(in, half)
			}
		}
		from = to
	}
	for _, copies := range z.copies {
		for _, result := range loop.Results[:loop.Carried] {
			z.f.Results = append(z.f.Results, copies[result])
		}
	}
	again := loop.Results[loop.Carried]
	z.f.Results = append(z.f.Results, lane.Value(len(z.f.Code)))
	z.f.Code = append(z.f.Code, lane.Instr{Op: lane.Or, A: z.copies[0][again], B: z.copies[1][again]})
	return z.f
}

// stretch is how many operations of one half come before as many of the other.
// Fewer overlap better, but hold more registers.
const stretch = 4

// endOfStretch keeps successive calls together, since they share arguments.
func endOfStretch(code []lane.Instr, from int) int {
	operations := 0
	for to := from; to < len(code); to++ {
		if code[to].Op.Arithmetic() {
			if operations++; operations > stretch {
				return to
			}
		}
	}
	return len(code)
}

type zipper struct {
	loop, f *lane.Func
	second  offsets
	copies  [2][]lane.Value // of the loop's values
}

func (z *zipper) copy(in lane.Instr, half int) {
	copies := z.copies[half]
	for _, operand := range []*lane.Value{&in.A, &in.B, &in.C}[:in.Op.Operands()] {
		*operand = copies[*operand]
	}
	switch carried := z.loop.Carried; {
	case in.Op == lane.Const && half == 1:
		z.copies[1] = append(copies, z.copies[0][len(copies)])
		return
	case in.Op == lane.Param && int(in.A) < carried:
		in.A += lane.Value(half * carried)
	case in.Op == lane.Param:
		in.A += lane.Value(carried + half*(z.loop.Params-carried))
	case half == 1 && (in.Op == lane.Call || in.Op == lane.Loop):
		in = z.second.apply(in)
	case in.Op == lane.List:
		elements := z.loop.Lists[in.A : in.A+in.B]
		in.A = lane.Value(len(z.f.Lists))
		for _, element := range elements {
			z.f.Lists = append(z.f.Lists, copies[element])
		}
	}
	z.copies[half] = append(copies, lane.Value(len(z.f.Code)))
	z.f.Code = append(z.f.Code, in)
}

// offsets is where the programs and the loops of the second half begin.
type offsets struct{ agents, loops int }

func (o offsets) apply(in lane.Instr) lane.Instr {
	switch in.Op {
	case lane.Call:
		in.C += lane.Value(o.agents)
	case lane.Loop:
		in.C += lane.Value(o.loops)
	}
	return in
}

// doubled returns a module with a copy of each loop for the second half, since a loop may call programs.
func (o offsets) doubled(module *lane.Module) *lane.Module {
	both := *module
	both.Loops = slices.Clip(both.Loops)
	for _, loop := range module.Loops {
		loop.Code = slices.Clone(loop.Code)
		for i, in := range loop.Code {
			loop.Code[i] = o.apply(in)
		}
		both.Loops = append(both.Loops, loop)
	}
	return &both
}
