// Package block applies kernels to the rows of a table, a block of rows at a time.
//
// A [Tape] is a list of kernels and their operands. A [Machine] runs it as
// generated Go or, once [Machine.UseJIT] has succeeded, as vector machine code.
// Both give the same bits: row i adds to accumulator i % 16 of a sum, and after
// every [Span] rows the sixteen are added to a float64 in one fixed order.
//
// Every type here belongs to one goroutine, and does not allocate once warm.
//
// A table domain needs [NewColumns], and an improver a Machine. [Planner] and [Cache]
// serve the engine, and may change in any release.
package block

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/pounce-gp/pounce/codegen/internal/kernels"
	"github.com/pounce-gp/pounce/codegen/internal/room"
	"github.com/pounce-gp/pounce/codegen/lane"
	"github.com/pounce-gp/pounce/codegen/vm"
)

const (
	// Rows is how many rows a kernel takes at a time. The few blocks that a
	// program has in use then fit the CPU's first cache, and 256 was slower.
	Rows = 1024
	// Span is how many rows go into the accumulators between two additions to the totals.
	Span = kernels.MostRows
)

// A Kernel is a function that a [Machine] has loaded. They are numbered from 0 in turn.
type Kernel int

// A Ref stands for a column, block, scalar or sums until [Machine.Reset].
type Ref int32

// The lowest bit of a Ref marks a scalar, and the others are an index.
func (r Ref) isScalar() bool { return r&1 != 0 }
func (r Ref) index() int     { return int(r >> 1) }

type kind uint8

const (
	columnKind kind = iota
	blockKind
	sumsKind
)

// A store is the memory of a Ref that is no scalar.
type store[V vm.Word] struct {
	kind   kind
	input  uint16 // the place of a column among a planner's
	words  []V
	totals []float64 // of sums
}

type kernel[V vm.Word] struct {
	*vm.Kernel[V]
	// firstVariant, plus a bit for each input that is a scalar, begins a step of a tape.
	firstVariant int32
	// A step has these many words, and its first input is at inputsAt.
	length, inputsAt   int
	instructions, cost int32
}

// A Machine holds kernels and the memory that they work on. It must be closed.
type Machine[V vm.Word] struct {
	tables   []*vm.Table[V]
	kernels  []*kernel[V]
	variants []*kernel[V]

	stores  []store[V]
	scalars []V
	words   arena[V]
	totals  arena[float64]
	// rows is the length of the shortest column.
	rows int
	// era differs between machines and changes at every reset, so that no stale tape reaches machine code.
	era uint64

	// For the vm.
	operands [][]V
	splats   [][]V

	// For the jit.
	places        []kernels.Place
	native, fused *kernels.Runner
	fuser         fuser
}

var machines atomic.Uint64

// NewMachine returns a machine with the kernels of a table, which runs them as Go.
func NewMachine[V vm.Word](table *vm.Table[V]) *Machine[V] {
	m := &Machine[V]{variants: make([]*kernel[V], kernels.FirstVariant), era: machines.Add(1) << 40}
	m.load(table)
	m.Reset()
	return m
}

func (m *Machine[V]) load(table *vm.Table[V]) {
	m.tables = append(m.tables, table)
	for i := range table.Kernels {
		k := &kernel[V]{Kernel: &table.Kernels[i], firstVariant: int32(len(m.variants))}
		k.instructions, k.cost = measure(k.Lanes)
		k.inputsAt = 1 + min(k.Sums, 1)
		k.length = k.inputsAt + k.Inputs + k.Results
		m.kernels, m.variants = append(m.kernels, k), append(m.variants, slices.Repeat([]*kernel[V]{k}, 1<<k.Inputs)...)
		for len(m.splats) < k.Inputs {
			m.splats = append(m.splats, make([]V, Rows))
		}
	}
}

// measure counts the instructions of a kernel, and estimates its time in that of a step that adds.
func measure(f *lane.Func) (instructions, cost int32) {
	const unlifted, perDivision, perStep = 8, 5, 3
	if f == nil {
		return 0, unlifted
	}
	for _, in := range f.Code {
		if in.Op == lane.FDiv || in.Op == lane.Sqrt || in.Op == lane.Div {
			cost += perDivision
		}
		if in.Op.Arithmetic() {
			instructions++
		}
	}
	return instructions, max((cost+instructions)/perStep, 1)
}

// Load adds the methods of K that are marked //pounce:kernel to a machine, and
// returns them by name. If the jit cannot take them, the machine goes on as Go.
func Load[K any, V vm.Word](m *Machine[V]) (map[string]Kernel, error) {
	table, err := vm.TableOf[K, V]()
	if err != nil {
		return nil, err
	}
	named := map[string]Kernel{}
	for i, k := range table.Kernels {
		named[k.Name] = Kernel(len(m.kernels) + i)
	}
	if m.load(table); m.liftable() != nil {
		err = m.Close()
	}
	return named, err
}

// UseJIT makes the machine run machine code, or says why it cannot.
func (m *Machine[V]) UseJIT() (err error) {
	if err = m.liftable(); err == nil && m.native == nil {
		m.native, err = kernels.New()
	}
	return err
}

func (m *Machine[V]) liftable() error {
	for _, table := range m.tables {
		if table.NotLifted != "" {
			return errors.New(table.NotLifted)
		}
		if err := vm.CheckRounding(table.Unrounded); err != nil {
			return err
		}
	}
	if len(m.variants) > kernels.MostVariants {
		return fmt.Errorf("the kernels are %w", room.ErrTooLarge)
	}
	return nil
}

// UsesJIT reports whether the machine runs machine code.
func (m *Machine[V]) UsesJIT() bool { return m.native != nil }

// Close frees the executable memory. The machine can still run kernels as Go.
func (m *Machine[V]) Close() error {
	var err error
	for _, code := range []*kernels.Runner{m.native, m.fused} {
		if code != nil {
			err = errors.Join(err, code.Close())
		}
	}
	m.native, m.fused = nil, nil
	return err
}

// Reset forgets every Ref, and so makes every tape unusable.
func (m *Machine[V]) Reset() {
	clear(m.stores)
	m.stores, m.places, m.scalars = m.stores[:0], m.places[:0], m.scalars[:0]
	m.words.reset()
	m.totals.reset()
	m.rows = math.MaxInt
	m.era++
	if m.fused != nil {
		m.fused.Recycle()
	}
}

func (m *Machine[V]) add(kind kind, words []V) Ref {
	m.stores, m.places = append(m.stores, store[V]{}), append(m.places, kernels.PlaceOf(words, kind == columnKind))
	s := &m.stores[len(m.stores)-1]
	s.kind, s.words = kind, words
	return Ref(len(m.stores)-1) << 1
}

// Column returns a Ref to words from [NewColumn], one a row.
func (m *Machine[V]) Column(words []V) Ref {
	if !IsColumn(words) {
		panic("block: a column must come from NewColumn")
	}
	m.rows = min(m.rows, len(words))
	return m.add(columnKind, words)
}

// Block returns scratch memory for the rows of the current block.
func (m *Machine[V]) Block() Ref { return m.add(blockKind, m.words.take(Rows)) }

// Scalar returns an input that has one value in every row.
func (m *Machine[V]) Scalar(value V) Ref {
	m.scalars = append(m.scalars, value)
	return Ref(len(m.scalars))<<1 - 1
}

// Set changes a scalar.
func (m *Machine[V]) Set(scalar Ref, value V) { m.scalars[scalar.index()] = value }

// Sums returns some sums, which start at 0.
func (m *Machine[V]) Sums(count int) Ref {
	words, totals := m.words.take(count*vm.Accumulators), m.totals.take(count)
	for i := range totals {
		totals[i], *(*[vm.Accumulators]V)(words[i*vm.Accumulators:]) = 0, [vm.Accumulators]V{}
	}
	sums := m.add(sumsKind, words)
	m.stores[sums.index()].totals = totals
	return sums
}

// Totals returns what has been added to some sums.
func (m *Machine[V]) Totals(sums Ref) []float64 { return m.stores[sums.index()].totals }

// Words returns the memory of a block or column.
func (m *Machine[V]) Words(r Ref) []V { return m.stores[r.index()].words }

// Read copies to out the value of a Ref in the rows of the block that began at a row.
func (m *Machine[V]) Read(out []V, r Ref, row int) {
	if !r.isScalar() {
		copy(out, m.rowsOf(r, row))
		return
	}
	for i := range out {
		out[i] = m.scalars[r.index()]
	}
}

// First returns the value of a Ref in the first row, after a run of the first block.
func (m *Machine[V]) First(r Ref) V {
	if r.isScalar() {
		return m.scalars[r.index()]
	}
	return m.Words(r)[0]
}

func (m *Machine[V]) rowsOf(r Ref, row int) []V {
	if s := &m.stores[r.index()]; s.kind == columnKind {
		return s.words[row:]
	}
	return m.Words(r)
}
