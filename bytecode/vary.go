package bytecode

import "github.com/pounce-gp/pounce/bytecode/random"

// Cross appends to out the mother's tree with one subtree replaced by one of
// the same type from the donor. Both must be trees of the same role. The other
// trees of the child have others nodes in all. It also returns the tree's size.
func (b *Breeder) Cross(out, mother, donor Tree, others int, r *random.Stream) (Tree, int) {
	g := b.grammar
	b.mother.readWith(g, mother, &b.donor, donor)
	for range b.Tries {
		cut := b.point(b.mother.ops, anyNode, r)
		graft := b.point(b.donor.ops, b.sameType(b.mother.ops[cut]), r)
		if graft == noNode {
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

// A class is the nodes that may be picked as a point: those whose traits have some bits.
type class struct{ mask, bits uint16 }

// A node's traits are its type, and above that whether it is a function.
const (
	typeTraits    = 1<<8 - 1
	functionTrait = 1 << 8
)

var (
	anyNode     = class{}
	anyFunction = class{functionTrait, functionTrait}
)

// sameType returns the class of nodes with an op's type.
func (b *Breeder) sameType(op Op) class { return class{b.typeMask, b.traits[op] & b.typeMask} }

// point returns a random node of a class, or noNode if there is none.
func (b *Breeder) point(ops []Op, c class, r *random.Stream) int {
	if b.FunctionBias > 0 && len(ops) > 1 {
		biased := class{c.mask | functionTrait, c.bits}
		if r.Float64() < b.FunctionBias {
			biased.bits |= functionTrait
		}
		if node := b.pick(ops, biased, r); node != noNode {
			return node
		}
	}
	if c == anyNode {
		return r.Below(len(ops))
	}
	return b.pick(ops, c, r)
}

// volleys is how many times pick guesses before it counts the candidates.
const volleys = 4

// pick returns a node of the class, each as likely as another, or noNode. It guesses
// four at a time without a branch, since one wrong prediction costs more than all four.
func (b *Breeder) pick(ops []Op, c class, r *random.Stream) int {
	guess := func(node int, bits uint32) int {
		rival := int(uint64(bits) * uint64(len(ops)) >> 32)
		holds := (int(b.traits[ops[rival]]&c.mask^c.bits) - 1) >> 31
		return node ^ (node^rival)&holds
	}
	for range min(volleys, len(ops)) {
		x, y := r.Uint64(), r.Uint64()
		if node := guess(guess(guess(guess(noNode, uint32(x)), uint32(x>>32)), uint32(y)), uint32(y>>32)); node != noNode {
			return node
		}
	}
	return choose(ops, r, func(op Op) bool { return b.traits[op]&c.mask == c.bits })
}
