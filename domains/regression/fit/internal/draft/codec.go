package draft

import (
	"math"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// A Codec turns genomes of the regression domain into formulas and back.
type Codec struct {
	grammar          *bytecode.Grammar
	nodes            [256]Node        // by opcode
	calls            [256]bytecode.Op // by function
	constant, column bytecode.Op
}

// NewCodec returns the codec for a grammar.
func NewCodec(g *bytecode.Grammar) *Codec {
	c := &Codec{grammar: g}
	for op, symbol := range g.Symbols() {
		switch fn, err := formula.FuncNamed(symbol.Name); {
		case err == nil:
			c.nodes[op], c.calls[fn] = Node{Kind: Call, Fn: fn}, bytecode.Op(op)
		case symbol.Operand == bytecode.Choice:
			c.nodes[op], c.column = Node{Kind: Column}, bytecode.Op(op)
		default:
			c.constant = bytecode.Op(op)
		}
	}
	return c
}

// Read copies a genome into a pad. Its constants are made in the genome's order.
func (c *Codec) Read(p *Pad, tree bytecode.Tree) ID {
	id, _ := c.read(p, tree, 0)
	return id
}

func (c *Codec) read(p *Pad, tree bytecode.Tree, at int) (ID, int) {
	op, operand, next := c.grammar.Node(tree, at)
	n := &c.nodes[op]
	switch n.Kind {
	case Constant:
		return p.Const(float64(math.Float32frombits(uint32(operand)))), next
	case Column:
		return p.Var(int(operand)), next
	}
	a, next := c.read(p, tree, next)
	b := None
	if n.Fn.Arity() == 2 {
		b, next = c.read(p, tree, next)
	}
	return p.Call(n.Fn, a, b), next
}

// Append appends a formula's genome, with its constants rounded to float32.
func (c *Codec) Append(out bytecode.Tree, p *Pad, id ID) bytecode.Tree {
	n := &p.Nodes[id]
	switch n.Kind {
	case Constant:
		return c.grammar.AppendNode(out, c.constant, uint64(math.Float32bits(float32(n.Value))))
	case Column:
		return c.grammar.AppendNode(out, c.column, uint64(n.Column))
	}
	if out = c.Append(append(out, c.calls[n.Fn]), p, n.A); n.B != None {
		out = c.Append(out, p, n.B)
	}
	return out
}
