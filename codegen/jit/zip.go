package jit

import "github.com/pounce-gp/pounce/codegen/lane"

// zip returns a loop that does the work of two, an instruction of each in turn.
// A step is mostly one long chain of dependent instructions, so a second chain
// beside it comes almost free.
//
// The carried parameters of both come first, and then the others of both. The
// second calls the programs from number agents on. The loop goes on while
// either would, so another round must do no harm to one that has finished.
func zip(loop *lane.Func, agents int) *lane.Func {
	f := &lane.Func{Params: 2 * loop.Params, Loops: true, Carried: 2 * loop.Carried}
	for _, in := range loop.Code {
		for half := range lane.Value(2) {
			f.Code = append(f.Code, zipped(f, loop, in, half, agents))
		}
	}
	for half := range lane.Value(2) {
		for _, result := range loop.Results[:loop.Carried] {
			f.Results = append(f.Results, 2*result+half)
		}
	}
	again := loop.Results[loop.Carried]
	f.Results = append(f.Results, lane.Value(len(f.Code)))
	f.Code = append(f.Code, lane.Instr{Op: lane.Or, A: 2 * again, B: 2*again + 1})
	return f
}

func zipped(f, loop *lane.Func, in lane.Instr, half lane.Value, agents int) lane.Instr {
	for _, operand := range []*lane.Value{&in.A, &in.B, &in.C}[:in.Op.Operands()] {
		*operand = 2**operand + half
	}
	switch carried := lane.Value(loop.Carried); {
	case in.Op == lane.Param && in.A < carried:
		in.A += half * carried
	case in.Op == lane.Param:
		in.A += carried + half*(lane.Value(loop.Params)-carried)
	case in.Op == lane.Call:
		in.C += half * lane.Value(agents)
	case in.Op == lane.List:
		elements := loop.Lists[in.A : in.A+in.B]
		in.A = lane.Value(len(f.Lists))
		for _, element := range elements {
			f.Lists = append(f.Lists, 2*element+half)
		}
	}
	return in
}
