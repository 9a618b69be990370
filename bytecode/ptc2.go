package bytecode

import "github.com/pounce-gp/pounce/bytecode/random"

// A bud is a node of a tree that grows in random order. A node's arguments are consecutive buds.
type bud struct {
	typ   Type
	op    Op
	depth int // that is left below it
	args  int // the first one
}

// ptc2 is Luke's second probabilistic tree creation: it puts functions at random
// open places until the tree would have a drawn size, and closes the rest. Room
// is set aside for closing every open place, so it never has to start again.
func (b *Breeder) ptc2(out Tree, role *role, room int, r *random.Stream) (Tree, int) {
	g := growth{b.grammar, role, r, out, room}
	least := func(t Type, depth int) int { return role.at(t, depth).least }
	buds, open := append(b.buds[:0], bud{typ: role.result, depth: b.limits.Depth}), append(b.open[:0], 0)
	size, target := least(role.result, b.limits.Depth), 1+r.Below(min(b.TargetSize, room))
	for len(open) > 0 {
		i := r.Below(len(open))
		node := &buds[open[i]]
		open[i], open = open[len(open)-1], open[:len(open)-1]
		o := role.at(node.typ, node.depth)
		choices := o.all[o.functions:]
		if size < target && o.functions > 0 || len(choices) == 0 {
			choices = o.all[:o.functions]
		}
		op := choices[r.Below(len(choices))]
		grown := size - o.least + 1
		for _, t := range b.grammar.symbols[op].Args {
			grown += least(t, node.depth-1)
		}
		if grown > size && (grown > room || size >= target) {
			op, grown = o.smallest, size
		}
		node.op, node.args, size = op, len(buds), grown
		depth := node.depth - 1
		for _, t := range b.grammar.symbols[op].Args {
			open, buds = append(open, len(buds)), append(buds, bud{typ: t, depth: depth})
		}
	}
	b.buds, b.open = buds, open
	g.unfold(buds, 0)
	return g.tree, len(buds)
}

func (g *growth) unfold(buds []bud, node int) {
	for i := range g.add(buds[node].op) {
		g.unfold(buds, buds[node].args+i)
	}
}
