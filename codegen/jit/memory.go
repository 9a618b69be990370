package jit

import (
	"slices"

	"github.com/pounce-gp/pounce/codegen/internal/native"
)

// NoRecord is the record of an outcome that will not be recalled.
const NoRecord = -1

// A memory numbers the teams that have played the loaded worlds, so that
// programs that compile to the same code play them once. A team is compared in full.
type memory struct {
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
func (m *memory) forget() { m.records, m.teams = 0, m.teams[:0] }

func (m *memory) holds(records, each int) bool { return records <= min(m.limit/each, mostRecords) }

// makeRoom forgets everything, unless some more teams fit that play some episodes each.
func (m *memory) makeRoom(teams, each int) {
	if !m.holds(m.records+teams, each) {
		m.forget()
	}
}

// record returns a team's record, which is a new one if there is room, and whether the team had it before.
func (m *memory) record(team []native.Entry, each int) (record int, known bool) {
	if m.limit == 0 {
		return NoRecord, false
	}
	if m.index == nil {
		m.index = make([]int32, 1<<indexBits)
	}
	var hash uint64
	for _, entry := range team {
		hash = (hash + uint64(entry)) * 0x9e3779b97f4a7c15
	}
	slot := &m.index[hash>>(64-indexBits)]
	if record = int(*slot) - 1; record >= 0 && record < m.records && slices.Equal(m.teams[record*len(team):][:len(team)], team) {
		return record, true
	}
	if (m.records+1)*each > m.limit {
		return NoRecord, false
	}
	m.records, m.teams, *slot = m.records+1, append(m.teams, team...), int32(m.records+1)
	return m.records - 1, false
}
