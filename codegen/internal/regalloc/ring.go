package regalloc

import (
	"math"

	"github.com/pounce-gp/pounce/codegen/lane"
)

// A Ring plans straight code in one walk of a graph, for functions that take
// longer to compile than to run. Step i writes register i modulo their number,
// and a value that is needed after its register has come round again is kept in memory.
type Ring struct {
	graph     *lane.Graph
	registers uint32 // a power of 2
	mostSteps int
	ops       uint64 // the set that the back end takes

	layout Layout
	links  *Links
	marks  []mark // of each value
	visit  uint32
	steps  []Step
	slots  int
	unfit  bool
}

// A Step is an op with the places of its operands.
type Step struct {
	Op lane.Op
	// A unary op has its operand twice, and a Lookup's B is its table. A Select
	// gives B where the register C holds, and A elsewhere.
	A, B, C Place
	Keep    Place // where the result is stored as well, or 0
}

// Copy is the op of a step that only moves a value.
const Copy = lane.Param

// A source is the place of a constant or parameter, or the number of a step, which is less than any place in memory.
type source uint32

type mark struct {
	visit uint32
	from  source
}

// always is the visit of a constant or parameter, whose place is the same in every plan.
const always = math.MaxUint32

// NewRing returns a ring for the values of a graph, and for a set of ops.
func NewRing(graph *lane.Graph, registers, mostSteps int, ops uint64) *Ring {
	return &Ring{graph: graph, registers: uint32(registers), mostSteps: mostSteps, ops: ops}
}

// Reset must precede the first plan, and follow a reset of the graph or a truncation of the pool.
func (r *Ring) Reset(layout Layout, links *Links) {
	r.layout, r.links, r.marks, r.visit = layout, links, r.marks[:0], 0
}

// Plan returns the steps that store some values as results, which are valid until
// the next call, and the end of the frame slots that they use. It fails on a loop,
// a long table or any other op outside the ring's set, and on too many steps.
func (r *Ring) Plan(results []lane.Value) (steps []Step, slots int, ok bool) {
	r.marks = append(r.marks, make([]mark, r.graph.Len()-len(r.marks))...)
	r.steps, r.slots, r.unfit = r.steps[:0], r.layout.Scratch, false
	r.visit++
	for i, v := range results {
		from := r.sourceOf(v)
		if !Place(from).InRegister() || r.steps[from].Keep != 0 {
			from = r.copy(from)
		}
		r.steps[from].Keep = Results.At(i)
	}
	return r.steps, r.slots, !r.unfit && len(r.steps) <= r.mostSteps
}

func (r *Ring) sourceOf(v lane.Value) source {
	if m := r.marks[v]; m.visit >= r.visit {
		return m.from
	}
	return r.plan(v)
}

func (r *Ring) plan(v lane.Value) source {
	in := r.graph.Instr(v)
	var a, b, c source
	switch {
	case r.ops>>(in.Op&63)&1 == 0:
		if in.Op != lane.Lookup || !r.links.Tables[in.B].Short {
			return r.leaf(v, in)
		}
		a, b = r.sourceOf(in.A), source(r.links.Tables[in.B].First)
	case in.Op == lane.Select:
		// The mask comes last, so that it is nearly always still in its register.
		b, a = r.sourceOf(in.B), r.sourceOf(in.C)
		if c = r.sourceOf(in.A); !Place(c).InRegister() || r.hasLeft(c, source(len(r.steps))) {
			c = r.copy(c)
		}
	default:
		a = r.sourceOf(in.A)
		if b = a; in.Op.Operands() == 2 {
			b = r.sourceOf(in.B)
		}
	}
	from := source(len(r.steps))
	r.steps, r.marks[v] = append(r.steps, Step{}), mark{r.visit, from}
	// To build the step elsewhere and copy it would stall the CPU.
	s := &r.steps[from]
	s.Op, s.A, s.B, s.C = in.Op, r.near(a), r.near(b), r.near(c)
	if r.hasLeft(min(a, b), from) {
		s.A, s.B = r.placeOf(a, from), r.placeOf(b, from)
	}
	return from
}

func (r *Ring) leaf(v lane.Value, in lane.Instr) source {
	var at Place
	switch in.Op {
	case lane.Const:
		at = r.links.Constants.Splat(uint32(in.A))
	case lane.Param:
		at = r.layout.Param(int(in.A))
	default:
		r.unfit = true
		return source(Frame.At(0))
	}
	r.marks[v] = mark{always, source(at)}
	return source(at)
}

// hasLeft reports whether a step's register is written again, by a later step at the latest.
func (r *Ring) hasLeft(from, by source) bool { return int(by)-int(from) >= int(r.registers) }

// near is the place of a source that has not left its register.
func (r *Ring) near(from source) Place {
	return Place(uint32(from) & ((r.registers - 1) | uint32(-int32(Place(from).Area())>>31)))
}

func (r *Ring) placeOf(from, user source) Place {
	if !r.hasLeft(from, user) {
		return r.near(from)
	}
	s := &r.steps[from]
	if s.Keep == 0 {
		s.Keep = Frame.At(r.slots)
		r.slots++
	}
	return s.Keep
}

func (r *Ring) copy(from source) source {
	to := source(len(r.steps))
	at := r.placeOf(from, to)
	r.steps = append(r.steps, Step{})
	s := &r.steps[to]
	s.Op, s.A, s.B = Copy, at, at
	return to
}
