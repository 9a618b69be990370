package lift

import (
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pounce-gp/pounce/codegen/lane"
)

// A state is everything that is known on one path through a function.
type state struct {
	values map[ssa.Value]value
	memory map[*object]value
	fault  lane.Value
}

func (s *state) clone() *state { return &state{maps.Clone(s.values), maps.Clone(s.memory), s.fault} }

// A point is a place on the paths through a function so far. Paths fork at a
// condition or go on into a join; a point that does neither is where one stands.
type point struct {
	condition       lane.Value
	then, otherwise *point
	join            *point
}

// A path is a state, and the point that it stands at.
type path struct {
	*state
	at *point
}

// gate combines what some points hold into one thing, by the conditions that
// lead from the root to each. All other paths end in elsewhere.
func gate[T comparable](root *point, at map[*point]T, elsewhere T, choose func(lane.Value, T, T) T) T {
	found, known := at[root]
	switch {
	case known:
		return found
	case root.join != nil:
		found = gate(root.join, at, elsewhere, choose)
	case root.then != nil:
		found = choose(root.condition, gate(root.then, at, elsewhere, choose), gate(root.otherwise, at, elsewhere, choose))
	default:
		found = elsewhere
	}
	at[root] = found
	return found
}

// reach returns the mask of the lanes that get from the root to any of the paths.
func (l *lifter) reach(root *point, paths ...path) lane.Value {
	at := map[*point]lane.Value{}
	for _, p := range paths {
		at[p.at] = lane.True
	}
	return gate(root, at, lane.False, l.choose)
}

// join merges paths into one. It is right for the lanes that take any of them.
func (l *lifter) join(root *point, paths []path) path {
	if len(paths) == 1 {
		return paths[0]
	}
	at := map[*point]*state{}
	for _, p := range paths {
		at[p.at] = p.state
	}
	joined := path{gate(root, at, nil, l.mergeStates), new(point)}
	for _, p := range paths {
		p.at.join = joined.at
	}
	return joined
}

func (l *lifter) mergeStates(mask lane.Value, then, otherwise *state) *state {
	if then == nil || then == otherwise {
		return otherwise
	}
	if otherwise == nil {
		return then
	}
	return &state{
		mergeMaps(l, mask, then.values, otherwise.values),
		mergeMaps(l, mask, then.memory, otherwise.memory),
		l.choose(mask, then.fault, otherwise.fault),
	}
}

// mergeMaps takes what only one side has as it is, since the other never reads it.
func mergeMaps[K comparable](l *lifter, mask lane.Value, then, otherwise map[K]value) map[K]value {
	merged := maps.Clone(otherwise)
	for key, v := range then {
		if other, both := otherwise[key]; both {
			v = l.mergeValues(mask, v, other)
		}
		merged[key] = v
	}
	return merged
}

func (l *lifter) mergeValues(mask lane.Value, then, otherwise value) value {
	if slices.Equal(then, otherwise) {
		return then
	}
	merged := make(value, len(then))
	for i := range merged {
		merged[i] = l.mergeCells(mask, then[i], otherwise[i])
	}
	return merged
}

// mostTargets bounds the cells that one pointer may stand for.
const mostTargets = 1 << 12

func (l *lifter) mergeCells(mask lane.Value, then, otherwise cell) cell {
	switch {
	case then == otherwise || mask == lane.True:
		return then
	case mask == lane.False:
		return otherwise
	case then.ref == nil:
		return cell{word: l.choose(mask, then.word, otherwise.word)}
	}
	p, _ := then.ref.(*pointer)
	q, _ := otherwise.ref.(*pointer)
	if p == nil || q == nil || p.object != q.object || p.length != q.length || p.capacity != q.capacity ||
		len(p.offsets)+len(q.offsets) > mostTargets {
		return cell{ref: newOpaque()} // refused only if it is ever used
	}
	merged, index := *p, q.index
	if !slices.Equal(p.offsets, q.offsets) {
		merged.offsets, index = slices.Concat(p.offsets, q.offsets), l.emit(lane.Add, q.index, l.word(len(p.offsets)))
	}
	merged.index = l.graph.Select(mask, p.index, index)
	return cell{ref: &merged}
}

// choose is a select that makes one of the nested selects that && and || give.
func (l *lifter) choose(mask, then, otherwise lane.Value) lane.Value {
	g := l.graph
	if in := g.Instr(then); in.Op == lane.Select && in.C == otherwise {
		return g.Select(l.emit(lane.And, mask, in.A), in.B, otherwise)
	} else if in.Op == lane.Select && in.B == otherwise {
		return g.Select(l.emit(lane.AndNot, in.A, mask), in.C, otherwise)
	}
	if in := g.Instr(otherwise); in.Op == lane.Select && in.B == then {
		return g.Select(l.emit(lane.Or, mask, in.A), then, in.C)
	} else if in.Op == lane.Select && in.C == then {
		return g.Select(l.emit(lane.AndNot, mask, in.A), in.B, then)
	}
	return g.Select(mask, then, otherwise)
}
