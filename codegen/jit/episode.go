package jit

import (
	"slices"

	"github.com/pounce-gp/pounce/codegen/lane"
)

// An episode is the world's step made into a loop.
//
// Its parameters are the control words, the words of the world that the step
// changes, and those that it only reads. A lane whose episode is over keeps its
// words while the others go on.
type episode struct {
	step *lane.Func
	// changed and read are positions among the world's words.
	changed, read []int
	// settled has the read-only words that were the same in every case so far,
	// such as an experiment's settings. They are compiled in as constants.
	settled []settledWord
}

type settledWord struct {
	position int
	word     uint32
}

// The control words.
const (
	activeSlot = iota // the mask of lanes whose episode goes on
	faultSlot
	executionsSlot
	stepsLeftSlot // before the native call returns
	controlSlots
)

// newEpisode takes every word that could be a setting to be one, with the
// value that it has in the first lane of the given vectors, which are [lane.Width] wide.
func newEpisode(step *lane.Func, world []uint32) *episode {
	e := &episode{step: step}
	used, picked := operandsOf(step), make([]bool, len(step.Code))
	for _, in := range step.Code {
		if in.Op == lane.Pick {
			for _, element := range step.List(in.B) {
				picked[element] = true
			}
		}
	}
	// The step's code starts with its parameters, so a word's position is its value.
	for i, result := range step.Results {
		used[result] = used[result] || int(result) != i || i >= step.Params
	}
	for position, result := range step.Results[:step.Params] {
		switch {
		case int(result) != position:
			e.changed = append(e.changed, position)
		case picked[position]: // an array is gathered from where it lies
			e.read = append(e.read, position)
		case used[position]:
			e.settled = append(e.settled, settledWord{position, world[position*lane.Width]})
		}
	}
	return e
}

// operandsOf returns, for each value of a function, whether an instruction reads it.
func operandsOf(f *lane.Func) []bool {
	used := make([]bool, len(f.Code))
	for _, in := range f.Code {
		for _, operand := range in.Operands() {
			used[operand] = true
		}
	}
	for _, element := range f.Lists {
		used[element] = true
	}
	return used
}

// positions returns the words of the world that the loop takes, and then the settled ones.
func (e *episode) positions() []int {
	positions := slices.Concat(e.changed, e.read)
	for _, s := range e.settled {
		positions = append(positions, s.position)
	}
	return positions
}

// unsettle gives up the words that differ in the given vectors, and reports whether there were any.
func (e *episode) unsettle(vectors []uint32, lanes int) bool {
	before, kept := len(e.settled), e.settled[:0]
	for i, s := range e.settled {
		var differs uint32
		for _, word := range vectors[i*lanes:][:lanes] {
			differs |= word ^ s.word
		}
		if differs == 0 {
			kept = append(kept, s)
		} else {
			e.read = append(e.read, s.position)
			slices.Sort(e.read)
		}
	}
	e.settled = kept
	return len(kept) < before
}

// loop returns the function that plays one court, until no lane is active or its steps run out.
func (e *episode) loop(s *seating, team []int) *lane.Func {
	g := s.graph
	g.Reset()
	params := g.Params(controlSlots + len(e.changed) + len(e.read))
	before := make([]lane.Value, e.step.Params)
	for i, position := range slices.Concat(e.changed, e.read) {
		before[position] = params[controlSlots+i]
	}
	for _, s := range e.settled {
		before[s.position] = g.Const(s.word)
	}
	after := g.Inline(nil, e.step, before, s.calleeFor(e.step, before, team))
	done, fault, executions := after[len(before)], after[len(before)+1], after[len(before)+2]

	active := params[activeSlot]
	fault = g.Emit(lane.And, active, fault, 0)
	results := make([]lane.Value, controlSlots)
	results[activeSlot] = g.Emit(lane.AndNot, g.Emit(lane.Or, done, fault, 0), active, 0)
	results[faultSlot] = g.Emit(lane.Or, params[faultSlot], fault, 0)
	results[executionsSlot] = g.Emit(lane.Add, params[executionsSlot], g.Emit(lane.And, active, executions, 0), 0)
	results[stepsLeftSlot] = g.Emit(lane.Add, params[stepsLeftSlot], lane.True, 0)
	for _, position := range e.changed {
		results = append(results, g.Overwrite(active, after[position], before[position]))
	}
	again := g.Emit(lane.And, results[activeSlot], g.Emit(lane.Greater, results[stepsLeftSlot], lane.False, 0), 0)

	loop := new(lane.Func)
	// Calls come as early as they can, since no register survives one.
	var calls []lane.Value
	for v := range lane.Value(g.Len()) {
		if g.Instr(v).Op == lane.Call {
			calls = append(calls, v)
		}
	}
	g.Extract(loop, slices.Concat(calls, results, []lane.Value{again}), params)
	loop.Results = loop.Results[len(calls):]
	loop.Loops, loop.Carried = true, len(results)
	return loop
}
