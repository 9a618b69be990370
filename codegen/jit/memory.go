package jit

import (
	"slices"

	"github.com/pounce-gp/pounce/codegen/internal/native"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// A memory keeps how episodes ended, so that programs that compile to the same
// code play the same worlds once. Both halves of the key are compared in full.
type memory struct {
	limit int // in bytes

	starts []lane.Vector // the worlds that the records are for
	worlds int
	// Each record is a team's entries, and the vectors that its episodes ended with.
	teams   []native.Entry
	ends    []lane.Vector
	vectors int     // in a record
	index   []int32 // the latest record with each hash, plus 1
}

const (
	indexBits   = 13
	vectorBytes = 4 * lane.Width
	// mostRemembered is where records stop paying, because they have left the CPU's cache.
	mostRemembered = 8 << 20
)

// turnTo forgets everything unless the worlds are the same as before.
func (m *memory) turnTo(starts []lane.Vector, worlds int) {
	if m.limit > 0 && (worlds != m.worlds || !slices.Equal(starts, m.starts)) {
		m.starts, m.worlds = append(m.starts[:0], starts...), worlds
		m.forget()
	}
}

// forget leaves the index stale, since find checks what it points at.
func (m *memory) forget() { m.teams, m.ends = m.teams[:0], m.ends[:0] }

func (m *memory) slot(team []native.Entry) *int32 {
	var hash uint64
	for _, entry := range team {
		hash = (hash + uint64(entry)) * 0x9e3779b97f4a7c15
	}
	return &m.index[hash>>(64-indexBits)]
}

// find returns a team's record, or nil.
func (m *memory) find(team []native.Entry) []lane.Vector {
	if len(m.teams) == 0 {
		return nil
	}
	record := int(*m.slot(team)) - 1
	if from := record * len(team); record < 0 || from >= len(m.teams) || !slices.Equal(m.teams[from:from+len(team)], team) {
		return nil
	}
	return m.ends[record*m.vectors:][:m.vectors]
}

func (m *memory) keep(team []native.Entry, ends []lane.Vector) {
	room := min(m.limit, mostRemembered)/vectorBytes - len(ends)
	if room < 0 {
		return
	}
	if m.index == nil {
		m.index = make([]int32, 1<<indexBits)
	}
	if len(m.ends) > room {
		m.forget()
	}
	m.teams, m.ends, m.vectors = append(m.teams, team...), append(m.ends, ends...), len(ends)
	*m.slot(team) = int32(len(m.teams) / len(team))
}
