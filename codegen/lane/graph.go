package lane

import (
	"math"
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

	nodes []node
	lists []Value
	index []Value // open addressing; a slot holds its value plus 1
	stack []Value // the values of the functions that are being inlined
	visit uint32  // counts the calls of Extract
}

type node struct {
	Instr
	most    uint32 // no lane exceeds this, as an unsigned number
	visit   uint32 // the last Extract that reached the node
	renamed Value  // its value in that Extract's function
	assumed int8   // +1 or -1 while a mask is assumed to hold or not
}

// NewGraph returns an empty graph.
func NewGraph(tables [][]uint32) *Graph {
	g := &Graph{Tables: tables, index: make([]Value, 1<<10)}
	g.Reset()
	return g
}

// Reserve makes room for some values at once, which spares the garbage of growing.
func (g *Graph) Reserve(values int) { g.nodes = slices.Grow(g.nodes, values) }

// Reset forgets every value and keeps the memory.
func (g *Graph) Reset() {
	g.nodes, g.lists, g.stack, g.visit = g.nodes[:0], g.lists[:0], g.stack[:0], 0
	clear(g.index)
	g.Const(0)
	g.Const(math.MaxUint32)
}

// Len returns the number of values.
func (g *Graph) Len() int { return len(g.nodes) }

// Instr returns the instruction that defines a value.
func (g *Graph) Instr(v Value) Instr { return g.nodes[v].Instr }

// Const returns the value with one word in every lane.
func (g *Graph) Const(word uint32) Value { return g.intern(Instr{Op: Const, A: Value(word)}) }

// Param returns the parameter at a position.
func (g *Graph) Param(position int) Value { return g.intern(Instr{Op: Param, A: Value(position)}) }

// Served returns the mask of the lanes that a callee is for.
func (g *Graph) Served(callee int) Value { return g.intern(Instr{Op: Served, A: Value(callee)}) }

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
	sum := uint32(len(elements))
	for _, v := range elements {
		sum = (sum ^ sum>>15 + uint32(v)) * 0x9e3779b1
	}
	in := Instr{List, Value(len(g.lists)), Value(len(elements)), Value(sum)}
	for slot := g.slotOf(in); ; slot = (slot + 1) & (len(g.index) - 1) {
		v := g.index[slot] - 1
		if v < 0 {
			g.lists = append(g.lists, elements...)
			return g.add(in, slot)
		}
		if n := &g.nodes[v]; n.Op == List && n.C == in.C && slices.Equal(g.Elements(v), elements) {
			return v
		}
	}
}

func (g *Graph) intern(in Instr) Value {
	for slot := g.slotOf(in); ; slot = (slot + 1) & (len(g.index) - 1) {
		v := g.index[slot] - 1
		if v < 0 {
			return g.add(in, slot)
		}
		if n := &g.nodes[v]; n.A == in.A && n.B == in.B && n.C == in.C && n.Op == in.Op {
			return v
		}
	}
}

func (g *Graph) slotOf(in Instr) int {
	if in.Op == List {
		in.A = 0 // a list is known by its elements, which C sums up, and not by its place
	}
	h := (uint64(uint32(in.A))<<32|uint64(uint32(in.B)))*0x9e3779b97f4a7c15 +
		(uint64(uint32(in.C))<<8|uint64(in.Op))*0xc2b2ae3d27d4eb4f
	return int(h>>36) & (len(g.index) - 1)
}

func (g *Graph) add(in Instr, slot int) Value {
	v := Value(len(g.nodes))
	g.nodes = append(g.nodes, node{Instr: in, most: g.bound(in)})
	g.index[slot] = v + 1
	if 3*len(g.nodes) > len(g.index) {
		g.growIndex()
	}
	return v
}

func (g *Graph) growIndex() {
	g.index = make([]Value, 2*len(g.index))
	for v := range g.nodes {
		slot := g.slotOf(g.nodes[v].Instr)
		for g.index[slot] != 0 {
			slot = (slot + 1) & (len(g.index) - 1)
		}
		g.index[slot] = Value(v) + 1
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
