package jit

import (
	"fmt"
	"io"
	"sync/atomic"

	"github.com/pounce-gp/pounce/codegen/internal/native"
)

// perfMap is for the whole process, as the file that Linux perf reads is.
var perfMap atomic.Pointer[io.Writer]

// NameCode makes players and kernels that are created from now on write the
// names of their machine code to w, in the form of a Linux perf map. Several
// goroutines write whole lines to it. Nil turns that off.
func NameCode(w io.Writer) {
	if w == nil {
		perfMap.Store(nil)
	} else {
		perfMap.Store(&w)
	}
}

func mapCode() (*native.Memory, error) { return native.Map(codeBytes, perfMap.Load() != nil) }

// name names the code between two offsets. The addresses of programs are used
// again and again, so all of them share one name.
func (m *machine) name(name string, from, to int) {
	if w := perfMap.Load(); w != nil {
		_, _ = fmt.Fprintf(*w, "%x %x pounce: %s\n", m.memory.Address(from), to-from, name) // a profile is no reason to fail
	}
}
