package bytecode

import (
	"math"
	"slices"

	"github.com/pounce-gp/pounce/bytecode/random"
)

// A Tweak is a mutation that makes a small change.
type Tweak uint8

// The tweaks.
const (
	// Point replaces one node with another that has the same types.
	Point Tweak = iota
	// Perturb moves a real constant by up to its own size, or draws a whole one
	// again. In a tree without constants it is Point.
	Perturb
	// Insert puts a new function above a node. Its other arguments are as shallow as can be.
	Insert
	// Hoist replaces a subtree with one of its own subtrees.
	Hoist
	// Shrink replaces a subtree with a terminal.
	Shrink
)

// Tweak is like [Breeder.Mutate], for the small mutations.
func (b *Breeder) Tweak(out, mother Tree, place, others int, kind Tweak, r *random.Stream) (Tree, int) {
	b.mother.read(b.grammar, mother)
	return b.regrow(out, place, others, r, func(fresh *growth) int {
		switch kind {
		case Perturb:
			return b.perturb(fresh)
		case Insert:
			return b.insert(fresh)
		case Hoist:
			return b.hoist(fresh)
		case Shrink:
			return b.shrink(fresh)
		}
		return b.swap(fresh)
	})
}

// Mutate is like [Breeder.Cross], but the new subtree is grown at random to at
// most the given depth, for the tree at the given place in a program.
func (b *Breeder) Mutate(out, mother Tree, place, others, depth int, r *random.Stream) (Tree, int) {
	b.mother.read(b.grammar, mother)
	return b.regrow(out, place, others, r, func(fresh *growth) int {
		cut := b.point(b.mother.ops, anyNode, r)
		if !fresh.grow(b.grammar.result[b.mother.ops[cut]], depth, 0) {
			return noNode
		}
		return cut
	})
}

const noNode = -1

// regrow appends the mother with one subtree replaced. The function grows the
// new subtree and returns the node that it is to replace, or noNode if it failed.
func (b *Breeder) regrow(out Tree, place, others int, r *random.Stream, propose func(*growth) int) (Tree, int) {
	g := b.grammar
	for range b.Tries {
		b.fresh = growth{g, g.roleOf(place), r, b.fresh.tree[:0], b.limits.TreeSize}
		cut := propose(&b.fresh)
		if cut == noNode {
			continue
		}
		b.donor.read(g, b.fresh.tree)
		if child, size := b.splice(out, cut, 0, others); size > 0 {
			return child, size
		}
	}
	return append(out, b.mother.tree...), len(b.mother.ops)
}

// choose returns the position of a random op that suits, or noNode.
func choose(ops []Op, r *random.Stream, suits func(Op) bool) int {
	chosen, seen := noNode, 0
	for i, op := range ops {
		if suits(op) {
			if seen++; r.Below(seen) == 0 {
				chosen = i
			}
		}
	}
	return chosen
}

func (b *Breeder) swap(fresh *growth) int {
	g, mother := b.grammar, &b.mother
	cut := fresh.random.Below(len(mother.ops))
	old := mother.ops[cut]
	ops := fresh.role.at(g.result[old], MaxDepth).all
	i := choose(ops, fresh.random, func(op Op) bool {
		return (op != old || g.width[op] > 1) && slices.Equal(g.symbols[op].Args, g.symbols[old].Args)
	})
	if i == noNode {
		return noNode
	}
	fresh.add(ops[i])
	fresh.tree = append(fresh.tree, mother.bytes(cut+1, g.endOfOps(mother.ops, cut))...)
	return cut
}

// perturbScales is how many halvings the steps of a constant span, so that some explore and some refine.
const perturbScales = 8

func (b *Breeder) perturb(fresh *growth) int {
	g, r := b.grammar, fresh.random
	cut := choose(b.mother.ops, r, func(op Op) bool { return g.symbols[op].Operand > Choice })
	if cut == noNode {
		return b.swap(fresh)
	}
	op, bits, _ := g.Node(b.mother.bytes(cut, cut+1), 0)
	factor := 1 + math.Ldexp(r.Float64()-r.Float64(), -r.Below(perturbScales))
	var moved float64
	switch g.symbols[op].Operand {
	case Float32:
		x := float32(math.Float32frombits(uint32(bits)) * float32(factor))
		moved, bits = float64(x), uint64(math.Float32bits(x))
	case Float64:
		moved = float64(math.Float64frombits(bits) * factor)
		bits = math.Float64bits(moved)
	default: // a whole number may be an index, so only Draw knows its range
	}
	if usable := moved != 0 && math.Abs(moved) <= math.MaxFloat64; !usable {
		bits = g.symbols[op].Draw(r)
	}
	fresh.tree = g.AppendNode(fresh.tree, op, bits)
	return cut
}

func (b *Breeder) insert(fresh *growth) int {
	g, mother, r := b.grammar, &b.mother, fresh.random
	cut := r.Below(len(mother.ops))
	t := g.result[mother.ops[cut]]
	ops := fresh.role.at(t, MaxDepth).all
	i := choose(ops, r, func(op Op) bool { return slices.Contains(g.symbols[op].Args, t) })
	if i == noNode {
		return noNode
	}
	args := fresh.add(ops[i])
	kept := r.Below(len(args))
	for args[kept] != t {
		kept = r.Below(len(args))
	}
	for position, arg := range args {
		if position == kept {
			fresh.tree = append(fresh.tree, mother.bytes(cut, g.endOfOps(mother.ops, cut))...)
		} else if !fresh.grow(arg, fresh.role.leastDepth(arg), 0) {
			return noNode
		}
	}
	return cut
}

func (b *Breeder) hoist(fresh *growth) int {
	g, mother := b.grammar, &b.mother
	cut := b.pick(mother.ops, anyFunction, fresh.random)
	if cut == noNode {
		return noNode
	}
	inner := b.pick(mother.ops[cut+1:g.endOfOps(mother.ops, cut)], b.sameType(mother.ops[cut]), fresh.random)
	if inner == noNode {
		return noNode
	}
	inner += cut + 1
	fresh.tree = append(fresh.tree, mother.bytes(inner, g.endOfOps(mother.ops, inner))...)
	return cut
}

func (b *Breeder) shrink(fresh *growth) int {
	cut := b.pick(b.mother.ops, anyFunction, fresh.random)
	if cut == noNode || !fresh.grow(b.grammar.result[b.mother.ops[cut]], 0, 0) {
		return noNode
	}
	return cut
}
