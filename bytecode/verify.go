package bytecode

import (
	"errors"
	"fmt"
	"slices"
)

// Verify checks bytes from outside: that they are a whole, well-typed program of
// the breeder's grammar, within its limits. It returns the program's size.
func (b *Breeder) Verify(p Program) (int, error) {
	if len(p) != b.grammar.Trees() {
		return 0, fmt.Errorf("it has %d trees, and needs %d", len(p), b.grammar.Trees())
	}
	size := 0
	for place, tree := range p {
		nodes, err := b.verifyTree(tree, b.grammar.roleOf(place))
		if err != nil {
			return 0, fmt.Errorf("tree %d: %w", place+1, err)
		}
		size += nodes
	}
	if size > b.limits.ProgramSize {
		return 0, fmt.Errorf("it has %d nodes, and the limit is %d", size, b.limits.ProgramSize)
	}
	return size, nil
}

func (b *Breeder) verifyTree(tree Tree, role *role) (nodes int, _ error) {
	g, wanted, at := b.grammar, append(b.buds[:0], bud{typ: role.result}), 0
	for ; len(wanted) > 0; nodes++ {
		node := wanted[len(wanted)-1]
		wanted = wanted[:len(wanted)-1]
		if at == len(tree) || at+int(g.width[tree[at]]) > len(tree) {
			return 0, errors.New("it ends too soon")
		}
		if _, allowed := slices.BinarySearch(role.ops, tree[at]); !allowed || g.result[tree[at]] != node.typ {
			return 0, fmt.Errorf("opcode %d cannot be at byte %d", tree[at], at)
		}
		if node.depth > b.limits.Depth || nodes+len(wanted) >= b.limits.TreeSize {
			return 0, errors.New("it is deeper or larger than the limit")
		}
		op, operand, next := g.Node(tree, at)
		s := &g.symbols[op]
		if s.Operand == Choice && operand >= uint64(len(s.Choices)) {
			return 0, fmt.Errorf("%s has no choice %d", s.Name, operand)
		}
		for _, t := range slices.Backward(s.Args) {
			wanted = append(wanted, bud{typ: t, depth: node.depth + 1})
		}
		at = next
	}
	if b.buds = wanted; at < len(tree) {
		return 0, errors.New("there are bytes after its end")
	}
	return nodes, nil
}
