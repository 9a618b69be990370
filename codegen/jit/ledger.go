package jit

import (
	"slices"

	"github.com/pounce-gp/pounce/codegen/internal/native"
)

// NoRecord is the record of an outcome that will not be recalled.
const NoRecord = -1

// A ledger numbers the teams that have played the loaded worlds, so that
// programs that compile to the same code play them once. A team is compared in full.
type ledger struct {
	limit   int // episodes
	records int
	teams   []native.Entry
	index   []int32 // the latest record with each hash, plus 1
}

const (
	indexBits = 13
	// mostRecords is where they stop paying, because the index has lost the older ones.
	mostRecords = 2 << indexBits
)

// forget leaves the index stale, since record checks what it points at.
func (l *ledger) forget() { l.records, l.teams = 0, l.teams[:0] }

// makeRoom forgets everything, unless some more teams fit that play some episodes each.
func (l *ledger) makeRoom(teams, each int) {
	if l.records+teams > min(l.limit/each, mostRecords) {
		l.forget()
	}
}

// record returns a team's record, which is a new one if there is room, and whether the team had it before.
func (l *ledger) record(team []native.Entry, each int) (record int, known bool) {
	if l.limit == 0 {
		return NoRecord, false
	}
	if l.index == nil {
		l.index = make([]int32, 1<<indexBits)
	}
	var hash uint64
	for _, entry := range team {
		hash = (hash + uint64(entry)) * 0x9e3779b97f4a7c15
	}
	slot := &l.index[hash>>(64-indexBits)]
	if record = int(*slot) - 1; record >= 0 && record < l.records && slices.Equal(l.teams[record*len(team):][:len(team)], team) {
		return record, true
	}
	if (l.records+1)*each > l.limit {
		return NoRecord, false
	}
	l.records, l.teams, *slot = l.records+1, append(l.teams, team...), int32(l.records+1)
	return l.records - 1, false
}
