// Package lanetest makes random lane functions, and interprets them with
// nothing but [lane.Op.Apply], as the reference for rewrites and back ends.
package lanetest

import (
	"slices"

	"github.com/pounce-gp/pounce/codegen/lane"
)

// A Scope is what a function's Lookup, Call and Loop instructions refer to.
type Scope struct {
	Tables       [][]uint32
	Calls, Loops []*lane.Func
}

// Run returns what the caller of a function gets.
func (s *Scope) Run(f *lane.Func, args []lane.Vector) []lane.Vector {
	args = slices.Clone(args)
	for {
		values := s.values(f, args)
		if !f.Loops || values[f.Results[len(f.Results)-1]] == (lane.Vector{}) {
			return at(values, f.Returned())
		}
		copy(args, at(values, f.Results[:f.Carried]))
	}
}

func at(values []lane.Vector, places []lane.Value) []lane.Vector {
	chosen := make([]lane.Vector, len(places))
	for i, v := range places {
		chosen[i] = values[v]
	}
	return chosen
}

func (s *Scope) values(f *lane.Func, args []lane.Vector) []lane.Vector {
	values, returned := make([]lane.Vector, len(f.Code)), map[lane.Value][]lane.Vector{}
	for v, in := range f.Code {
		switch in.Op {
		case lane.List:
		case lane.Const:
			values[v] = lane.Splat(uint32(in.A))
		case lane.Param:
			values[v] = args[in.A]
		case lane.Call:
			returned[lane.Value(v)] = s.Run(s.Calls[in.C], at(values, f.List(in.B)))
		case lane.Loop:
			returned[lane.Value(v)] = s.Run(s.Loops[in.C], at(values, f.List(in.B)))
		case lane.Result:
			values[v] = returned[in.A][in.B]
		default:
			if in.Op.Double() {
				values[v] = in.Op.ApplyDouble(values[in.A], values[in.B])
				continue
			}
			for i := range lane.Width {
				values[v][i] = s.word(f, in, values, i)
			}
		}
	}
	return values
}

func (s *Scope) word(f *lane.Func, in lane.Instr, values []lane.Vector, i int) uint32 {
	switch a := values[in.A][i]; in.Op {
	case lane.Lookup:
		return s.Tables[in.B][a]
	case lane.Pick:
		return values[f.List(in.B)[a]][i]
	default:
		return in.Op.Apply(a, values[in.B][i], values[in.C][i])
	}
}

// Fold returns a function as a graph rewrites it, with its parameters first.
func (s *Scope) Fold(f *lane.Func) *lane.Func {
	g, folded := lane.NewGraph(s.Tables), new(lane.Func)
	params := make([]lane.Value, f.Params)
	for i := range params {
		params[i] = g.Param(i)
	}
	g.Extract(folded, g.Inline(nil, f, params, nil), params)
	folded.Loops, folded.Carried = f.Loops, f.Carried
	return folded
}
