package jit

import "github.com/pounce-gp/pounce/codegen/lane"

// A seating lets teams share the lanes of one vector, and so the cost of the
// world's step. An agent's call becomes one for each seat: callee agent*seats + seat.
type seating struct {
	graph                 *lane.Graph
	seats, width, results int
}

// Call implements [lane.Callee].
func (s *seating) Call(agent int, mask, args lane.Value) lane.Value {
	var results []lane.Value
	for seat := range s.seats {
		results = s.merge(results, seat, s.call(agent, seat, mask, args))
	}
	return s.graph.List(results)
}

func (s *seating) call(agent, seat int, mask, args lane.Value) []lane.Value {
	call, results := s.graph.Emit(lane.Call, mask, args, lane.Value(agent*s.seats+seat)), make([]lane.Value, s.results)
	for i := range results {
		results[i] = s.graph.Emit(lane.Result, call, lane.Value(i), 0)
	}
	return results
}

// merge puts some words in the lanes of a seat. Those of the first seat fill all lanes.
func (s *seating) merge(into []lane.Value, seat int, words []lane.Value) []lane.Value {
	if seat == 0 {
		return words
	}
	for i, word := range words {
		into[i] = s.graph.Select(s.graph.Seat(seat*s.width, s.width), word, into[i])
	}
	return into
}

// redirect returns a step or loop in which a callee stands in for the calls.
func redirect(g *lane.Graph, f *lane.Func, callee lane.Callee) (rewritten lane.Func) {
	params := g.Params(f.Params)
	g.Extract(&rewritten, g.Inline(nil, f, params, callee), params)
	rewritten.Loops, rewritten.Carried = f.Loops, f.Carried
	return rewritten
}
