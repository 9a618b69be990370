package huge

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const pageBytes = 2 << 20

func advise[T any](s []T) {
	start := unsafe.Pointer(unsafe.SliceData(s))
	bytes := unsafe.Slice((*byte)(start), len(s)*int(unsafe.Sizeof(s[0])))
	if skip := int(-uintptr(start) % pageBytes); skip+pageBytes <= len(bytes) {
		_ = unix.Madvise(bytes[skip:], unix.MADV_HUGEPAGE) // a refusal costs only speed
	}
}
