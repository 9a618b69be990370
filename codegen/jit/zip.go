package jit

import (
	"slices"

	"github.com/pounce-gp/pounce/codegen/lane"
)

// abreast is how many vectors a native call plays.
const abreast = 2

// zip returns a loop that does the work of several, a stretch of each in turn. A
// step is mostly one long chain of dependent instructions, and the CPU can run
// another chain beside it.
//
// The carried parameters of all come first, and then the others of all. Each
// has callees and loops of its own. The loop goes on while any would, so
// another round must do no harm to one that has finished.
func zip(loop *lane.Func, each offsets) *lane.Func {
	z := zipper{loop: loop, each: each, f: &lane.Func{Params: abreast * loop.Params, Loops: true, Carried: abreast * loop.Carried}}
	for from := 0; from < len(loop.Code); {
		to := endOfStretch(loop.Code, from)
		for nth := range z.copies {
			for _, in := range loop.Code[from:to] {
				z.copy(in, nth)
			}
		}
		from = to
	}
	var again lane.Value
	for nth, copies := range z.copies {
		for _, result := range loop.Results[:loop.Carried] {
			z.f.Results = append(z.f.Results, copies[result])
		}
		if own := copies[loop.Results[loop.Carried]]; nth == 0 {
			again = own
		} else {
			z.f.Code = append(z.f.Code, lane.Instr{Op: lane.Or, A: again, B: own})
			again = lane.Value(len(z.f.Code) - 1)
		}
	}
	z.f.Results = append(z.f.Results, again)
	return z.f
}

// stretch is how many operations of one loop come before as many of the next.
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
	each    offsets
	copies  [abreast][]lane.Value // of the loop's values
}

func (z *zipper) copy(in lane.Instr, nth int) {
	copies := z.copies[nth]
	for _, operand := range []*lane.Value{&in.A, &in.B, &in.C}[:in.Op.Operands()] {
		*operand = copies[*operand]
	}
	switch carried := z.loop.Carried; {
	case (in.Op == lane.Const || in.Op == lane.Seat) && nth > 0:
		z.copies[nth] = append(copies, z.copies[0][len(copies)])
		return
	case in.Op == lane.Param && int(in.A) < carried:
		in.A += lane.Value(nth * carried)
	case in.Op == lane.Param:
		in.A += lane.Value((abreast-1)*carried + nth*(z.loop.Params-carried))
	case in.Op == lane.List:
		elements := z.loop.Lists[in.A : in.A+in.B]
		in.A = lane.Value(len(z.f.Lists))
		for _, element := range elements {
			z.f.Lists = append(z.f.Lists, copies[element])
		}
	}
	z.copies[nth] = append(copies, lane.Value(len(z.f.Code)))
	z.f.Code = append(z.f.Code, z.each.apply(in, nth))
}

// offsets is how many callees and loops each of the zipped loops has.
type offsets struct{ callees, loops int }

func (o offsets) apply(in lane.Instr, nth int) lane.Instr {
	switch in.Op {
	case lane.Call:
		in.C += lane.Value(nth * o.callees)
	case lane.Loop:
		in.C += lane.Value(nth * o.loops)
	}
	return in
}

// repeat returns a copy of some inner loops for each of the zipped ones, since a loop may call programs.
func (o offsets) repeat(loops []lane.Func) (all []lane.Func) {
	for nth := range abreast {
		for _, loop := range loops {
			loop.Code = slices.Clone(loop.Code)
			for i, in := range loop.Code {
				loop.Code[i] = o.apply(in, nth)
			}
			all = append(all, loop)
		}
	}
	return all
}
