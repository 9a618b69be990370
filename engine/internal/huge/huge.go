// Package huge makes long slices that are read at random. Where the system has
// huge pages they back the slice, so that a read costs one cache miss and no
// walk of the page tables. The memory is ordinary and is collected as usual.
package huge

// Make returns n zeros.
func Make[T uint8 | uint32 | uint64 | int64 | float32](n int) []T {
	s := make([]T, n)
	advise(s)
	return s
}
