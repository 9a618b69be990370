package bytecode

import "encoding/binary"

// Node returns the opcode and operand of the node that starts at a byte of the
// tree, and where the next node starts.
func (g *Grammar) Node(tree Tree, at int) (op Op, operand uint64, next int) {
	op = tree[at]
	next = at + int(g.width[op])
	switch next - at - 1 {
	case 2:
		operand = uint64(binary.LittleEndian.Uint16(tree[at+1:]))
	case 4:
		operand = uint64(binary.LittleEndian.Uint32(tree[at+1:]))
	case 8:
		operand = binary.LittleEndian.Uint64(tree[at+1:])
	}
	return op, operand, next
}

// AppendNode appends one node to a tree under construction.
func (g *Grammar) AppendNode(tree Tree, op Op, operand uint64) Tree {
	tree = append(tree, op)
	for range g.width[op] - 1 {
		tree = append(tree, byte(operand))
		operand >>= 8
	}
	return tree
}

// End returns the byte after the subtree that starts at a byte of the tree.
func (g *Grammar) End(tree Tree, at int) int {
	if !g.hasOperands {
		return g.endOfOps(tree, at)
	}
	for open := 1; open > 0; at += int(g.width[tree[at]]) {
		open += int(g.arity[tree[at]]) - 1
	}
	return at
}

// endOfOps is End for bare opcodes, where no load waits for the one before.
func (g *Grammar) endOfOps(ops []Op, at int) int {
	for open := 1; open > 0; at++ {
		open += int(g.arity[ops[at]]) - 1
	}
	return at
}

// Size returns the number of nodes in the trees.
func (g *Grammar) Size(trees ...Tree) int {
	nodes := 0
	for _, tree := range trees {
		if !g.hasOperands {
			nodes += len(tree)
			continue
		}
		for at := 0; at < len(tree); at += int(g.width[tree[at]]) {
			nodes++
		}
	}
	return nodes
}

// Depth returns the number of edges on the tree's longest path.
func (g *Grammar) Depth(tree Tree) int {
	var s shape
	s.read(g, tree)
	return s.height(g, 0, len(s.ops))
}

// A shape is a tree without its operands, so that nodes can be addressed by number.
type shape struct {
	tree Tree
	ops  []Op
	// starts is where each node begins in tree; empty if the grammar has no operands.
	starts  []int32
	scratch []Op
	pending []int32
}

func (s *shape) read(g *Grammar, tree Tree) {
	s.tree, s.ops = tree, tree
	if !g.hasOperands {
		return
	}
	ops, starts := s.scratch[:0], s.starts[:0]
	for at := 0; at < len(tree); at += int(g.width[tree[at]]) {
		ops, starts = append(ops, tree[at]), append(starts, int32(at))
	}
	s.ops, s.scratch, s.starts = ops, ops, append(starts, int32(len(tree)))
}

// bytes returns the encoding of the nodes from one number up to another.
func (s *shape) bytes(from, to int) Tree {
	if len(s.starts) == 0 {
		return s.tree[from:to]
	}
	return s.tree[s.starts[from]:s.starts[to]]
}

// depthOf returns the number of a node's ancestors. Going backwards, they are
// the nodes that want more arguments than lie complete in between.
func (s *shape) depthOf(g *Grammar, node int) int {
	depth, complete := 0, 0
	ops := s.ops[:node]
	for i := len(ops) - 1; i >= 0; i-- {
		complete -= int(g.arity[ops[i]])
		depth -= int(int64(complete) >> 63)
		complete = max(complete+1, 0)
	}
	return depth
}

// height returns the depth of the subtree that spans the given nodes.
func (s *shape) height(g *Grammar, from, to int) int {
	height, pending := int32(0), append(s.pending[:0], 0)
	for _, op := range s.ops[from:to] {
		depth := pending[len(pending)-1]
		pending, height = pending[:len(pending)-1], max(height, depth)
		for range g.arity[op] {
			pending = append(pending, depth+1)
		}
	}
	s.pending = pending
	return int(height)
}
