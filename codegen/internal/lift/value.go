package lift

import (
	"fmt"
	"go/constant"
	"go/types"
	"math"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pounce-gp/pounce/codegen/lane"
)

// A value is a Go value, flattened into cells. Values are never changed in place.
type value []cell

// A cell is a word or, if ref is set, a pointer, slice or function.
type cell struct {
	word lane.Value
	ref  reference
}

// A reference is one of the types below. They are all comparable.
type reference interface{ isReference() }

type (
	// opaque is anything that the lifter cannot see into, nil included. No two
	// that it makes are equal, so writing one over another shows as a change.
	opaque struct{ identity *byte }
	// programs is the parameter of the step that runs an agent's program.
	programs struct{}
	// A lazyArgument runs a subtree.
	lazyArgument struct {
		position int
		result   types.Type
		agent    *value // as the primitive found it
	}
	closure struct {
		function *ssa.Function
		bindings []value
	}
	// A pointer is the cell offsets[index] of an object. It is also a slice,
	// whose length must be the same in all lanes.
	pointer struct {
		object           *object
		offsets          []int
		index            lane.Value
		length, capacity int
	}
)

func (opaque) isReference()       {}
func (programs) isReference()     {}
func (lazyArgument) isReference() {}
func (*closure) isReference()     {}
func (*pointer) isReference()     {}

func newOpaque() opaque { return opaque{new(byte)} }

// An object is a variable. A state holds its value, unless it is a constant table.
type object struct {
	number int // for a fixed order
	table  value
	local  *ssa.Alloc
}

func pointerTo(o *object) value { return value{{ref: &pointer{object: o, offsets: []int{0}}}} }

func wordsValue(words ...lane.Value) value {
	v := make(value, len(words))
	for i, word := range words {
		v[i].word = word
	}
	return v
}

// words returns the cells that are words.
func (v value) words() []lane.Value {
	var words []lane.Value
	for _, c := range v {
		if c.ref == nil {
			words = append(words, c.word)
		}
	}
	return words
}

// top returns the word of a number that holds its sign.
func (v value) top() lane.Value { return v[len(v)-1].word }

func (v value) at(positions []int) []lane.Value {
	words := make([]lane.Value, len(positions))
	for i, position := range positions {
		words[i] = v[position].word
	}
	return words
}

// A leaf is the kind of a cell.
type leaf uint8

const (
	integerLeaf leaf = iota // bools too
	floatLeaf
	halfFloatLeaf // half of a float64
	otherLeaf
)

// amd64 gives the sizes of int and uint; the jit runs only where they have 64 bits.
var amd64 = types.SizesFor("gc", "amd64")

// leavesOf flattens a type, in the order that the jit packs a world.
func leavesOf(t types.Type) []leaf {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		switch {
		case t.Kind() == types.Float32:
			return []leaf{floatLeaf}
		case t.Kind() == types.Float64:
			return []leaf{halfFloatLeaf, halfFloatLeaf}
		case t.Info()&types.IsBoolean != 0:
			return []leaf{integerLeaf}
		case t.Info()&types.IsInteger != 0:
			return make([]leaf, (integerOf(t).bits+31)/32)
		}
	case *types.Array:
		return slices.Repeat(leavesOf(t.Elem()), int(t.Len()))
	case *types.Struct:
		var leaves []leaf
		for field := range t.Fields() {
			leaves = append(leaves, leavesOf(field.Type())...)
		}
		return leaves
	case *types.Tuple:
		var leaves []leaf
		for v := range t.Variables() {
			leaves = append(leaves, leavesOf(v.Type())...)
		}
		return leaves
	}
	return []leaf{otherLeaf}
}

// mostCells bounds a variable. The jit's frame could hold no more.
const mostCells = 1 << 14

// variable returns the zero value of a type, unless it is too large to flatten.
func (l *lifter) variable(t types.Type) value {
	if cellsIn(t) > mostCells {
		l.refuse(fmt.Sprintf("type %s holds more than %d words; make its arrays smaller", l.domain.TypeName(t), mostCells))
	}
	return zero(t)
}

// cellsIn counts in floating point, which cannot overflow.
func cellsIn(t types.Type) (cells float64) {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return float64(t.Len()) * cellsIn(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			cells += cellsIn(field.Type())
		}
		return cells
	}
	return float64(len(leavesOf(t)))
}

// span returns the cells of part i of a struct or tuple.
func span(t types.Type, i int) (from, to int) {
	var part func(int) *types.Var
	switch t := t.Underlying().(type) {
	case *types.Struct:
		part = t.Field
	case *types.Tuple:
		part = t.At
	}
	for k := range i + 1 {
		from, to = to, to+len(leavesOf(part(k).Type()))
	}
	return from, to
}

func zero(t types.Type) value {
	leaves := leavesOf(t)
	v := make(value, len(leaves))
	for i, kind := range leaves {
		if kind == otherLeaf {
			v[i].ref = newOpaque()
		}
	}
	return v
}

// constant returns a constant of a type; nil stands for the zero value.
func (l *lifter) constant(c constant.Value, t types.Type) value {
	v := l.variable(t)
	if c == nil || v[0].ref != nil {
		return v
	}
	var bits uint64
	switch kind := leavesOf(t)[0]; {
	case c.Kind() == constant.Bool:
		bits = uint64(lane.Mask(constant.BoolVal(c)))
	case kind == floatLeaf:
		x, _ := constant.Float32Val(c)
		bits = uint64(math.Float32bits(x))
	case kind == halfFloatLeaf:
		x, _ := constant.Float64Val(c)
		bits = math.Float64bits(x)
	case constant.Sign(c) < 0:
		n, _ := constant.Int64Val(constant.ToInt(c))
		bits = uint64(n)
	default:
		bits, _ = constant.Uint64Val(constant.ToInt(c))
	}
	for i := range v {
		v[i].word = l.graph.Const(uint32(bits >> (32 * i)))
	}
	return v
}

// whole returns the number in an integer that is the same in all lanes and not negative.
func (l *lifter) whole(v value) (int, bool) {
	word, ok := l.graph.Constant(v[0].word)
	return int(word), ok && word <= math.MaxInt32 && (len(v) == 1 || v[1].word == lane.False)
}

func (l *lifter) word(n int) lane.Value { return l.graph.Const(uint32(n)) }

func (l *lifter) emit(op lane.Op, a, b lane.Value) lane.Value { return l.graph.Emit(op, a, b, 0) }
