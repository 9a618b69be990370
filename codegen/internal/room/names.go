package room

import (
	"fmt"
	"io"
	"sync/atomic"
)

// perfMap is for the whole process, as the file that Linux perf reads is.
var perfMap atomic.Pointer[io.Writer]

// NameCode sets where the rooms that are made from now on write the names of their code; nil is nowhere.
func NameCode(w io.Writer) {
	if w == nil {
		perfMap.Store(nil)
	} else {
		perfMap.Store(&w)
	}
}

// Name names the code between two offsets. The addresses of programs are used
// again and again, so all of them share one name.
func (r *Room) Name(name string, from, to int) {
	if w := perfMap.Load(); w != nil {
		_, _ = fmt.Fprintf(*w, "%x %x pounce: %s\n", r.Memory.Address(from), to-from, name) // a profile is no reason to fail
	}
}
