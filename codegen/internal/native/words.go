package native

import (
	"reflect"
	"unsafe"

	"github.com/pounce-gp/pounce/codegen/lane"
)

// Words moves values of type T between Go and lanes.
//
// The words of a value are its numbers and bools in the order of declaration,
// the lower half of a 64-bit number first. Small integers are extended to a
// word. Pointers, slices, strings and the like have no words.
type Words[T any] struct{ words []word }

type word struct {
	offset uintptr
	kind   reflect.Kind // Uint32 for every whole word
}

// WordsOf returns all the words of T, the first in slot 0 and so on.
func WordsOf[T any]() Words[T] { return Words[T]{appendWords(nil, reflect.TypeFor[T](), 0)} }

func appendWords(words []word, t reflect.Type, offset uintptr) []word {
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		for field := range t.Fields() {
			words = appendWords(words, field.Type, offset+field.Offset)
		}
	case kind == reflect.Array:
		for i := range t.Len() {
			words = appendWords(words, t.Elem(), offset+uintptr(i)*t.Elem().Size())
		}
	case kind > reflect.Float64:
	case t.Size() < 4:
		words = append(words, word{offset, kind})
	default:
		for part := uintptr(0); part < t.Size(); part += 4 {
			words = append(words, word{offset + part, reflect.Uint32})
		}
	}
	return words
}

// Len returns the number of words.
func (w Words[T]) Len() int { return len(w.words) }

// Only returns the words at the given positions, in slots from 0 on.
func (w Words[T]) Only(positions []int) Words[T] {
	chosen := make([]word, len(positions))
	for slot, position := range positions {
		chosen[slot] = w.words[position]
	}
	return Words[T]{chosen}
}

// Pack copies the words of some values, one at least, into a lane each. The
// remaining lanes repeat the first value.
func (w Words[T]) Pack(slots []lane.Vector, values []T) {
	for slot, word := range w.words {
		to := &slots[slot]
		*to = lane.Splat(word.load(unsafe.Pointer(&values[0])))
		for i := 1; i < len(values); i++ {
			to[i] = word.load(unsafe.Pointer(&values[i]))
		}
	}
}

func (w word) load(value unsafe.Pointer) uint32 {
	if w.kind == reflect.Uint32 {
		return *(*uint32)(unsafe.Add(value, w.offset))
	}
	return widen(unsafe.Add(value, w.offset), w.kind)
}

func widen(from unsafe.Pointer, kind reflect.Kind) uint32 {
	switch kind {
	case reflect.Bool:
		return lane.Mask(*(*bool)(from))
	case reflect.Int8:
		return uint32(*(*int8)(from))
	case reflect.Uint8:
		return uint32(*(*uint8)(from))
	case reflect.Int16:
		return uint32(*(*int16)(from))
	default:
		return uint32(*(*uint16)(from))
	}
}

// Unpack is the inverse of Pack.
func (w Words[T]) Unpack(values []T, slots []lane.Vector) {
	for slot, word := range w.words {
		for i, bits := range slots[slot][:len(values)] {
			to := unsafe.Add(unsafe.Pointer(&values[i]), word.offset)
			if word.kind == reflect.Uint32 {
				*(*uint32)(to) = bits
			} else {
				narrow(to, word.kind, bits)
			}
		}
	}
}

func narrow(to unsafe.Pointer, kind reflect.Kind, bits uint32) {
	switch kind {
	case reflect.Bool:
		*(*bool)(to) = bits != 0
	case reflect.Int8, reflect.Uint8:
		*(*uint8)(to) = uint8(bits)
	default:
		*(*uint16)(to) = uint16(bits)
	}
}
