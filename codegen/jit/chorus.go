package jit

import (
	"slices"

	"github.com/pounce-gp/pounce/codegen/lane"
)

// A chorus is a seating with four seats, where a call would use only a quarter
// of its lanes. So up to four clones that decide at the same time share one call.
type chorus struct {
	*seating
	team    []int
	args    map[int]lane.Value // of each agent that waits for no other
	results map[int]lane.Value
}

// calleeFor returns what stands in for the calls of a step on some words.
func (s *seating) calleeFor(step *lane.Func, words []lane.Value, team []int) lane.Callee {
	if s.seats != mostSeats {
		return s
	}
	heard := rehearsal{s.graph.List(make([]lane.Value, s.results)), unprompted(step), map[int]lane.Value{}}
	s.graph.Inline(nil, step, words, &heard)
	return &chorus{s, team, heard.args, map[int]lane.Value{}}
}

// unprompted returns the agents that are called once, on arguments that no call affects.
func unprompted(step *lane.Func) map[int]bool {
	agents, late := map[int]bool{}, make([]bool, len(step.Code))
	for v, in := range step.Code {
		operands := in.Operands()
		if in.Op == lane.List {
			operands = step.List(lane.Value(v))
		}
		waits := slices.ContainsFunc(operands, func(operand lane.Value) bool { return late[operand] })
		if late[v] = waits || in.Op == lane.Call || in.Op == lane.Loop; in.Op == lane.Call {
			_, again := agents[int(in.C)]
			agents[int(in.C)] = !again && !waits
		}
	}
	return agents
}

// A rehearsal notes the arguments of some agents.
type rehearsal struct {
	answer lane.Value
	agents map[int]bool
	args   map[int]lane.Value
}

func (r *rehearsal) Call(agent int, mask, args lane.Value) lane.Value {
	if r.agents[agent] && mask == lane.True {
		r.args[agent] = args
	}
	return r.answer
}

// Call implements [lane.Callee].
func (c *chorus) Call(agent int, mask, args lane.Value) lane.Value {
	if clones := c.clonesOf(agent); len(clones) > 1 {
		c.callTogether(clones)
	}
	if results, called := c.results[agent]; called {
		return results
	}
	return c.seating.Call(agent, mask, args)
}

// clonesOf returns an agent and those that can join it, or none if it has been called or must wait.
func (c *chorus) clonesOf(agent int) (clones []int) {
	ready := func(agent int) bool {
		_, known := c.args[agent]
		_, called := c.results[agent]
		return known && !called && agent < len(c.team)
	}
	if !ready(agent) {
		return nil
	}
	clones = []int{agent}
	for other, member := range c.team {
		if other != agent && member == c.team[agent] && ready(other) && len(clones) < c.seats {
			clones = append(clones, other)
		}
	}
	return clones
}

// callTogether makes a call for each seat, in which clone i has the ith quarter of the lanes.
func (c *chorus) callTogether(clones []int) {
	results := make([][]lane.Value, len(clones))
	for seat := range c.seats {
		var args []lane.Value
		for i, clone := range clones {
			args = c.merge(args, i, c.echo(c.graph.Elements(c.args[clone]), seat))
		}
		answers := c.call(clones[0], seat, lane.True, c.graph.List(args))
		for i := range clones {
			results[i] = c.merge(results[i], seat, c.echo(answers, i))
		}
	}
	for i, clone := range clones {
		c.results[clone] = c.graph.List(results[i])
	}
}

func (c *chorus) echo(words []lane.Value, quarter int) (echoes []lane.Value) {
	for _, word := range words {
		echoes = append(echoes, c.graph.Emit(lane.Echo, word, lane.Value(quarter), 0))
	}
	return echoes
}
