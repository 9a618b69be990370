// Package native holds executable memory, the way into it, and all of codegen's use of unsafe.
//
// No page is ever writable and executable at one address: code is written
// through one mapping and runs from a second mapping of the same memory.
package native

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/pounce-gp/pounce/codegen/lane"
)

// Lanes returns the width of the CPU's widest vectors.
func Lanes() int {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		return 2 * lane.Width
	}
	return lane.Width
}

// An Entry is the address of a function in a [Memory].
type Entry uintptr

// Words returns the entry as compiled code reads it from a frame or pool.
func (e Entry) Words() (words [2]uint32) { return [2]uint32{uint32(e), uint32(uint64(e) >> 32)} }

// A Memory is a fixed amount of room for code. It belongs to one goroutine.
type Memory struct {
	writable, executable []byte
	used                 int
}

// cacheLine keeps new code out of the lines that the CPU holds as instructions.
const cacheLine = 64

// Add copies a function into the memory, or reports that there is no room.
func (m *Memory) Add(code []byte) (Entry, bool) {
	if len(code) > len(m.writable)-m.used {
		return 0, false
	}
	entry := m.Address(m.used)
	m.used += (copy(m.writable[m.used:], code) + cacheLine - 1) &^ (cacheLine - 1)
	return entry, true
}

// Address returns where the code at an offset runs.
func (m *Memory) Address(offset int) Entry { return Entry(unsafe.Pointer(&m.executable[offset])) }

// Used returns the number of bytes taken.
func (m *Memory) Used() int { return m.used }

// Truncate discards the functions that were added after Used returned the given number.
func (m *Memory) Truncate(used int) { m.used = used }

// SkipTo leaves any room before an offset empty. It must be a multiple of a cache line.
func (m *Memory) SkipTo(offset int) { m.used = max(m.used, offset) }

// Run calls a function, which must stay within the three areas. Go cannot
// preempt it, so it must also return soon.
func Run(entry Entry, frame, pool, results []uint32) {
	enter(entry, unsafe.SliceData(frame), unsafe.SliceData(pool), unsafe.SliceData(results))
}
