package bytecode

import (
	"fmt"

	"github.com/pounce-gp/pounce/bytecode/random"
)

// Limits bounds every program that a [Breeder] makes.
type Limits struct {
	Depth       int // of a tree
	TreeSize    int // nodes in a tree
	ProgramSize int // nodes in all the trees of a program
}

// Check returns an error if a program breaks a limit.
func (l Limits) Check(g *Grammar, p Program) error {
	for i, tree := range p {
		if depth := g.Depth(tree); depth > l.Depth {
			return fmt.Errorf("tree %d has a depth of %d, and the limit is %d", i+1, depth, l.Depth)
		}
		if size := g.Size(tree); size > l.TreeSize {
			return fmt.Errorf("tree %d has %d nodes, and the limit is %d", i+1, size, l.TreeSize)
		}
	}
	if size := g.Size(p...); size > l.ProgramSize {
		return fmt.Errorf("it has %d nodes, and the limit is %d", size, l.ProgramSize)
	}
	return nil
}

// A Method is a way to create random trees.
type Method uint8

// The methods of creation.
const (
	// Ramped draws a depth from 2 upwards, and then Full or Grow, for each tree.
	Ramped Method = iota
	// Full uses functions down to the depth wherever the types permit.
	Full
	// Grow has a function at the root, and any primitive below it.
	Grow
	// PTC2 draws a size up to [Breeder.TargetSize], and grows to it at random places.
	PTC2
)

// A Breeder creates and varies trees. It holds scratch memory, so each
// goroutine needs its own; once warm it does not allocate.
type Breeder struct {
	// Tries is how often variation seeks points that keep to the limits before
	// it leaves the tree as it is.
	Tries int
	// FunctionBias is the chance that a point is a function and not a terminal.
	// With 0, every node is as likely as any other.
	FunctionBias float64
	// TargetSize is the greatest size that [PTC2] aims at.
	TargetSize int

	grammar       *Grammar
	limits        Limits
	mother, donor shape
	fresh         growth
	traits        [maxOps]uint16
	typeMask      uint16 // 0 if there is only one type
	buds          []bud
	open          []int
}

// NewBreeder returns a breeder, or an error if no program fits the limits.
func NewBreeder(g *Grammar, limits Limits) (*Breeder, error) {
	limits.Depth, limits.TreeSize = min(limits.Depth, MaxDepth), min(limits.TreeSize, MaxNodes)
	b := &Breeder{Tries: 1, grammar: g, limits: limits}
	for op := range g.symbols {
		if b.traits[op] = uint16(g.result[op]); g.arity[op] > 0 {
			b.traits[op] |= functionTrait
		}
		if g.result[op] != g.result[0] {
			b.typeMask = typeTraits
		}
	}
	for i := range g.roles {
		r := &g.roles[i]
		if depth := r.leastDepth(r.result); depth > limits.Depth {
			return nil, fmt.Errorf("a tree of type %s needs a depth of %d, but the limit is %d", g.types[r.result], depth, limits.Depth)
		}
		if size := r.at(r.result, limits.Depth).least; size > limits.TreeSize {
			return nil, fmt.Errorf("a tree of type %s needs %d nodes, but the limit is %d", g.types[r.result], size, limits.TreeSize)
		}
	}
	if size := b.leastSizeFrom(0); size > limits.ProgramSize {
		return nil, fmt.Errorf("a program needs %d nodes, but the limit is %d", size, limits.ProgramSize)
	}
	return b, nil
}

// leastSizeFrom returns the fewest nodes that a tree and those after it can have.
func (b *Breeder) leastSizeFrom(tree int) int {
	size := 0
	for ; tree < b.grammar.Trees(); tree++ {
		r := b.grammar.roleOf(tree)
		size += r.at(r.result, b.limits.Depth).least
	}
	return size
}

// drawsPerDepth is how many trees may prove too large before Create tries shallower ones.
const drawsPerDepth = 20

// Create appends to out a random tree for the given place in a program, whose
// earlier trees have used up some nodes. It also returns the tree's size.
func (b *Breeder) Create(out Tree, place, used int, method Method, depth int, r *random.Stream) (Tree, int) {
	role := b.grammar.roleOf(place)
	room := min(b.limits.TreeSize, b.limits.ProgramSize-used-b.leastSizeFrom(place+1))
	shallowest := role.leastDepth(role.result)
	for depth = min(max(depth, shallowest), b.limits.Depth); depth >= shallowest; depth-- {
		for range drawsPerDepth {
			tree, size := b.Draw(out, place, room, method, depth, r)
			if size > 0 {
				return tree, size
			}
			out = tree
		}
	}
	g := growth{b.grammar, role, r, out, room}
	g.smallest(role.result, b.limits.Depth)
	return g.tree, room - g.room
}

// Draw is one of Create's attempts, at a tree of at most room nodes. As soon as
// the tree proves larger it appends nothing, and returns a size of 0.
func (b *Breeder) Draw(out Tree, place, room int, method Method, depth int, r *random.Stream) (Tree, int) {
	role := b.grammar.roleOf(place)
	if room = min(room, b.limits.TreeSize); room < role.at(role.result, b.limits.Depth).least {
		return out, 0
	}
	if method == PTC2 {
		return b.ptc2(out, role, room, r)
	}
	shallowest := role.leastDepth(role.result)
	reach, full := min(max(depth, shallowest), b.limits.Depth), method == Full
	if method == Ramped {
		from := max(min(2, reach), shallowest)
		reach, full = from+r.Below(reach-from+1), r.Below(2) == 1
	}
	forced := 1
	if full {
		forced = reach
	}
	g := growth{b.grammar, role, r, out, room}
	if !g.grow(role.result, reach, forced) {
		return g.tree[:len(out)], 0
	}
	return g.tree, room - g.room
}

// A growth is a random tree under construction.
type growth struct {
	grammar *Grammar
	role    *role
	random  *random.Stream
	tree    Tree
	room    int
}

// grow appends a subtree whose first forced levels are functions where the
// types permit. It reports whether the subtree fitted the room.
func (g *growth) grow(t Type, depth, forced int) bool {
	o := g.role.at(t, depth)
	choices := o.all
	if forced > 0 && o.functions > 0 {
		choices = choices[:o.functions]
	}
	if g.room < 1 || len(choices) == 0 {
		return false
	}
	for _, arg := range g.add(choices[g.random.Below(len(choices))]) {
		if !g.grow(arg, depth-1, forced-1) {
			return false
		}
	}
	return true
}

func (g *growth) smallest(t Type, depth int) {
	for _, arg := range g.add(g.role.at(t, depth).smallest) {
		g.smallest(arg, min(depth, len(g.role.levels)-1)-1)
	}
}

// add appends a node with a random operand, and returns the types that it wants.
func (g *growth) add(op Op) []Type {
	s := &g.grammar.symbols[op]
	var operand uint64
	switch {
	case s.Operand == Choice:
		operand = uint64(g.random.Below(len(s.Choices)))
	case s.Operand != NoOperand:
		operand = s.Draw(g.random)
	}
	g.tree = g.grammar.AppendNode(g.tree, op, operand)
	g.room--
	return s.Args
}
