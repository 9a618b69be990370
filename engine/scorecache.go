package engine

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/bits"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/vm"
)

const (
	// mostCachedBlocks is several generations' worth, and keeps the index in the CPU's cache.
	mostCachedBlocks = 1 << 15
	entryBytes       = 20
	scoreBytes       = 24
	spanBytes        = 8
	// A key is the number of the block's first case, and then the program.
	firstBytes = 4
)

// A scoreCache holds the scores of programs on the blocks of one list of cases.
// A hash only says where to look: a hit compares all of a program's bytes.
// When it is full it forgets everything.
type scoreCache[C any] struct {
	limit   int // bytes
	cases   []C
	entries []cachedBlock
	kept    int
	keys    []byte
	scores  []Score
	spans   []vm.Span

	// What the latest find looked for, and where.
	key  []byte
	slot *cachedBlock
	// untaken may be given that program's branches that did not run, to be kept with its scores.
	untaken []vm.Span

	motherKey []byte
}

type cachedBlock struct{ keyFrom, keyTo, scoresFrom, spansFrom, spansTo int32 }

// turnTo says which cases the coming scores are on. Cases never change, so the
// same slice is the same cases.
func (c *scoreCache[C]) turnTo(cases []C) {
	if len(cases) != len(c.cases) || len(cases) > 0 && &cases[0] != &c.cases[0] {
		c.cases = cases
		c.forget()
	}
}

func (c *scoreCache[C]) forget() {
	if c.kept > 0 {
		clear(c.entries)
	}
	c.kept, c.keys, c.scores, c.spans = 0, c.keys[:0], c.scores[:0], c.spans[:0]
}

// appendTrees appends a program's bytes. A tree shows where it ends, so
// different programs give different bytes.
func appendTrees(key []byte, program bytecode.Program) []byte {
	for _, tree := range program {
		key = append(key, tree...)
	}
	return key
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// find fills in a program's scores on the block that starts at a case, if they are known.
func (c *scoreCache[C]) find(program bytecode.Program, first int, scores []Score) bool {
	if c.entries == nil {
		c.entries = make([]cachedBlock, min(2*mostCachedBlocks, c.limit/(4*entryBytes)))
	}
	if len(c.entries) == 0 {
		return false
	}
	c.key = appendTrees(binary.LittleEndian.AppendUint32(c.key[:0], uint32(first)), program)
	c.untaken = c.untaken[:0]
	var found bool
	if c.slot, found = c.lookUp(c.key); found {
		copy(scores, c.scores[c.slot.scoresFrom:])
	}
	return found
}

func (c *scoreCache[C]) lookUp(key []byte) (slot *cachedBlock, found bool) {
	slot = &c.entries[uint64(crc32.Checksum(key, castagnoli))*uint64(len(c.entries))>>32]
	return slot, bytes.Equal(c.keys[slot.keyFrom:slot.keyTo], key)
}

// inherit fills in the scores that find has just missed, if the program differs from a known
// one only in a branch that did not run. The two then execute the very same code.
func (c *scoreCache[C]) inherit(grammar *bytecode.Grammar, mother bytecode.Program, scores []Score) bool {
	if len(c.entries) == 0 {
		return false
	}
	c.motherKey = appendTrees(append(c.motherKey[:0], c.key[:firstBytes]...), mother)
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
		c.untaken = append(c.untaken, vm.Span{From: s.From + growth&((branch.From-s.From)>>31), To: s.To + growth&((branch.From-s.To)>>31)})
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

// keep notes the scores that find has just missed.
func (c *scoreCache[C]) keep(scores []Score) {
	// The index takes a quarter of the limit, and a slice may be half as large again as its contents.
	room := min(c.limit/2, 1<<30) - len(c.key) - scoreBytes*len(scores) - spanBytes*len(c.untaken)
	if room < 0 || len(c.entries) == 0 {
		return
	}
	if c.kept == mostCachedBlocks || len(c.keys)+scoreBytes*len(c.scores)+spanBytes*len(c.spans) > room {
		c.forget()
	}
	spansFrom := len(c.spans)
	for _, s := range c.untaken {
		if s.From < s.To {
			c.spans = append(c.spans, s)
		}
	}
	*c.slot = cachedBlock{int32(len(c.keys)), int32(len(c.keys) + len(c.key)), int32(len(c.scores)), int32(spansFrom), int32(len(c.spans))}
	c.kept, c.keys, c.scores = c.kept+1, append(c.keys, c.key...), append(c.scores, scores...)
}
