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
	pending []byte
}

func (s *shape) read(g *Grammar, tree Tree) {
	if s.begin(g, tree); g.hasOperands {
		s.index(g, 0, 0)
	}
}

// readWith reads two trees at once. Each node's place waits for the width of
// the one before, so that two take little longer than one.
func (s *shape) readWith(g *Grammar, tree Tree, other *shape, otherTree Tree) {
	s.begin(g, tree)
	if other.begin(g, otherTree); !g.hasOperands {
		return
	}
	ops, starts, otherOps, otherStarts := s.scratch, s.starts[:len(s.scratch)], other.scratch, other.starts[:len(other.scratch)]
	var nodes, at, otherAt uint
	for ; at < uint(len(tree)) && otherAt < uint(len(otherTree)); nodes++ {
		op, otherOp := tree[at], otherTree[otherAt]
		ops[nodes], starts[nodes], otherOps[nodes], otherStarts[nodes] = op, int32(at), otherOp, int32(otherAt)
		at, otherAt = at+uint(g.width[op]), otherAt+uint(g.width[otherOp])
	}
	s.index(g, int(nodes), at)
	other.index(g, int(nodes), otherAt)
}

func (s *shape) begin(g *Grammar, tree Tree) {
	s.tree, s.ops, s.starts = tree, tree, s.starts[:0]
	if g.hasOperands && len(s.scratch) <= len(tree) {
		s.scratch, s.starts = make([]Op, 2*len(tree)+1), make([]int32, 0, 2*len(tree)+1)
	}
}

// index finds the nodes among the operands, from a byte on that has some nodes before it.
func (s *shape) index(g *Grammar, nodes int, at uint) {
	tree, ops, starts := s.tree, s.scratch, s.starts[:len(s.scratch)]
	for ; at < uint(len(tree)); nodes++ {
		op := tree[at]
		ops[nodes], starts[nodes] = op, int32(at)
		at += uint(g.width[op])
	}
	starts[nodes] = int32(len(tree))
	s.ops, s.starts = ops[:nodes], starts[:nodes+1]
}

// bytes returns the encoding of the nodes from one number up to another.
func (s *shape) bytes(from, to int) Tree {
	if len(s.starts) == 0 {
		return s.tree[from:to]
	}
	return s.tree[s.starts[from]:s.starts[to]]
}

// depthOf returns the number of a node's ancestors. Going backwards, they are the
// nodes where the arguments wanted, less the nodes passed, are as many as ever.
func (s *shape) depthOf(g *Grammar, node int) int {
	depth, wanted, most := 0, 0, 0
	ops := s.ops[:node]
	for i := len(ops) - 1; i >= 0; i-- {
		wanted += int(g.arity[ops[i]]) - 1
		depth -= int(int64(most-wanted-1) >> 63)
		most = max(most, wanted)
	}
	return depth
}

// height returns the depth of the subtree that spans the given nodes. It keeps a stack
// of the depths of the nodes to come, and pushes four at once so as not to branch on arity.
func (s *shape) height(g *Grammar, from, to int) int {
	const size, four = 2, 0x0001_0001_0001_0001
	if room := size * (to - from + 4); len(s.pending) < room {
		s.pending = make([]byte, 2*room)
	}
	height, top, pending := uint64(0), 0, s.pending
	binary.LittleEndian.PutUint16(pending, 0)
	for _, op := range s.ops[from:to] {
		depth, end := uint64(binary.LittleEndian.Uint16(pending[top:])), top+size*int(g.arity[op])
		binary.LittleEndian.PutUint64(pending[top:], (depth+1)*four)
		for top += 4 * size; top < end; top += 4 * size {
			binary.LittleEndian.PutUint64(pending[top:], (depth+1)*four)
		}
		height, top = max(height, depth), end-size
	}
	return int(height)
}
