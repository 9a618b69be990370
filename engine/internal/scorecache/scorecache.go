// Package scorecache holds the scores of programs on the blocks of one list of cases.
//
// A hash only says where to look: a hit compares all of a program's bytes. A cache keeps
// to its limit, and when it is full it forgets everything.
package scorecache

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/bits"
	"reflect"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/vm"
)

const (
	// mostCachedBlocks is several generations' worth, and keeps the index in the CPU's cache.
	mostCachedBlocks = 1 << 15
	entryBytes       = 20
	spanBytes        = 8
	// A key is the number of the block's first case, and then the program.
	firstBytes = 4
)

// A Cache has scores of type S on cases of type C. The zero value keeps nothing.
type Cache[C, S any] struct {
	limit      int // bytes
	scoreBytes int
	cases      []C
	entries    []cachedBlock
	kept       int
	keys       []byte
	scores     []S
	spans      []vm.Span

	// What the latest Find looked for, and where.
	key  []byte
	slot *cachedBlock
	// Untaken may be given that program's branches that did not run, to be kept with its scores.
	Untaken []vm.Span

	motherKey []byte
}

// New returns a cache that holds at most some bytes.
func New[C, S any](limit int) Cache[C, S] {
	return Cache[C, S]{limit: limit, scoreBytes: int(reflect.TypeFor[S]().Size())}
}

// Enabled reports whether the cache has any room.
func (c *Cache[C, S]) Enabled() bool { return c.limit > 0 }

type cachedBlock struct{ keyFrom, keyTo, scoresFrom, spansFrom, spansTo int32 }

// TurnTo says which cases the coming scores are on. Cases never change, so the
// same slice is the same cases.
func (c *Cache[C, S]) TurnTo(cases []C) {
	if len(cases) != len(c.cases) || len(cases) > 0 && &cases[0] != &c.cases[0] {
		c.cases = cases
		c.forget()
	}
}

func (c *Cache[C, S]) forget() {
	if c.kept > 0 {
		clear(c.entries)
	}
	c.kept, c.keys, c.scores, c.spans = 0, c.keys[:0], c.scores[:0], c.spans[:0]
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Find fills in a program's scores on the block that starts at a case, if they are known.
func (c *Cache[C, S]) Find(program bytecode.Program, first int, scores []S) bool {
	if c.entries == nil {
		c.entries = make([]cachedBlock, min(2*mostCachedBlocks, c.limit/(4*entryBytes)))
	}
	if len(c.entries) == 0 {
		return false
	}
	c.key = program.AppendKey(binary.LittleEndian.AppendUint32(c.key[:0], uint32(first)))
	c.Untaken = c.Untaken[:0]
	var found bool
	if c.slot, found = c.lookUp(c.key); found {
		copy(scores, c.scores[c.slot.scoresFrom:])
	}
	return found
}

func (c *Cache[C, S]) lookUp(key []byte) (slot *cachedBlock, found bool) {
	slot = &c.entries[uint64(crc32.Checksum(key, castagnoli))*uint64(len(c.entries))>>32]
	return slot, bytes.Equal(c.keys[slot.keyFrom:slot.keyTo], key)
}

// Inherit fills in the scores that Find has just missed, if the program differs from a known
// one only in a branch that did not run. The two then execute the very same code.
func (c *Cache[C, S]) Inherit(grammar *bytecode.Grammar, mother bytecode.Program, scores []S) bool {
	if len(c.entries) == 0 {
		return false
	}
	c.motherKey = mother.AppendKey(append(c.motherKey[:0], c.key[:firstBytes]...))
	known, found := c.lookUp(c.motherKey)
	if !found {
		return false
	}
	old, young := c.motherKey[firstBytes:], c.key[firstBytes:]
	spans, change := c.spans[known.spansFrom:known.spansTo], uint32(commonPrefix(old, young))
	i := slices.IndexFunc(spans, func(s vm.Span) bool { return change-uint32(s.From) < uint32(s.To-s.From) })
	if i < 0 {
		return false
	}
	branch, growth := spans[i], int32(len(young)-len(old))
	if !bytes.Equal(young[grammar.End(young, int(branch.From)):], old[branch.To:]) {
		return false
	}
	for _, s := range spans {
		// Only what lies beyond the start of the branch has moved.
		c.Untaken = append(c.Untaken, vm.Span{From: s.From + growth&((branch.From-s.From)>>31), To: s.To + growth&((branch.From-s.To)>>31)})
	}
	copy(scores, c.scores[known.scoresFrom:])
	return true
}

func commonPrefix(a, b []byte) (length int) {
	for shorter := min(len(a), len(b)); length+8 <= shorter; length += 8 {
		if differing := binary.LittleEndian.Uint64(a[length:]) ^ binary.LittleEndian.Uint64(b[length:]); differing != 0 {
			return length + bits.TrailingZeros64(differing)/8
		}
	}
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// Keep notes the scores that Find has just missed.
func (c *Cache[C, S]) Keep(scores []S) {
	// The index takes a quarter of the limit, and a slice may be half as large again as its contents.
	room := min(c.limit/2, 1<<30) - len(c.key) - c.scoreBytes*len(scores) - spanBytes*len(c.Untaken)
	if room < 0 || len(c.entries) == 0 {
		return
	}
	if c.kept == mostCachedBlocks || len(c.keys)+c.scoreBytes*len(c.scores)+spanBytes*len(c.spans) > room {
		c.forget()
	}
	spansFrom := len(c.spans)
	for _, s := range c.Untaken {
		if s.From < s.To {
			c.spans = append(c.spans, s)
		}
	}
	*c.slot = cachedBlock{int32(len(c.keys)), int32(len(c.keys) + len(c.key)), int32(len(c.scores)), int32(spansFrom), int32(len(c.spans))}
	c.kept, c.keys, c.scores = c.kept+1, append(c.keys, c.key...), append(c.scores, scores...)
}
