// Package dag gives equal subtrees one node.
//
// A node is a label and its operands, some of which may be the IDs of other
// nodes. A hash only says where to look: two nodes share an ID if and only if
// their labels and operands are equal. The graph is an index that may forget,
// and never the store of a program.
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
}

type node[T any] struct {
	key
	next ID // in its bucket
	note T
}

type key struct{ label, a, b, c uint32 }

// more is the label of a node that holds two more operands for another.
const more = math.MaxUint32

// New returns a graph that is fast up to some number of nodes, and right for any.
func New[T any](nodes int) *Graph[T] {
	width := bits.Len(uint(max(nodes, 1) - 1))
	return &Graph[T]{nodes: make([]node[T], 1, nodes+1), buckets: make([]ID, 1<<width), shift: uint(64 - width)}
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

// Node returns the node with a label and operands. A label is below 2³¹, and
// always has the same number of operands.
func (g *Graph[T]) Node(label uint32, operands []uint32) ID {
	var first [3]uint32
	for i := range min(len(operands), len(first)) {
		first[i] = operands[i]
	}
	id := g.find(key{label, first[0], first[1], first[2]})
	for i := len(first); i < len(operands); i += 2 {
		id = g.find(key{more, uint32(id), operands[i], operands[min(i+1, len(operands)-1)]})
	}
	return id
}

func (g *Graph[T]) find(k key) ID {
	hash := (uint64(k.label)<<32|uint64(k.a))*0x9e3779b97f4a7c15 + (uint64(k.c)<<32|uint64(k.b))*0xc2b2ae3d27d4eb4f
	bucket := &g.buckets[hash>>g.shift]
	for id := *bucket; id != 0; id = g.nodes[id].next {
		if n := &g.nodes[id]; (n.label^k.label)|(n.a^k.a)|(n.b^k.b)|(n.c^k.c) == 0 {
			return id
		}
	}
	g.nodes = append(g.nodes, node[T]{key: k, next: *bucket})
	*bucket = ID(g.Len())
	return *bucket
}
