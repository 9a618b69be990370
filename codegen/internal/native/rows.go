package native

import "unsafe"

// Bits returns the bits of a word.
func Bits[V ~float32 | ~int32 | ~uint32](word V) uint32 { return *(*uint32)(unsafe.Pointer(&word)) }

// FromBits is the inverse of [Bits].
func FromBits[V ~float32 | ~int32 | ~uint32](bits uint32) V { return *(*V)(unsafe.Pointer(&bits)) }

// sink makes memory escape to the heap, where Go does not move it.
var sink struct {
	wanted  bool
	pointer unsafe.Pointer
}

// Address returns where a slice begins. The caller must keep the slice alive.
func Address[T any](slice []T) uintptr {
	pointer := unsafe.Pointer(unsafe.SliceData(slice))
	if sink.wanted {
		sink.pointer = pointer
	}
	return uintptr(pointer)
}

// Addresses views some words as addresses.
func Addresses(words []uint32) []uintptr {
	return unsafe.Slice((*uintptr)(unsafe.Pointer(&words[0])), uintptr(len(words))*unsafe.Sizeof(words[0])/unsafe.Sizeof(uintptr(0)))
}

// RunTape is like [Run] for code that takes a tape in place of room for results.
func RunTape(entry Entry, frame, pool []uint32, tape []int32) {
	enter(entry, unsafe.SliceData(frame), unsafe.SliceData(pool), (*uint32)(unsafe.Pointer(unsafe.SliceData(tape))))
}
