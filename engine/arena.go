package engine

import (
	"encoding/binary"
	"sync"
	"sync/atomic"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/engine/internal/huge"
)

// A record is a program in an arena: for each tree, its length and then its bytes.
type record []byte

const lengthBytes = 4

// trees fills a view with the record's trees. It returns the record without whatever follows it.
func (r record) trees(view bytecode.Program) record {
	end := 0
	for i := range view {
		start := end + lengthBytes
		end = start + int(binary.LittleEndian.Uint32(r[end:]))
		view[i] = bytecode.Tree(r[start:end:end])
	}
	return r[:end]
}

// program returns the record's program, in memory of its own.
func (r record) program(g *bytecode.Grammar) bytecode.Program {
	view := make(bytecode.Program, g.Trees())
	r.trees(view)
	return view.Clone()
}

func (r record) appendProgram(program bytecode.Program) record {
	for _, tree := range program {
		r = append(binary.LittleEndian.AppendUint32(r, uint32(len(tree))), tree...)
	}
	return r
}

const (
	pageBytes = 128 << 10
	// A record longer than this gets memory of its own, so that little of a page is wasted.
	longRecord = pageBytes / 8
	// slabBytes is the most that a pool takes from the heap at once.
	slabBytes = 16 << 20
)

// A pool lends pages to the arenas of a run, and counts them.
type pool struct {
	mutex sync.Mutex
	free  [][]byte
	slab  []byte
	held  atomic.Int64 // bytes, lent or free
}

func (p *pool) take(bytes int) []byte {
	if bytes != pageBytes {
		p.held.Add(int64(bytes))
		return make([]byte, bytes)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if n := len(p.free) - 1; n >= 0 {
		page := p.free[n]
		p.free = p.free[:n]
		return page
	}
	if len(p.slab) == 0 {
		p.slab = huge.Make[byte](pageBytes * int(1+min(p.held.Load()/4, slabBytes)/pageBytes))
	}
	page := p.slab[:pageBytes:pageBytes]
	p.slab = p.slab[pageBytes:]
	p.held.Add(pageBytes)
	return page
}

// give must not be called while workers are taking.
func (p *pool) give(page []byte) {
	if len(page) == pageBytes {
		p.free = append(p.free, page)
	} else {
		p.held.Add(-int64(len(page)))
	}
}

// An arena holds records in pages that the garbage collector never scans.
// Workers may add to it at once, or read it at once, but not both.
type arena struct {
	pool  *pool
	mutex sync.Mutex
	pages []*page
	pens  []pen // one for each worker
}

type page struct {
	bytes []byte
	last  int // the greatest slot that has a record here
}

// A pen is where a worker writes next.
type pen struct {
	page    *page
	place   place
	written int64
	_       [104]byte // keeps workers off each other's cache lines
}

// A place is a page's number above an offset into it.
type place = uint64

func (a *arena) at(p place) record { return a.pages[p>>32].bytes[uint32(p):] }

func (a *arena) open(bytes int) (*page, place) {
	p := &page{bytes: a.pool.take(bytes)}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.pages = append(a.pages, p)
	return p, place(len(a.pages)-1) << 32
}

// put stores a record that is needed for as long as a slot is.
func (a *arena) put(worker, slot int, r record) place {
	pen := &a.pens[worker]
	pen.written += int64(len(r))
	if len(r) > longRecord {
		own, at := a.open(len(r))
		own.last = slot
		copy(own.bytes, r)
		return at
	}
	if pen.page == nil || int(uint32(pen.place))+len(r) > pageBytes {
		pen.page, pen.place = a.open(pageBytes)
	}
	at := pen.place
	copy(pen.page.bytes[uint32(at):], r)
	pen.place += place(len(r))
	pen.page.last = max(pen.page.last, slot)
	return at
}

// written returns the bytes of all records since the arena was last empty.
func (a *arena) written() int64 {
	var sum int64
	for i := range a.pens {
		sum += a.pens[i].written
	}
	return sum
}

// releaseBelow frees the pages that hold only earlier slots. Nothing may be put until the arena is emptied.
func (a *arena) releaseBelow(slot int) {
	for _, p := range a.pages {
		if p.bytes != nil && p.last < slot {
			a.pool.give(p.bytes)
			p.bytes = nil
		}
	}
}

func (a *arena) empty() {
	a.releaseBelow(lastSlot + 1)
	a.pages = a.pages[:0]
	clear(a.pens)
}
