// Package draft holds formulas while they are being changed.
//
// A [Pad] is an arena of nodes that is wiped and used again, so that the search
// can rewrite, bound and tune a formula without allocating.
package draft

import (
	"math"

	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// An ID is a node of a [Pad], and the formula that has it as its root.
type ID int32

// None stands for no node.
const None ID = -1

// A Kind is what a node is.
type Kind uint8

// The kinds.
const (
	Constant Kind = iota
	Column
	Call
)

// A Node is a constant, a column, or a function of nodes made before it.
type Node struct {
	Kind Kind
	Fn   formula.Func
	// Fixed marks a constant that must not be tuned.
	Fixed  bool
	Column int32
	A, B   ID // B is None for a function of one argument
	Size   int
	Value  float64
}

// Calls reports whether the node applies a function.
func (n *Node) Calls(fn formula.Func) bool { return n.Kind == Call && n.Fn == fn }

// A FuncSet is some functions.
type FuncSet uint64

// SetOf returns the set of the given functions.
func SetOf(functions ...formula.Func) FuncSet {
	var set FuncSet
	for _, fn := range functions {
		set |= 1 << fn
	}
	return set
}

// Has reports whether the set holds a function.
func (s FuncSet) Has(fn formula.Func) bool { return s&(1<<fn) != 0 }

// A Pad holds the nodes of some formulas. It belongs to one goroutine.
type Pad struct {
	Nodes []Node
	// Allowed is the functions that [Pad.Tidy] may bring in, besides add and mul.
	Allowed FuncSet

	terms   []term
	factors []factor
}

// Wipe forgets all nodes.
func (p *Pad) Wipe() { p.Nodes = p.Nodes[:0] }

func (p *Pad) add(n Node) ID {
	p.Nodes = append(p.Nodes, n)
	return ID(len(p.Nodes) - 1)
}

// Const makes a constant.
func (p *Pad) Const(value float64) ID {
	return p.add(Node{Kind: Constant, A: None, B: None, Size: 1, Value: value})
}

// Var makes the variable that reads a column.
func (p *Pad) Var(column int) ID {
	return p.add(Node{Kind: Column, A: None, B: None, Size: 1, Column: int32(column)})
}

// Call applies a function. For one of a single argument, b is None.
func (p *Pad) Call(fn formula.Func, a, b ID) ID {
	size := 1 + p.Size(a)
	if b != None {
		size += p.Size(b)
	}
	return p.add(Node{Kind: Call, Fn: fn, A: a, B: b, Size: size})
}

// Line returns slope·x + offset, without a slope of 1 or an offset of 0.
func (p *Pad) Line(slope float64, x ID, offset float64) ID {
	if slope != 1 {
		x = p.Call(formula.Mul, p.Const(slope), x)
	}
	if offset != 0 {
		x = p.Call(formula.Add, x, p.Const(offset))
	}
	return x
}

// Size counts the nodes of a formula.
func (p *Pad) Size(id ID) int { return p.Nodes[id].Size }

// Depth counts the edges on a formula's longest path.
func (p *Pad) Depth(id ID) int {
	if id == None {
		return -1
	}
	return 1 + max(p.Depth(p.Nodes[id].A), p.Depth(p.Nodes[id].B))
}

// Part returns the nth node of a formula, in prefix order.
func (p *Pad) Part(id ID, nth int) ID {
	for nth > 0 {
		n := &p.Nodes[id]
		if nth--; nth < p.Size(n.A) {
			id = n.A
		} else {
			id, nth = n.B, nth-p.Size(n.A)
		}
	}
	return id
}

// Replace returns the formula with another in the place of one of its nodes.
func (p *Pad) Replace(root, old, with ID) ID {
	if root == old {
		return with
	}
	if root < old || p.Nodes[root].Kind != Call {
		return root
	}
	n := p.Nodes[root]
	a, b := p.Replace(n.A, old, with), p.Replace(n.B, old, with)
	if a == n.A && b == n.B {
		return root
	}
	return p.Call(n.Fn, a, b)
}

// Equal reports whether two formulas are the same tree.
func (p *Pad) Equal(a, b ID) bool {
	if a == b {
		return true
	}
	x, y := &p.Nodes[a], &p.Nodes[b]
	return x.Size == y.Size && x.Kind == y.Kind && x.Fn == y.Fn && x.Column == y.Column && x.Value == y.Value &&
		p.Equal(x.A, y.A) && p.Equal(x.B, y.B)
}

// Bounds encloses a formula's values over a box, in one pass and so more
// loosely than [formula.Expr.Bounds]. They are finite only if no part has a pole there.
func (p *Pad) Bounds(id ID, box []formula.Interval) formula.Interval {
	n := &p.Nodes[id]
	switch n.Kind {
	case Constant:
		return formula.Interval{Low: n.Value, High: n.Value}
	case Column:
		return box[n.Column]
	}
	a := p.Bounds(n.A, box)
	b := a
	if n.Fn == formula.Mul && p.Equal(n.A, n.B) {
		return formula.Square.Bound(a, b)
	}
	if n.B != None {
		b = p.Bounds(n.B, box)
	}
	if !a.Finite() || !b.Finite() {
		return formula.Interval{Low: math.Inf(-1), High: math.Inf(1)}
	}
	return n.Fn.Bound(a, b)
}

// Import copies an expression into the pad.
func (p *Pad) Import(e *formula.Expr) ID {
	if value, ok := e.AsConst(); ok {
		return p.Const(value)
	}
	if column, ok := e.AsVar(); ok {
		return p.Var(column)
	}
	fn, args, _ := e.AsCall()
	a, b := p.Import(args[0]), None
	if len(args) == 2 {
		b = p.Import(args[1])
	}
	return p.Call(fn, a, b)
}

// Expr returns a formula as an expression, which outlives the pad's nodes.
func (p *Pad) Expr(id ID) *formula.Expr {
	switch n := &p.Nodes[id]; {
	case n.Kind == Constant:
		return formula.Const(n.Value)
	case n.Kind == Column:
		return formula.Var(int(n.Column))
	case n.B == None:
		return formula.Call(n.Fn, p.Expr(n.A))
	default:
		return formula.Call(n.Fn, p.Expr(n.A), p.Expr(n.B))
	}
}
