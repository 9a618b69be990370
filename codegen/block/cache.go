package block

import (
	"github.com/pounce-gp/pounce/bytecode/dag"
	"github.com/pounce-gp/pounce/codegen/vm"
)

// A column costs about as much to write and read again as four steps that add.
// Most new subtrees are never seen again, so they must be far dearer than that to be kept.
const (
	worthKeeping      = 4  // a known subtree that a new step takes
	worthKeepingInner = 12 // a known subtree within another
	worthKeepingNew   = 32
	// A program with this many steps keeps even the cheapest of the first kind,
	// since a few more columns are nothing beside its long paths.
	longProgram = 64
)

const (
	// nodeBytes is a node of the DAG with its bucket and a score.
	nodeBytes = 64
	// The DAG is kept about the size of the CPU's second cache. It is smaller for short
	// columns, which take less time to compute again than a miss of that cache for each node.
	fewestNodes, mostNodes, nodesPerRow = 1 << 14, 1 << 16, 16
	// From longColumn rows on, a column leaves the CPU's caches while a fused step hardly touches memory.
	longColumn = 1 << 16
	// firstColumns is how many columns there may be before any has been missed.
	firstColumns = 128
)

// A Cache shortens the tapes of a [Planner], by keeping the output columns of
// subtrees that come again. It also keeps a score of type S for whole programs.
//
// A subtree is known by its steps, so its key covers constants, columns and the
// bodies of ADFs exactly. The rows are not in the key: call [Cache.Forget] when
// they change.
type Cache[V vm.Word, S any] struct {
	planner *Planner[V]
	machine *Machine[V]
	graph   *dag.Graph[note]
	scores  []S

	affordedNodes, mostNodes, columnBytes int
	rows                                  int
	discount                              int32 // of the cost of each step
	columns                               []keptColumn[V]
	wanted, hand                          int // columns, and the next that may be evicted
	batch                                 uint32

	// identities is indexed by Ref, and covers so many of the machine's stores and scalars.
	identities      []identity
	stores, scalars int

	// The steps of the latest tape, their operands, and the latest node before them.
	steps    []indexedStep
	hashes   []dag.Hash
	operands []identity // from each step's place in the tape on
	older    dag.ID
}

// A note has the places of a node's column and score, plus 1.
type note struct{ column, score int32 }

// evicted is the column of a node that has lost it.
const evicted = -1

type keptColumn[V vm.Word] struct {
	words []V
	node  dag.ID
	// batch is the last that used the column, by the given Ref.
	batch  uint32
	ref    Ref
	wasHit bool
}

type indexedStep struct {
	node   dag.ID
	at     int32 // its place in the tape
	inputs uint8
	// needed says that a step which is run takes the value, and underNew that that step is new.
	needed, underNew bool
	cost             int32 // of the steps that computing it would run
	value            Ref
}

// NewCache returns an empty cache with a budget of bytes.
func NewCache[V vm.Word, S any](p *Planner[V], bytes int) *Cache[V, S] {
	nodes := min(bytes/4/nodeBytes, mostNodes)
	return &Cache[V, S]{planner: p, machine: p.machine, graph: dag.New[note](0), affordedNodes: nodes, columnBytes: bytes - nodes*nodeBytes}
}

// Forget empties the cache. It must follow tapes that were shortened but not run to their end.
func (c *Cache[V, S]) Forget() {
	c.graph.Reset()
	c.scores = c.scores[:0]
	for i := range c.columns {
		c.columns[i].node, c.columns[i].wasHit = 0, false
	}
}

// Begin starts a batch, after [Planner.Reset]. Its tapes may read what earlier
// ones write, so each row must go through them in their order.
func (c *Cache[V, S]) Begin(rows int) {
	if rows != c.rows {
		c.rows, c.columns, c.wanted, c.hand, c.discount = rows, nil, firstColumns, 0, int32(min(rows/longColumn, 1))
		if nodes := min(max(min(rows, mostNodes)*nodesPerRow, fewestNodes), c.affordedNodes); nodes != c.mostNodes {
			c.graph, c.mostNodes = dag.New[note](nodes), nodes
		}
		c.Forget()
	} else if c.graph.Len() > c.mostNodes-c.mostNodes/8 {
		c.Forget()
	}
	c.batch, c.stores, c.scalars = c.batch+1, 0, 0
}

// Score returns what [Cache.Remember] was given for a node.
func (c *Cache[V, S]) Score(root dag.ID) (score S, known bool) {
	if i := c.graph.Note(root).score; i > 0 {
		return c.scores[i-1], true
	}
	return score, false
}

// Remember keeps the score of a node of this batch.
func (c *Cache[V, S]) Remember(root dag.ID, score S) {
	if n := c.graph.Note(root); n.score == 0 {
		c.scores = append(c.scores, score)
		n.score = int32(len(c.scores))
	}
}

// A Shortening is what has become of a tape.
type Shortening struct {
	Output Ref
	// Nodes counts the steps that are left, and the terminals that they read.
	Nodes int
	// Fills says that the tape writes columns of the cache, so it must be run on every row.
	Fills bool
}

// Shorten rewrites the tape that has just been indexed, so that it reads the
// columns that are kept and writes those that are worth keeping.
func (c *Cache[V, S]) Shorten(t *Tape) Shortening {
	m := c.machine
	c.markNeeded()
	var result Shortening
	kept := t.steps[:0]
	for i := range c.steps {
		s := &c.steps[i]
		if !s.needed {
			continue
		}
		n := c.graph.Note(s.node)
		if n.column > 0 {
			s.value = c.use(n.column - 1)
			continue
		}
		k := m.variants[t.steps[s.at]]
		kept = append(kept, t.steps[s.at:][:k.length]...)
		step := kept[len(kept)-k.length:]
		s.cost, s.value, result.Nodes = k.cost-c.discount, Ref(step[k.length-1]), result.Nodes+1
		for input, operand := range c.operandsOf(s)[:s.inputs] {
			if source := operand.step; source < 0 {
				result.Nodes++
			} else {
				step[1+input], s.cost = int32(c.steps[source].value), min(s.cost+c.steps[source].cost, worthKeepingNew)
			}
		}
		if s.cost >= c.threshold(s) {
			if column, ok := c.vacate(n); ok {
				c.columns[column].node, n.column = s.node, column+1
				s.cost, s.value, result.Fills = 0, c.use(column), true
				step[k.length-1] = int32(s.value)
			}
		}
	}
	t.steps, result.Output = kept, c.steps[len(c.steps)-1].value
	return result
}

// threshold returns the least cost at which a step's column is kept.
func (c *Cache[V, S]) threshold(s *indexedStep) int32 {
	switch {
	case s.node > c.older:
		return worthKeepingNew
	case !s.underNew:
		return worthKeepingInner
	case len(c.steps) >= longProgram:
		return 1
	default:
		return worthKeeping
	}
}

// markNeeded goes down from the root as far as the kept columns, and holds those for the batch.
func (c *Cache[V, S]) markNeeded() {
	c.steps[len(c.steps)-1].needed = true
	for i := len(c.steps) - 1; i >= 0; i-- {
		s := &c.steps[i]
		if !s.needed {
			continue
		}
		if column := c.graph.Note(s.node).column; column > 0 {
			c.use(column - 1)
			c.columns[column-1].wasHit = true
			continue
		}
		for _, operand := range c.operandsOf(s) {
			if source := operand.step; source >= 0 {
				c.steps[source].needed, c.steps[source].underNew = true, s.node > c.older
			}
		}
	}
}

func (c *Cache[V, S]) use(column int32) Ref {
	k := &c.columns[column]
	if k.batch != c.batch {
		k.batch, k.ref = c.batch, c.machine.Column(k.words)
	}
	return k.ref
}

// vacate finds a column for a node, unless this batch needs them all. Few
// columns stay in the CPU's caches, so their number grows only as evictions
// prove to be mistakes.
func (c *Cache[V, S]) vacate(n *note) (column int32, ok bool) {
	if n.column == evicted {
		c.wanted++
	}
	const overhead = 192 // the padding of a column, and its record
	if len(c.columns) < min(c.wanted, c.columnBytes/(4*c.rows+overhead)) {
		c.columns = append(c.columns, keptColumn[V]{words: NewColumn[V](c.rows)})
		return int32(len(c.columns) - 1), true
	}
	for range min(2*len(c.columns), firstColumns) {
		c.hand = (c.hand + 1) % len(c.columns)
		if k := &c.columns[c.hand]; k.batch == c.batch || k.wasHit {
			k.wasHit = k.wasHit && k.batch == c.batch
			continue
		} else if k.node != 0 {
			c.graph.Note(k.node).column = evicted
		}
		return int32(c.hand), true
	}
	c.wanted++
	return 0, false
}
