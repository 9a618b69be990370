package lanetest

import (
	"math"
	"math/rand/v2"

	"github.com/pounce-gp/pounce/codegen/lane"
)

// Word favours the words at which operations have their edges.
func Word(r *rand.Rand) uint32 {
	near := uint32(1)<<r.IntN(32) + r.Uint32N(3) - 1
	floats := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0x1p31, -0x1p31, float64(r.IntN(21)-10) / 2, r.NormFloat64()}
	return []uint32{
		0, math.MaxUint32, near, -near, r.Uint32N(40), r.Uint32N(40), r.Uint32(), math.Float32bits(float32(floats[r.IntN(len(floats))])),
	}[r.IntN(8)]
}

// Vectors returns some vectors of such words.
func Vectors(r *rand.Rand, count int) []lane.Vector {
	vectors := make([]lane.Vector, count)
	for v := range vectors {
		for i := range lane.Width {
			vectors[v][i] = Word(r)
		}
	}
	return vectors
}

// NewScope returns a scope with a table of each length.
func NewScope(r *rand.Rand, lengths ...int) *Scope {
	s := new(Scope)
	for _, length := range lengths {
		table, shift := make([]uint32, length), r.IntN(32)
		for i := range table {
			table[i] = Word(r) >> shift
		}
		s.Tables = append(s.Tables, table)
	}
	return s
}

// A Shape is the size of a random function.
type Shape struct {
	Params, Operations, Results int
	// Reach is how many of the latest values an operand comes from. A short
	// one makes patterns to fold, and a long one keeps many values alive.
	Reach int
	// Carried, if it is not 0, makes a loop that counts its first parameter down.
	Carried int
}

type builder struct {
	*rand.Rand
	scope        *Scope
	shape        Shape
	f            lane.Func
	words, masks []lane.Value
}

// Random returns a function whose results the IR defines in full: they show
// neither which NaN was made nor what a call gave outside its mask.
func (s *Scope) Random(r *rand.Rand, shape Shape) *lane.Func {
	b := &builder{Rand: r, scope: s, shape: shape, f: lane.Func{Params: shape.Params, Loops: shape.Carried > 0, Carried: shape.Carried}}
	for i := range shape.Params {
		b.words = append(b.words, b.emit(lane.Param, lane.Value(i), 0, 0))
	}
	b.masks = []lane.Value{b.constant(0), b.constant(math.MaxUint32)}
	for range shape.Operations {
		b.words = append(b.words, b.operation())
	}
	for range shape.Carried + shape.Results {
		b.f.Results = append(b.f.Results, []lane.Value{b.word(), b.word(), b.recent(b.words[:shape.Params])}[b.IntN(3)])
	}
	if b.f.Loops {
		b.f.Results[0] = b.emit(lane.Sub, 0, b.constant(1), 0)
		b.f.Results = append(b.f.Results, b.emit(lane.Greater, b.f.Results[0], b.constant(0), 0))
	}
	return &b.f
}

func (b *builder) emit(op lane.Op, x, y, z lane.Value) lane.Value {
	b.f.Code = append(b.f.Code, lane.Instr{Op: op, A: x, B: y, C: z})
	return lane.Value(len(b.f.Code) - 1)
}

func (b *builder) constant(word uint32) lane.Value { return b.emit(lane.Const, lane.Value(word), 0, 0) }

func (b *builder) recent(values []lane.Value) lane.Value {
	return values[len(values)-1-b.IntN(min(len(values), b.shape.Reach))]
}

func (b *builder) mask() lane.Value { return b.recent(b.masks) }

func (b *builder) word() lane.Value {
	switch b.IntN(8) {
	case 0, 1:
		return b.constant(Word(b.Rand))
	case 2:
		return b.words[b.IntN(b.shape.Params)]
	}
	return b.recent(b.words)
}

func (b *builder) list(elements []lane.Value) lane.Value {
	b.f.Lists = append(b.f.Lists, elements...)
	return b.emit(lane.List, lane.Value(len(b.f.Lists)-len(elements)), lane.Value(len(elements)), 0)
}

func (b *builder) someWords(count int) []lane.Value {
	words := make([]lane.Value, count)
	for i := range words {
		words[i] = b.word()
	}
	return words
}

func (b *builder) below(length int) lane.Value {
	return b.emit(lane.MinU, b.word(), b.constant(uint32(length-1)), 0)
}

func (b *builder) operation() lane.Value {
	switch kind := b.IntN(20); {
	case kind == 0 && len(b.scope.Tables) > 0:
		table := b.IntN(len(b.scope.Tables))
		return b.emit(lane.Lookup, b.below(len(b.scope.Tables[table])), lane.Value(table), 0)
	case kind == 1:
		elements := b.someWords(2 + b.IntN(20))
		if b.IntN(2) == 0 { // parameters can be gathered where they lie
			elements = b.words[b.IntN(b.shape.Params):b.shape.Params]
		}
		return b.emit(lane.Pick, b.below(len(elements)), b.list(elements), 0)
	case kind == 2 && len(b.scope.Calls) > 0:
		return b.call(lane.Call, b.scope.Calls)
	case kind == 3 && len(b.scope.Loops) > 0:
		return b.call(lane.Loop, b.scope.Loops)
	case kind < 7:
		return b.emit(lane.Select, b.mask(), b.word(), b.word())
	case kind < 11:
		b.masks = append(b.masks, b.logic())
		return b.mask()
	case kind == 11:
		return b.double()
	}
	return b.arithmetic()
}

// halves is the front and the back half of some float64s.
type halves [2]lane.Value

// double returns a word of a float64 expression, or its comparison with another.
func (b *builder) double() lane.Value {
	x := b.halves(2)
	if b.IntN(3) == 0 {
		x = b.onHalves(lane.DEqual+lane.Op(b.IntN(3)), x, b.halves(1))
		return b.emit(lane.Lows, x[0], x[1], 0)
	}
	isNumber := b.onHalves(lane.DEqual, x, x)
	word := b.emit([]lane.Op{lane.Lows, lane.Highs, lane.Narrow}[b.IntN(3)], x[0], x[1], 0)
	return b.emit(lane.And, b.emit(lane.Highs, isNumber[0], isNumber[1], 0), word, 0)
}

func (b *builder) onHalves(op lane.Op, x, y halves) halves {
	return halves{b.emit(op, x[0], y[0], 0), b.emit(op, x[1], y[1], 0)}
}

func (b *builder) halves(depth int) halves {
	low, high := b.word(), b.word()
	switch kind := b.IntN(2 + 4*min(depth, 1)); kind {
	case 1:
		return halves{b.emit(lane.WidenFront, low, 0, 0), b.emit(lane.WidenBack, low, 0, 0)}
	case 2:
		return b.onHalves(lane.DSqrt+lane.Op(b.IntN(5)), b.halves(depth-1), halves{})
	case 3, 4:
		return b.onHalves(lane.DAdd+lane.Op(b.IntN(4)), b.halves(depth-1), b.halves(depth-1))
	case 5:
		x := b.halves(depth)
		low, high = b.emit(lane.Lows, x[0], x[1], 0), b.emit(lane.Highs, x[0], x[1], 0)
	}
	return halves{b.emit(lane.Front, low, high, 0), b.emit(lane.Back, low, high, 0)}
}

func (b *builder) logic() lane.Value {
	switch b.IntN(5) {
	case 0:
		return b.emit(lane.Xor, b.mask(), b.masks[1], 0)
	case 1:
		return b.emit(lane.Select, b.mask(), b.mask(), b.mask())
	case 2:
		return b.emit([]lane.Op{lane.And, lane.Or, lane.AndNot, lane.Xor}[b.IntN(4)], b.mask(), b.mask(), 0)
	}
	return b.emit([]lane.Op{lane.Equal, lane.Greater, lane.Greater, lane.FLess, lane.FLessEqual}[b.IntN(5)], b.word(), b.word(), 0)
}

func (b *builder) arithmetic() lane.Value {
	op := lane.Sqrt + lane.Op(b.IntN(int(lane.Select-lane.Sqrt)))
	x, y := b.word(), lane.Value(0)
	if op.Operands() == 2 {
		y = b.word()
	}
	v := b.emit(op, x, y, 0)
	switch op {
	case lane.FAdd, lane.FSub, lane.FMul, lane.FDiv, lane.Sqrt, lane.Floor, lane.Round:
		return b.emit(lane.Select, b.emit(lane.FEqual, v, v, 0), v, b.constant(7))
	}
	return v
}

func (b *builder) call(op lane.Op, callees []*lane.Func) lane.Value {
	callee, mask := b.IntN(len(callees)), b.mask()
	args := b.someWords(callees[callee].Params)
	copy(args, b.words[:b.IntN(b.shape.Params)]) // successive calls often pass the same values
	if op == lane.Loop {
		args[0] = b.emit(lane.And, args[0], b.constant(3), 0)
	}
	call := b.emit(op, mask, b.list(args), lane.Value(callee))
	for i := range callees[callee].Returned() {
		b.words = append(b.words, b.emit(lane.And, mask, b.emit(lane.Result, call, lane.Value(i), 0), 0))
	}
	return b.word()
}
