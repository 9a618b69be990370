// Package dag gives equal subtrees one node.
//
// A node is a label and its operands, some of which may be the IDs of other
// nodes. Two nodes share an ID if and only if their labels and operands are
// equal. The caller's hash only says where to look. It can be worked out from a
// subtree alone, so that the memory for a whole tree is fetched at once. The graph
// is an index that may forget, and never the store of a program.
package dag

import (
	"math"
	"math/bits"
)

// An ID is a node of a [Graph] until it is reset. They count up from 1.
type ID uint32

// A Graph has a note of type T on each node. It belongs to one goroutine.
type Graph[T any] struct {
	nodes   []node[T]
	buckets []ID // the latest node with each hash
	shift   uint
	fetched uint32 // keeps the loads of Fetch alive
}

// A Hash must be equal for equal nodes.
type Hash uint32

// Mix returns a hash that takes in one more word.
func (h Hash) Mix(word uint32) Hash {
	return Hash((uint64(h)<<32 | uint64(word) ^ uint64(h)) * 0x9e3779b97f4a7c15 >> 32)
}

type node[T any] struct {
	label, a, b uint32
	next        ID // in its bucket
	note        T
}

// more is the label of a node that holds one more operand for another.
const more = math.MaxUint32

// New returns a graph that is fast up to some number of nodes, and right for any.
func New[T any](nodes int) *Graph[T] {
	width := min(bits.Len(uint(2*max(nodes, 1)-1)), 32)
	return &Graph[T]{nodes: make([]node[T], 1, nodes+1), buckets: make([]ID, 1<<width), shift: uint(32 - width)}
}

// Reset forgets every node.
func (g *Graph[T]) Reset() {
	g.nodes = g.nodes[:1]
	clear(g.buckets)
}

// Len returns the number of nodes, which is also the latest ID.
func (g *Graph[T]) Len() int { return len(g.nodes) - 1 }

// Note returns the note on a node, which starts as zero. It is valid until the next call of Node.
func (g *Graph[T]) Note(id ID) *T { return &g.nodes[id].note }

// Fetch brings the likeliest node for each of some hashes into the CPU's cache.
// No load here waits for another hash's, as those of [Graph.Node] would.
func (g *Graph[T]) Fetch(hashes []Hash) {
	var labels uint32
	for _, hash := range hashes {
		labels += g.nodes[g.buckets[hash>>(g.shift&31)]].label
	}
	g.fetched = labels
}

// Node returns the node with a label, which is below 2³¹, and two operands.
func (g *Graph[T]) Node(hash Hash, label, a, b uint32) ID {
	bucket := &g.buckets[hash>>(g.shift&31)]
	for id := *bucket; id != 0; id = g.nodes[id].next {
		if n := &g.nodes[id]; (n.label^label)|(n.a^a)|(n.b^b) == 0 {
			return id
		}
	}
	g.nodes = append(g.nodes, node[T]{})
	n := &g.nodes[g.Len()]
	n.label, n.a, n.b, n.next = label, a, b, *bucket
	*bucket = ID(g.Len())
	return *bucket
}

// Extend returns the node that is another with one more operand.
func (g *Graph[T]) Extend(id ID, operand uint32) ID {
	return g.Node(Hash(id).Mix(operand), more, uint32(id), operand)
}
