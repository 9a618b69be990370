package bytecode

import "slices"

// An Outline knows where every subtree of some trees ends, which [Grammar.End] finds for one.
// The zero value is ready, and it keeps its memory from one reading to the next.
type Outline struct {
	shape       shape
	ends, stack []int32
}

// Read takes trees that lie end to end, and returns the end of the subtree at each byte
// where a node starts. The result is valid until the next call.
func (o *Outline) Read(g *Grammar, trees Tree) []int32 {
	o.shape.read(g, trees)
	ops, starts := o.shape.ops, o.shape.starts
	o.ends, o.stack = slices.Grow(o.ends[:0], len(trees)), slices.Grow(o.stack[:0], len(ops))
	ends, stack, top := o.ends[:len(trees)], o.stack[:len(ops)], 0
	// Going backwards, a function ends where the deepest of its arguments on the stack does.
	for node := len(ops) - 1; node >= 0; node-- {
		stack[top] = int32(node + 1)
		top -= int(g.arity[ops[node]])
		ends[node] = stack[top]
		top++
	}
	for node := len(starts) - 2; node >= 0; node-- {
		ends[starts[node]] = starts[ends[node]]
	}
	return ends
}
