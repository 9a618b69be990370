package lift

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pounce-gp/pounce/codegen/lane"
)

func (l *lifter) newObject() *object {
	l.objects++
	return &object{number: l.objects}
}

func (a *activation) pointer(v ssa.Value, s *state) *pointer {
	p, ok := a.value(v, s)[0].ref.(*pointer)
	if !ok {
		a.refuse("where this " + a.domain.TypeName(v.Type()) + " points is not known until run time; keep the data in an array or struct")
	}
	return p
}

// sequence returns a slice, or a pointer to an array as a slice.
func (a *activation) sequence(v ssa.Value, s *state) *pointer {
	p := *a.pointer(v, s)
	if _, isPointer := v.Type().Underlying().(*types.Pointer); isPointer {
		p.length = int(pointee(v.Type()).Underlying().(*types.Array).Len())
		p.capacity = p.length
	}
	return &p
}

func (p *pointer) plus(cells int) *pointer {
	moved := &pointer{object: p.object, index: p.index}
	for _, offset := range p.offsets {
		moved.offsets = append(moved.offsets, offset+cells)
	}
	return moved
}

func (a *activation) slice(in *ssa.Slice, s *state) value {
	base := a.sequence(in.X, s)
	bounds := []int{0, base.length, base.capacity}
	for i, bound := range []ssa.Value{in.Low, in.High, in.Max} {
		known := true
		if bound != nil {
			bounds[i], known = a.whole(a.value(bound, s))
		}
		if !known {
			a.refuse("the bounds of a slice must be constants; index the array instead")
		}
	}
	if !slices.IsSorted(append(bounds, base.capacity)) {
		a.refuse("the bounds of a slice are out of range")
	}
	p := base.plus(bounds[0] * len(leavesOf(in.Type().Underlying().(*types.Slice).Elem())))
	p.length, p.capacity = bounds[1]-bounds[0], bounds[2]-bounds[0]
	return value{{ref: p}}
}

// element points into a sequence. A lane whose index is out of range faults,
// and gets the last element meanwhile.
func (a *activation) element(base *pointer, index ssa.Value, cells int, s *state) *pointer {
	if base.length == 0 {
		a.refuse("an empty array or slice is indexed; give it an element")
	}
	i := a.value(index, s)
	clamped := a.emit(lane.MinU, i[0].word, a.word(base.length-1))
	a.faultIf(a.graph.Not(a.emit(lane.Equal, clamped, i[0].word)), s)
	if len(i) == 2 {
		a.faultIf(a.graph.Not(a.emit(lane.Equal, i[1].word, lane.False)), s)
	}
	if k, ok := a.graph.Constant(clamped); ok {
		return base.plus(int(k) * cells)
	}
	if len(base.offsets)*base.length > mostTargets {
		a.refuse("an array that is indexed at run time can have at most 4096 elements; make it smaller, or pack several values into a word")
	}
	p := &pointer{object: base.object, index: a.emit(lane.Add, a.emit(lane.Mul, base.index, a.word(base.length)), clamped)}
	for _, offset := range base.offsets {
		for k := range base.length {
			p.offsets = append(p.offsets, offset+k*cells)
		}
	}
	return p
}

func (l *lifter) load(p *pointer, cells int, s *state) value {
	contents := p.object.table
	if contents == nil {
		contents = s.memory[p.object]
	}
	loaded := make(value, cells)
	for i := range loaded {
		candidates := make(value, len(p.offsets))
		for k, offset := range p.offsets {
			candidates[k] = contents[offset+i]
		}
		loaded[i] = l.pick(p.index, candidates)
	}
	return loaded
}

func (l *lifter) store(p *pointer, v value, s *state) {
	if p.object.table != nil {
		l.refuse("a package variable is changed; keep what changes in the world")
	}
	contents := slices.Clone(s.memory[p.object])
	for k, offset := range p.offsets {
		chosen := l.emit(lane.Equal, p.index, l.word(k))
		for i, c := range v {
			contents[offset+i] = l.mergeCells(chosen, c, contents[offset+i])
		}
	}
	s.memory[p.object] = contents
}

// A gather costs about as much as 8 selects, or 4 permutes with their selects.
const (
	mostSelected = 8
	mostPermuted = 4 * lane.Width
)

// pick returns the candidate at an index that is in range.
func (l *lifter) pick(index lane.Value, candidates value) cell {
	if !slices.ContainsFunc(candidates, func(c cell) bool { return c != candidates[0] }) {
		return candidates[0]
	}
	var table []uint32
	for _, word := range candidates.words() {
		if bits, ok := l.graph.Constant(word); ok {
			table = append(table, bits)
		}
	}
	// The index of a lane that is not on this path may be anything.
	inRange := l.emit(lane.MinU, index, l.word(len(candidates)-1))
	switch {
	case len(table) == len(candidates):
		return cell{word: l.lookup(inRange, table)}
	case len(candidates) > mostSelected && candidates[0].ref == nil:
		return cell{word: l.emit(lane.Pick, inRange, l.graph.List(candidates.words()))}
	}
	picked := candidates[0]
	for k, c := range candidates[1:] {
		picked = l.mergeCells(l.emit(lane.Equal, index, l.word(k+1)), c, picked)
	}
	return picked
}

func (l *lifter) lookup(index lane.Value, table []uint32) lane.Value {
	if len(table) > lane.Width && len(table) <= mostPermuted {
		padded := slices.Concat(table, make([]uint32, lane.Width))
		within, found := l.emit(lane.And, index, l.word(lane.Width-1)), lane.False
		for from := 0; from < len(table); from += lane.Width {
			reached := l.emit(lane.Greater, index, l.word(from-1))
			if from == 0 {
				reached = lane.True
			}
			found = l.graph.Select(reached, l.lookup(within, padded[from:from+lane.Width]), found)
		}
		return found
	}
	known := slices.IndexFunc(l.graph.Tables, func(t []uint32) bool { return slices.Equal(t, table) })
	if known < 0 {
		known, l.graph.Tables = len(l.graph.Tables), append(l.graph.Tables, table)
	}
	return l.emit(lane.Lookup, index, lane.Value(known))
}
