package lane

import (
	"math"
	"math/bits"
	"slices"
)

// Every graph has these two values.
const (
	False Value = iota // also the number 0
	True               // also the number -1
)

// A Graph builds instructions. It folds what it can, and gives equal
// instructions one value, so two values that are equal hold the same words.
type Graph struct {
	// Tables is what Lookup instructions refer to.
	Tables [][]uint32

	nodes   []node
	lists   []Value
	index   []Value // open addressing; a slot holds its value plus 1
	indexed int     // the slots in use
	// small has the constants around 0 that are known, each plus 1.
	small [256]Value
	stack []Value // the values of the functions that are being inlined
	visit uint32  // counts the calls of Extract and Substitute

	rewrites *[1 << rewriteBits]rewrite
}

// A node is half a cache line.
type node struct {
	A, B, C Value
	Op      Op
	assumed int8     // +1 or -1 while a mask is assumed to hold or not
	params  ParamSet // that it depends on
	most    uint32   // no lane exceeds this, as an unsigned number
	visit   uint32   // the last Extract or Substitute that reached the node
	renamed Value    // what that made of it
	// heir is the first arithmetic or list whose newest operand it is. Most values have no
	// other, and an heir is found without a trip through the index.
	heir Value
}

func (n *node) instr() Instr { return Instr{n.Op, n.A, n.B, n.C} }

func (n *node) is(op Op, a, b, c Value) bool { return (n.A^a)|(n.B^b)|(n.C^c)|Value(n.Op^op) == 0 }

// NewGraph returns an empty graph.
func NewGraph(tables [][]uint32) *Graph {
	g := &Graph{Tables: tables, index: make([]Value, 1<<10)}
	g.Reset()
	return g
}

// Reserve makes room for some values at once, which spares the garbage of growing.
func (g *Graph) Reserve(values int) {
	g.nodes, g.lists = slices.Grow(g.nodes, values), slices.Grow(g.lists, values)
	g.reindex(max(len(g.index), 1<<bits.Len(uint(sparseness*values/2))))
}

// Reset forgets every value and keeps the memory.
func (g *Graph) Reset() {
	g.nodes, g.lists, g.stack, g.visit = g.nodes[:0], g.lists[:0], g.stack[:0], 0
	clear(g.index)
	g.indexed, g.small = 0, [len(g.small)]Value{}
	if g.rewrites != nil {
		clear(g.rewrites[:])
	}
	g.Const(0)
	g.Const(math.MaxUint32)
}

// Len returns the number of values.
func (g *Graph) Len() int { return len(g.nodes) }

// Instr returns the instruction that defines a value.
func (g *Graph) Instr(v Value) Instr { return g.nodes[v].instr() }

// Const returns the value with one word in every lane.
func (g *Graph) Const(word uint32) Value {
	i := word + uint32(len(g.small)/2)
	if i >= uint32(len(g.small)) {
		return g.intern(Const, Value(word), 0, 0)
	}
	if g.small[i] == 0 {
		g.small[i] = g.intern(Const, Value(word), 0, 0) + 1
	}
	return g.small[i] - 1
}

// Param returns the parameter at a position.
func (g *Graph) Param(position int) Value { return g.intern(Param, Value(position), 0, 0) }

// Seat returns the mask of some lanes.
func (g *Graph) Seat(first, count int) Value { return g.intern(Seat, Value(first), Value(count), 0) }

// Params returns the first parameters.
func (g *Graph) Params(count int) []Value {
	params := make([]Value, count)
	for i := range params {
		params[i] = g.Param(i)
	}
	return params
}

// Not returns the complement of a value.
func (g *Graph) Not(v Value) Value { return g.Emit(Xor, v, True, 0) }

// Constant returns a value's word, if it is a constant.
func (g *Graph) Constant(v Value) (word uint32, ok bool) {
	n := &g.nodes[v]
	return uint32(n.A), n.Op == Const
}

// Elements returns the values of a list. The caller must not change them.
func (g *Graph) Elements(list Value) []Value {
	n := &g.nodes[list]
	return g.lists[n.A : n.A+n.B : n.A+n.B]
}

// List returns the value that stands for several.
func (g *Graph) List(elements []Value) Value {
	sum, newest := uint32(len(elements)), False
	for _, v := range elements {
		sum, newest = (sum^sum>>15+uint32(v))*0x9e3779b1, max(newest, v)
	}
	// A list is known by its elements, which C sums up, and not by its place.
	matches := func(v Value) bool {
		return g.nodes[v].C == Value(sum) && g.nodes[v].Op == List && slices.Equal(g.Elements(v), elements)
	}
	switch heir := g.nodes[newest].heir; {
	case heir == False:
		g.nodes[newest].heir = Value(len(g.nodes))
		return g.addList(elements, sum)
	case matches(heir):
		return heir
	}
	for slot := hash(List, 0, Value(len(elements)), Value(sum)); ; slot++ {
		found := &g.index[slot&(len(g.index)-1)]
		if *found == 0 {
			return g.enter(g.addList(elements, sum), found)
		}
		if matches(*found - 1) {
			return *found - 1
		}
	}
}

func (g *Graph) addList(elements []Value, sum uint32) Value {
	g.lists = append(g.lists, elements...)
	return g.add(List, Value(len(g.lists)-len(elements)), Value(len(elements)), Value(sum))
}

// arithmetic is intern for an op whose fields are all values.
func (g *Graph) arithmetic(op Op, a, b, c Value) Value {
	newest := &g.nodes[max(a, b, c)]
	switch heir := newest.heir; {
	case heir == False:
		newest.heir = Value(len(g.nodes))
		return g.add(op, a, b, c)
	case g.nodes[heir].is(op, a, b, c):
		return heir
	}
	return g.intern(op, a, b, c)
}

func (g *Graph) intern(op Op, a, b, c Value) Value {
	for slot := hash(op, a, b, c); ; slot++ {
		found := &g.index[slot&(len(g.index)-1)]
		if *found == 0 {
			return g.enter(g.add(op, a, b, c), found)
		}
		if g.nodes[*found-1].is(op, a, b, c) {
			return *found - 1
		}
	}
}

func hash(op Op, a, b, c Value) int {
	return int(((uint64(uint32(a))<<32|uint64(uint32(b)))*0x9e3779b97f4a7c15 + (uint64(uint32(c))<<8|uint64(op))*0xc2b2ae3d27d4eb4f) >> 36)
}

// add writes a node's fields where they belong, since to copy it would stall the CPU.
func (g *Graph) add(op Op, a, b, c Value) Value {
	v := Value(len(g.nodes))
	g.nodes = append(g.nodes, node{})
	n := &g.nodes[v]
	n.Op, n.A, n.B, n.C = op, a, b, c
	if op.Arithmetic() {
		x, y, z := &g.nodes[a], &g.nodes[b], &g.nodes[c]
		n.params, n.most = x.params|y.params|z.params, bound(op, x, y, z)
	} else {
		g.describe(n)
	}
	return v
}

func (g *Graph) enter(v Value, slot *Value) Value {
	g.indexed++
	if *slot = v + 1; sparseness*g.indexed > len(g.index) {
		g.reindex(2 * len(g.index))
	}
	return v
}

// describe finds the bound and the parameters of a node that is not arithmetic.
func (g *Graph) describe(n *node) {
	n.most = math.MaxUint32
	switch n.Op {
	case Const:
		n.most = uint32(n.A)
	case Param:
		n.params = ParamsBetween(int(n.A), int(n.A)+1)
	case List:
		for _, element := range g.lists[n.A : n.A+n.B] {
			n.params |= g.nodes[element].params
		}
	case Lookup:
		n.params, n.most = g.nodes[n.A].params, slices.Max(g.Tables[n.B])
	case Result, Echo:
		n.params = g.nodes[n.A].params
	case Pick, Call, Loop:
		n.params = g.nodes[n.A].params | g.nodes[n.B].params
	}
}

// sparseness is the least slots for each value. A probe that meets another value is a mispredicted branch.
const sparseness = 3

func (g *Graph) reindex(slots int) {
	old := g.index
	g.index = make([]Value, slots)
	for _, entry := range old {
		if entry == 0 {
			continue
		}
		in := g.Instr(entry - 1)
		if in.Op == List {
			in.A = 0
		}
		slot := hash(in.Op, in.A, in.B, in.C)
		for g.index[slot&(slots-1)] != 0 {
			slot++
		}
		g.index[slot&(slots-1)] = entry
	}
}

// Assume notes that a mask holds, or does not, in the lanes that matter to the
// caller. Only [Graph.Decided] heeds it, so shared values stay true for all lanes.
func (g *Graph) Assume(mask Value, holds bool) {
	mask, negated := g.positive(mask)
	g.nodes[mask].assumed = -1
	if holds != negated {
		g.nodes[mask].assumed = 1
	}
}

// Retract undoes [Graph.Assume].
func (g *Graph) Retract(mask Value) {
	mask, _ = g.positive(mask)
	g.nodes[mask].assumed = 0
}

// Decided reports whether a mask is constant or assumed, and if so whether it holds.
func (g *Graph) Decided(mask Value) (holds, decided bool) {
	if mask == True || mask == False {
		return mask == True, true
	}
	mask, negated := g.positive(mask)
	assumed := g.nodes[mask].assumed
	return assumed > 0 != negated, assumed != 0
}

// positive strips a complement from a value.
func (g *Graph) positive(v Value) (plain Value, negated bool) {
	if n := &g.nodes[v]; n.Op == Xor && n.B == True {
		return n.A, true
	}
	return v, false
}
