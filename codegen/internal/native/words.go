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

// Pack copies the words of the value at places[i] into lane i of consecutive vectors.
func (w Words[T]) Pack(vectors []uint32, values []T, places []int32) {
	var from [lane.Width]unsafe.Pointer
	for part := 0; part < len(places); part += lane.Width {
		for i, place := range places[part:][:lane.Width] {
			from[i] = unsafe.Pointer(&values[place])
		}
		packPart(w.words, vectors[min(part, len(vectors)):], len(places), &from)
	}
}

// packPart and the unpackers are not generic, so that Go inlines what they call.
func packPart(words []word, vectors []uint32, lanes int, from *[lane.Width]unsafe.Pointer) {
	a, b, c, d, e, f, g, h := from[0], from[1], from[2], from[3], from[4], from[5], from[6], from[7]
	for slot, word := range words {
		to := (*lane.Vector)(vectors[slot*lanes:])
		if word.kind != reflect.Uint32 {
			for i, value := range from {
				to[i] = widen(unsafe.Add(value, word.offset), word.kind)
			}
			continue
		}
		// The lanes are written out, because packing shows in the time of short episodes.
		to[0], to[1], to[2], to[3] = *word.in(a), *word.in(b), *word.in(c), *word.in(d)
		to[4], to[5], to[6], to[7] = *word.in(e), *word.in(f), *word.in(g), *word.in(h)
	}
}

func (w word) in(value unsafe.Pointer) *uint32 { return (*uint32)(unsafe.Add(value, w.offset)) }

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

// Unpack is the inverse of Pack: lane i goes to the value at places[i].
func (w Words[T]) Unpack(values []T, places []int32, vectors []uint32, lanes int) {
	at := func(i int) unsafe.Pointer { return unsafe.Pointer(&values[places[i]]) }
	i := 0
	for ; i+4 <= len(places); i += 4 {
		unpackFour(w.words, vectors, i, lanes, at(i), at(i+1), at(i+2), at(i+3))
	}
	for ; i < len(places); i++ {
		unpackOne(w.words, vectors, i, lanes, at(i))
	}
}

func unpackFour(words []word, vectors []uint32, at, lanes int, a, b, c, d unsafe.Pointer) {
	for _, word := range words {
		from := (*[4]uint32)(vectors[at : at+4])
		if at += lanes; word.kind == reflect.Uint32 {
			*word.in(a), *word.in(b), *word.in(c), *word.in(d) = from[0], from[1], from[2], from[3]
			continue
		}
		for i, value := range [...]unsafe.Pointer{a, b, c, d} {
			narrow(unsafe.Add(value, word.offset), word.kind, from[i])
		}
	}
}

func unpackOne(words []word, vectors []uint32, at, lanes int, value unsafe.Pointer) {
	for _, word := range words {
		if word.kind == reflect.Uint32 {
			*word.in(value) = vectors[at]
		} else {
			narrow(unsafe.Add(value, word.offset), word.kind, vectors[at])
		}
		at += lanes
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
