package bytecode

import "github.com/pounce-gp/pounce/bytecode/random"

// Cross appends to out the mother's tree with one subtree replaced by one of
// the same type from the donor. Both must be trees of the same role. The other
// trees of the child have others nodes in all. It also returns the tree's size.
func (b *Breeder) Cross(out, mother, donor Tree, others int, r *random.Stream) (Tree, int) {
	g := b.grammar
	b.mother.read(g, mother)
	b.donor.read(g, donor)
	for range b.Tries {
		cut := b.point(b.mother.ops, anyType, r)
		graft := b.point(b.donor.ops, int(g.result[b.mother.ops[cut]]), r)
		if graft < 0 {
			continue
		}
		if child, size := b.splice(out, cut, graft, others); size > 0 {
			return child, size
		}
	}
	return append(out, mother...), len(b.mother.ops)
}

// splice appends the mother with the donor's subtree at graft in place of hers
// at cut. The size is 0 if that would break a limit.
func (b *Breeder) splice(out Tree, cut, graft, others int) (Tree, int) {
	g, mother, donor := b.grammar, &b.mother, &b.donor
	cutEnd, graftEnd := g.endOfOps(mother.ops, cut), g.endOfOps(donor.ops, graft)
	size := len(mother.ops) - (cutEnd - cut) + graftEnd - graft
	if size > b.limits.TreeSize || size+others > b.limits.ProgramSize {
		return out, 0
	}
	// A count of nodes bounds a depth, which often spares a scan.
	if below := graftEnd - graft - 1; below > 0 && cut+below > b.limits.Depth {
		spare := b.limits.Depth - mother.depthOf(g, cut)
		if spare <= 0 || below > spare && donor.height(g, graft, graftEnd) > spare {
			return out, 0
		}
	}
	out = append(out, mother.bytes(0, cut)...)
	out = append(out, donor.bytes(graft, graftEnd)...)
	return append(out, mother.bytes(cutEnd, len(mother.ops))...), size
}

const anyType = -1

// A class is the nodes that may be picked as a point.
type class struct {
	typ                  int
	functions, terminals bool
}

func (c class) holds(g *Grammar, op Op) bool {
	if c.typ != anyType && int(g.result[op]) != c.typ {
		return false
	}
	return c.functions && c.terminals || c.functions == (g.arity[op] > 0)
}

// point returns a random node of a type, or -1 if there is none.
func (b *Breeder) point(ops []Op, typ int, r *random.Stream) int {
	if b.FunctionBias > 0 && len(ops) > 1 {
		function := r.Float64() < b.FunctionBias
		if node := b.pick(ops, class{typ, function, !function}, r); node >= 0 {
			return node
		}
	}
	return b.pick(ops, class{typ, true, true}, r)
}

// guesses is how many nodes pick tries blindly before it counts the candidates.
const guesses = 16

// pick returns a node of the class, each as likely as another, or -1.
func (b *Breeder) pick(ops []Op, c class, r *random.Stream) int {
	for range min(guesses, len(ops)) {
		if node := r.Below(len(ops)); c.holds(b.grammar, ops[node]) {
			return node
		}
	}
	return choose(ops, r, func(op Op) bool { return c.holds(b.grammar, op) })
}
