package engine

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"

	"github.com/pounce-gp/pounce/bytecode"
)

const (
	// mostCachedBlocks is several generations' worth, and keeps the index in the CPU's cache.
	mostCachedBlocks = 1 << 15
	entryBytes       = 12
	scoreBytes       = 24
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

	// What the latest find looked for, and where.
	key  []byte
	slot *cachedBlock
}

type cachedBlock struct{ keyFrom, keyTo, scoresFrom int32 }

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
	c.kept, c.keys, c.scores = 0, c.keys[:0], c.scores[:0]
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
	c.slot = &c.entries[uint64(crc32.Checksum(c.key, castagnoli))*uint64(len(c.entries))>>32]
	if !bytes.Equal(c.keys[c.slot.keyFrom:c.slot.keyTo], c.key) {
		return false
	}
	copy(scores, c.scores[c.slot.scoresFrom:])
	return true
}

// keep notes the scores that find has just missed.
func (c *scoreCache[C]) keep(scores []Score) {
	// The index takes a quarter of the limit, and a slice may be half as large again as its contents.
	room := min(c.limit/2, 1<<30) - len(c.key) - scoreBytes*len(scores)
	if room < 0 || len(c.entries) == 0 {
		return
	}
	if c.kept == mostCachedBlocks || len(c.keys)+scoreBytes*len(c.scores) > room {
		c.forget()
	}
	*c.slot = cachedBlock{int32(len(c.keys)), int32(len(c.keys) + len(c.key)), int32(len(c.scores))}
	c.kept, c.keys, c.scores = c.kept+1, append(c.keys, c.key...), append(c.scores, scores...)
}
