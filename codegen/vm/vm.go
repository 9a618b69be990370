// Package vm is the part of the bytecode VM that all domains share.
//
// The VM proper is generated for each domain: one switch for each type, with
// the primitives inlined. Before it runs a program, a [Decoder] links the
// prefix bytes into nodes, so that skipping a lazy argument costs nothing.
package vm

import (
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
)

// The codes of a node.
const (
	// Argument reads the argument at position Operand of the current ADF.
	Argument = iota
	// Call runs an ADF. First links to the ADF's root, and is followed by the
	// arguments, which are kept from slot Operand on.
	Call
	// FirstPrimitive is the code of the set's first primitive; the rest follow.
	FirstPrimitive
)

// A Node is a decoded node.
type Node struct {
	First, Next *Node // its first argument, and the argument after it in its parent
	Operand     uint64
	Code        uint16
	Type        bytecode.Type
}

// A Team is a decoded program.
type Team struct {
	// Roots has the main tree that each agent runs.
	Roots []*Node
	// Slots is how many arguments of ADFs the VM must have room for. ADFs are
	// not recursive, so each call in the program has slots of its own.
	Slots int
}

// A Decoder keeps its memory from one program to the next.
type Decoder struct {
	grammar *bytecode.Grammar
	symbols []bytecode.Symbol
	members []int
	nodes   []Node
	roots   []*Node // of every tree
	team    Team

	tree       bytecode.Tree
	at, member int
}

// NewDecoder returns a decoder for teams in which agent i runs member members[i].
func NewDecoder(grammar *bytecode.Grammar, members []int) *Decoder {
	return &Decoder{grammar: grammar, symbols: grammar.Symbols(), members: members, roots: make([]*Node, grammar.Trees())}
}

// Decode returns the nodes of a program, which are valid until the next call.
func (d *Decoder) Decode(program bytecode.Program) Team {
	room := 0
	for _, tree := range program {
		room += 2 * len(tree) // a call takes two nodes
	}
	d.nodes = slices.Grow(d.nodes[:0], room)
	d.team = Team{Roots: d.team.Roots[:0]}
	roles := d.grammar.Roles()
	for i, tree := range program {
		d.tree, d.at, d.member = tree, 0, i/roles
		d.roots[i] = d.subtree()
	}
	for _, member := range d.members {
		d.team.Roots = append(d.team.Roots, d.roots[(member+1)*roles-1])
	}
	return d.team
}

func (d *Decoder) subtree() *Node {
	op, operand, next := d.grammar.Node(d.tree, d.at)
	d.at = next
	s := &d.symbols[op]
	n := d.newNode()
	n.Operand, n.Code, n.Type = operand, uint16(FirstPrimitive+s.Index), s.Result
	link := &n.First
	switch s.Kind {
	case bytecode.Argument:
		n.Code, n.Operand = Argument, uint64(s.Index)
	case bytecode.Call:
		n.Code, n.Operand = Call, uint64(d.team.Slots)
		d.team.Slots += len(s.Args)
		n.First = d.newNode()
		n.First.First = d.roots[d.member*d.grammar.Roles()+s.Index]
		link = &n.First.Next
	}
	for range s.Args {
		arg := d.subtree()
		*link, link = arg, &arg.Next
	}
	return n
}

func (d *Decoder) newNode() *Node {
	d.nodes = append(d.nodes, Node{})
	return &d.nodes[len(d.nodes)-1]
}
