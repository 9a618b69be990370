package jit

import "github.com/pounce-gp/pounce/codegen/lane"

// mostSeats is how many teams may share a vector. Each adds a call for every agent.
const mostSeats = 4

// A seating lets teams that play few cases share the lanes of one vector, and so
// the cost of the world's step. An agent's call becomes one for each seat, and
// every lane takes the results of the last seat that serves it.
type seating struct {
	graph          *lane.Graph
	seats, results int
}

// seat returns a function in which callee agent*seats + s runs the agent of seat s.
func (s *seating) seat(f *lane.Func) lane.Func { return recall(s.graph, f, s) }

// Call implements [lane.Callee].
func (s *seating) Call(agent int, mask, args lane.Value) lane.Value {
	g, first := s.graph, agent*s.seats
	call, results := g.Emit(lane.Call, mask, args, lane.Value(first)), make([]lane.Value, s.results)
	for i := range results {
		results[i] = g.Emit(lane.Result, call, lane.Value(i), 0)
	}
	for callee := first + 1; callee < first+s.seats && mask != lane.False; callee++ {
		served := g.Served(callee)
		call = g.Emit(lane.Call, served, args, lane.Value(callee))
		for i := range results {
			results[i] = g.Select(served, g.Emit(lane.Result, call, lane.Value(i), 0), results[i])
		}
	}
	return g.List(results)
}

// recall returns a step or loop in which a callee stands in for the calls.
func recall(g *lane.Graph, f *lane.Func, callee lane.Callee) (rewritten lane.Func) {
	params := g.Params(f.Params)
	g.Extract(&rewritten, g.Inline(nil, f, params, callee), params)
	rewritten.Loops, rewritten.Carried = f.Loops, f.Carried
	return rewritten
}
