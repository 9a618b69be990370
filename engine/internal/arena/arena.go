// Package arena holds a population's genomes in pages that the garbage collector never scans.
//
// A record stays where it was put until its slot is released. Pages go back to a pool and
// are used again, so that one generation can be freed while the next is born.
package arena

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/pounce-gp/pounce/engine/internal/huge"
)

const (
	// PageBytes is the unit in which memory is lent and freed.
	PageBytes = 128 << 10
	// A record longer than this gets memory of its own, so that little of a page is wasted.
	longRecord = PageBytes / 8
	// slabBytes is the most that a pool takes from the heap at once.
	slabBytes = 16 << 20
)

// A Pool lends pages to the arenas of a run, and counts them. The zero value is ready.
type Pool struct {
	mutex sync.Mutex
	free  [][]byte
	slab  []byte
	held  atomic.Int64
}

// Held returns the bytes of all pages, lent or free.
func (p *Pool) Held() int64 { return p.held.Load() }

func (p *Pool) take(bytes int) []byte {
	if bytes != PageBytes {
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
		p.slab = huge.Make[byte](PageBytes * int(1+min(p.held.Load()/4, slabBytes)/PageBytes))
	}
	page := p.slab[:PageBytes:PageBytes]
	p.slab = p.slab[PageBytes:]
	p.held.Add(PageBytes)
	return page
}

// give must not be called while workers are taking.
func (p *Pool) give(page []byte) {
	if len(page) == PageBytes {
		p.free = append(p.free, page)
	} else {
		p.held.Add(-int64(len(page)))
	}
}

// An Arena holds records. Workers may add to it at once, or read it at once, but not both.
type Arena struct {
	pool  *Pool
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
	place   Place
	written int64
	_       [104]byte // keeps workers off each other's cache lines
}

// A Place is a page's number above an offset into it.
type Place = uint64

// New returns an empty arena for some workers.
func New(pool *Pool, workers int) *Arena { return &Arena{pool: pool, pens: make([]pen, workers)} }

// At returns a record, with whatever follows it in its page.
func (a *Arena) At(p Place) []byte { return a.pages[p>>32].bytes[uint32(p):] }

func (a *Arena) open(bytes int) (*page, Place) {
	p := &page{bytes: a.pool.take(bytes)}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.pages = append(a.pages, p)
	return p, Place(len(a.pages)-1) << 32
}

// Put stores a record that is needed for as long as a slot is.
func (a *Arena) Put(worker, slot int, r []byte) Place {
	pen := &a.pens[worker]
	pen.written += int64(len(r))
	if len(r) > longRecord {
		own, at := a.open(len(r))
		own.last = slot
		copy(own.bytes, r)
		return at
	}
	if pen.page == nil || int(uint32(pen.place))+len(r) > PageBytes {
		pen.page, pen.place = a.open(PageBytes)
	}
	at := pen.place
	copy(pen.page.bytes[uint32(at):], r)
	pen.place += Place(len(r))
	pen.page.last = max(pen.page.last, slot)
	return at
}

// Written returns the bytes of all records since the arena was last empty.
func (a *Arena) Written() int64 {
	var sum int64
	for i := range a.pens {
		sum += a.pens[i].written
	}
	return sum
}

// ReleaseBelow frees the pages that hold only earlier slots. Nothing may be put until the arena is emptied.
func (a *Arena) ReleaseBelow(slot int) {
	for _, p := range a.pages {
		if p.bytes != nil && p.last < slot {
			a.pool.give(p.bytes)
			p.bytes = nil
		}
	}
}

// Empty frees every page.
func (a *Arena) Empty() {
	a.ReleaseBelow(math.MaxInt)
	a.pages = a.pages[:0]
	clear(a.pens)
}
