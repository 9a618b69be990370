package block

import (
	"github.com/pounce-gp/pounce/bytecode/dag"
	"github.com/pounce-gp/pounce/codegen/internal/native"
)

// An identity is what a Ref holds, as far as the DAG is concerned.
type identity struct {
	// key is a scalar's bits, a column's place among the inputs, or the hash of a block's subtree.
	key uint32
	// step is the one that last wrote a block, or -1.
	step int32
}

// leastOperands is how many a step is given, by repeating a single one, so that most take no branch on their arity.
const leastOperands = 2

// Index finds the node of a tape that has just been planned. It fails if there
// are no steps, or no room.
func (c *Cache[V, S]) Index(t *Tape) (root dag.ID, ok bool) {
	if len(t.steps) == 0 || c.graph.Len()+len(t.steps) > c.mostNodes {
		return 0, false
	}
	c.older = dag.ID(c.graph.Len())
	c.identify()
	c.hash(t.steps)
	// An ADF may ignore its arguments, so the output need not come from the last step.
	last := c.identities[c.planner.output()].step
	if last < 0 {
		return 0, false
	}
	c.steps = c.steps[:last+1]
	c.graph.Fetch(c.hashes)
	steps := c.steps
	// The variant says which operands are scalars, and the lowest bit tells a node from an input.
	key := func(o identity) uint32 {
		isLeaf := o.step >> 31
		return o.key&uint32(isLeaf) | uint32(steps[o.step&^isLeaf].node)<<1&^uint32(isLeaf)
	}
	for i := range steps {
		s, hash := &steps[i], c.hashes[i]
		operands := c.operandsOf(s)
		s.node = c.graph.Node(hash, uint32(t.steps[s.at]), key(operands[0]), key(operands[1]))
		for _, o := range operands[leastOperands:] {
			s.node = c.graph.Extend(s.node, key(o))
		}
	}
	return steps[last].node, true
}

// identify notes the stores and scalars that the machine has gained.
func (c *Cache[V, S]) identify() {
	m := c.machine
	if refs := 2 * max(len(m.stores), len(m.scalars)); refs > len(c.identities) {
		c.identities = append(c.identities, make([]identity, refs)...)
	}
	for ; c.stores < len(m.stores); c.stores++ {
		c.identities[2*c.stores] = identity{uint32(m.stores[c.stores].input)<<1 | 1, -1}
	}
	for ; c.scalars < len(m.scalars); c.scalars++ {
		c.identities[2*c.scalars+1] = identity{native.Bits(m.scalars[c.scalars]), -1}
	}
}

// hash lists the steps of a tape, with the identities of their operands.
func (c *Cache[V, S]) hash(tape []int32) {
	if len(c.operands) < len(tape) {
		c.steps, c.hashes, c.operands = make([]indexedStep, 2*len(tape)), make([]dag.Hash, 2*len(tape)), make([]identity, 2*len(tape))
	}
	identities, operands, steps, hashes, count := c.identities, c.operands, c.steps[:cap(c.steps)], c.hashes[:cap(c.hashes)], 0
	for at := 0; at < len(tape); count++ {
		inputs := c.machine.variants[tape[at]].Inputs
		first, last := identities[tape[at+1]], identities[tape[at+inputs]]
		hash := dag.Hash(tape[at]).Mix(first.key)
		operands[at], operands[at+1] = first, last
		for i := leastOperands; i < inputs; i++ {
			operands[at+i-1], operands[at+i] = identities[tape[at+i]], last
			hash = hash.Mix(operands[at+i-1].key)
		}
		hash = hash.Mix(last.key)
		identities[tape[at+inputs+1]] = identity{uint32(hash), int32(count)}
		s := &steps[count]
		s.at, s.inputs, s.needed, s.underNew, s.cost, hashes[count] = int32(at), uint8(inputs), false, false, 0, hash
		at += inputs + 2
	}
	c.steps, c.hashes = c.steps[:count], c.hashes[:count]
}

// operandsOf returns the identities of a step's inputs, and that of a single input twice.
func (c *Cache[V, S]) operandsOf(s *indexedStep) []identity {
	return c.operands[s.at : s.at+int32(max(s.inputs, leastOperands))]
}
