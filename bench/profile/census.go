package profile

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
)

// A Primitive is what all the nodes with one opcode did.
type Primitive struct {
	Name       string
	Executions int64
	// Share is its part of the estimated cost of the programs, from 0 to 1.
	Share float64
}

// A Subtree is what all the copies of one subtree did, their arguments included.
type Subtree struct {
	Text               string
	Copies, Executions int64
	Share              float64
}

// A Branch is a subtree that is never executed, although its parent is.
type Branch struct {
	Tree, Size int
	Parent     string
	Argument   int // from 0
	Text       string
}

const (
	// Subtrees are listed only in this range of sizes: the larger are seldom shared.
	smallestListed, largestListed = 2, 15
	listedSubtrees                = 10
)

// A census adds up the counts of many programs.
type census struct {
	grammar    *bytecode.Grammar
	operations []int
	executions [256]int64
	cost       int64
	subtrees   map[string]*subtreeCount // by their bytes
	flames     *flames
}

type subtreeCount struct{ copies, executions, cost int64 }

func newCensus(grammar *bytecode.Grammar, operations []int) *census {
	return &census{grammar: grammar, operations: operations, subtrees: map[string]*subtreeCount{}, flames: newFlames()}
}

// costOf is the operations in a primitive if it is lifted, and otherwise one for each node.
func (c *census) costOf(op bytecode.Op) int64 {
	s := &c.grammar.Symbols()[op]
	switch {
	case c.operations == nil:
		return 1
	case s.Kind != bytecode.FromSet || s.Index >= len(c.operations):
		return 0
	}
	return int64(c.operations[s.Index])
}

// A cursor goes through a program's nodes and their counts together.
type cursor struct {
	grammar *bytecode.Grammar
	tree    bytecode.Tree
	at      int
	counts  []int64
}

func (r *cursor) next() (op bytecode.Op, count int64) {
	op, _, r.at = r.grammar.Node(r.tree, r.at)
	count, r.counts = r.counts[0], r.counts[1:]
	return op, count
}

func (c *census) add(program bytecode.Program, counts []int64) {
	r := cursor{grammar: c.grammar, counts: counts}
	for place, tree := range program {
		r.tree, r.at = tree, 0
		_, cost := c.subtree(&r, c.flames.child(nil, c.treeName(place)))
		c.cost += cost
	}
}

func (c *census) treeName(place int) string {
	for _, s := range c.grammar.Symbols() {
		if s.Kind == bytecode.Call && s.Index == place%c.grammar.Roles() {
			return s.Name
		}
	}
	return "main"
}

func (c *census) subtree(r *cursor, parent *flame) (size int, cost int64) {
	from := r.at
	op, count := r.next()
	s := &c.grammar.Symbols()[op]
	size, cost = 1, count*c.costOf(op)
	c.executions[op] += count
	here := c.flames.child(parent, s.Name)
	here.executions, here.cost = here.executions+count, here.cost+cost
	for range s.Args {
		below, costBelow := c.subtree(r, here)
		size, cost = size+below, cost+costBelow
	}
	if size >= smallestListed && size <= largestListed && count > 0 {
		key := string(r.tree[from:r.at])
		sum := cmp.Or(c.subtrees[key], new(subtreeCount))
		*sum, c.subtrees[key] = subtreeCount{sum.copies + 1, sum.executions + count, sum.cost + cost}, sum
	}
	return size, cost
}

func (c *census) share(cost int64) float64 { return float64(cost) / float64(max(c.cost, 1)) }

func (c *census) primitives() (all []Primitive) {
	for op, s := range c.grammar.Symbols() {
		if count := c.executions[op]; count > 0 {
			all = append(all, Primitive{s.Name, count, c.share(count * c.costOf(bytecode.Op(op)))})
		}
	}
	slices.SortStableFunc(all, func(a, b Primitive) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(b.Executions, a.Executions))
	})
	return all
}

func (c *census) hottest() (hottest []Subtree) {
	keys := slices.SortedFunc(maps.Keys(c.subtrees), func(a, b string) int {
		return cmp.Or(cmp.Compare(c.subtrees[b].cost, c.subtrees[a].cost), cmp.Compare(a, b))
	})
	for _, key := range keys[:min(len(keys), listedSubtrees)] {
		sum := c.subtrees[key]
		hottest = append(hottest, Subtree{c.grammar.Format(bytecode.Program{bytecode.Tree(key)}), sum.copies, sum.executions, c.share(sum.cost)})
	}
	return hottest
}

// unreached lists the dead branches, the largest first. An ADF that is never called has no parent.
func unreached(g *bytecode.Grammar, program bytecode.Program, counts []int64) (branches []Branch) {
	r := cursor{grammar: g, counts: counts}
	var visit func(Branch)
	visit = func(b Branch) {
		if r.counts[0] == 0 {
			dead := r.tree[r.at:g.End(r.tree, r.at)]
			b.Size, b.Text = g.Size(dead), g.Format(bytecode.Program{dead})
			r.at, r.counts, branches = r.at+len(dead), r.counts[b.Size:], append(branches, b)
			return
		}
		op, _ := r.next()
		for i := range g.Symbols()[op].Args {
			visit(Branch{Tree: b.Tree, Parent: g.Symbols()[op].Name, Argument: i})
		}
	}
	for place, tree := range program {
		r.tree, r.at = tree, 0
		visit(Branch{Tree: place})
	}
	slices.SortStableFunc(branches, func(a, b Branch) int { return b.Size - a.Size })
	return branches
}
