package block

import (
	"slices"

	"github.com/pounce-gp/pounce/bytecode/dag"
	"github.com/pounce-gp/pounce/codegen/internal/native"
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
	// mostNodes keeps the DAG in the CPU's last cache.
	mostNodes = 1 << 17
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

	mostNodes, columnBytes int
	rows                   int
	discount               int32 // of the cost of each step
	columns                []keptColumn[V]
	wanted, hand           int // columns, and the next that may be evicted
	batch                  uint32

	// The steps of the latest tape, the one that last wrote each block, and the latest node before them.
	steps   []indexedStep
	writers []int32
	older   dag.ID
	sources []int32
	key     []uint32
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
	node dag.ID
	// at is the step's place in the tape. From sources on is the step that
	// computes each of its inputs, or -1.
	at, sources int32
	// needed says that a step which is run takes the value, and underNew that that step is new.
	needed, underNew bool
	cost             int32 // of the steps that computing it would run
	value            Ref
}

// NewCache returns an empty cache with a budget of bytes.
func NewCache[V vm.Word, S any](p *Planner[V], bytes int) *Cache[V, S] {
	nodes := min(bytes/4/nodeBytes, mostNodes)
	return &Cache[V, S]{planner: p, machine: p.machine, graph: dag.New[note](nodes), mostNodes: nodes, columnBytes: bytes - nodes*nodeBytes}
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
		c.Forget()
	} else if c.graph.Len() > c.mostNodes-c.mostNodes/8 {
		c.Forget()
	}
	c.batch++
}

// Index finds the node of a tape that has just been planned. It fails if there
// are no steps, or no room.
func (c *Cache[V, S]) Index(t *Tape) (root dag.ID, ok bool) {
	m := c.machine
	if len(t.steps) == 0 || c.graph.Len()+len(t.steps)/3 > c.mostNodes {
		return 0, false
	}
	c.steps, c.sources, c.older = c.steps[:0], c.sources[:0], dag.ID(c.graph.Len())
	c.writers = slices.Grow(c.writers[:0], len(m.stores))[:len(m.stores)]
	for at := 0; at < len(t.steps); {
		step := t.steps[at : at+m.variants[t.steps[at]].length]
		indexed := indexedStep{at: int32(at), sources: int32(len(c.sources))}
		c.key = c.key[:0]
		// The variant says which operands are scalars, and the lowest bit tells a node from an input.
		for _, word := range step[1 : len(step)-1] {
			r, source := Ref(word), int32(-1)
			var operand uint32
			if r.isScalar() {
				operand = native.Bits(m.scalars[r.index()])
			} else if s := &m.stores[r.index()]; s.kind == columnKind {
				operand = uint32(s.input)<<1 | 1
			} else {
				source = c.writers[r.index()]
				operand = uint32(c.steps[source].node) << 1
			}
			c.key, c.sources = append(c.key, operand), append(c.sources, source)
		}
		indexed.node = c.graph.Node(uint32(step[0]), c.key)
		c.writers[Ref(step[len(step)-1]).index()] = int32(len(c.steps))
		c.steps, at = append(c.steps, indexed), at+len(step)
	}
	// An ADF may ignore its arguments, so the output need not come from the last step.
	output := c.planner.output()
	if output.isScalar() || m.stores[output.index()].kind != blockKind {
		return 0, false
	}
	c.steps = c.steps[:c.writers[output.index()]+1]
	return c.steps[len(c.steps)-1].node, true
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
	c.markNeeded(t)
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
		for input, source := range c.sources[s.sources:][:k.Inputs] {
			if source < 0 {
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
func (c *Cache[V, S]) markNeeded(t *Tape) {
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
		for _, source := range c.sources[s.sources:][:c.machine.variants[t.steps[s.at]].Inputs] {
			if source >= 0 {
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
