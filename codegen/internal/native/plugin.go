package native

import (
	"reflect"
	"unsafe"
)

// A plugin's types only look like the host's, so memory passes between them once their layouts are compared.

// Share points a plugin's pointer, given by its address, at a variable of the host. It fails if their layouts differ.
func Share(pointer any, variable reflect.Value) bool {
	theirs := reflect.ValueOf(pointer).Elem()
	if !sameLayout(theirs.Type(), variable.Type(), map[[2]reflect.Type]bool{}) {
		return false
	}
	theirs.Set(reflect.NewAt(theirs.Type().Elem(), variable.UnsafePointer()))
	return true
}

// Player makes a plugin's function, which plays a world of its own type, take a pointer to one of the host's.
// It fails if their layouts differ.
func Player(function any, theirs, ours reflect.Type) (func(program int, world reflect.Value, steps int) (float64, bool, int64), bool) {
	play, ok := function.(func(int, unsafe.Pointer, int) (float64, bool, int64))
	if !ok || !sameLayout(theirs, ours, map[[2]reflect.Type]bool{}) {
		return nil, false
	}
	return func(program int, world reflect.Value, steps int) (float64, bool, int64) {
		return play(program, world.UnsafePointer(), steps)
	}, true
}

// sameLayout reports whether the memory of one type can be used as the other's.
func sameLayout(a, b reflect.Type, matched map[[2]reflect.Type]bool) bool {
	if a == b || matched[[2]reflect.Type{a, b}] {
		return true
	}
	if matched[[2]reflect.Type{a, b}] = true; a.Kind() != b.Kind() || a.Size() != b.Size() {
		return false
	}
	partsOfA, partsOfB := partsOf(a), partsOf(b)
	same := len(partsOfA) == len(partsOfB)
	for i := 0; same && i < len(partsOfA); i++ {
		same = partsOfA[i].Name == partsOfB[i].Name && sameLayout(partsOfA[i].Type, partsOfB[i].Type, matched)
	}
	return same
}

// partsOf returns the types that a type is made of, with the names of those that are fields or methods.
func partsOf(t reflect.Type) (parts []reflect.StructField) {
	add := func(name string, part reflect.Type) {
		parts = append(parts, reflect.StructField{Name: name, Type: part})
	}
	switch t.Kind() {
	case reflect.Map:
		add("", t.Key())
		add("", t.Elem())
	case reflect.Array, reflect.Chan, reflect.Pointer, reflect.Slice:
		add("", t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if field.Anonymous { // the copy of an embedded type may have another name
				field.Name = ""
			}
			add(field.Name, field.Type)
		}
	case reflect.Interface:
		for method := range t.Methods() {
			add(method.Name, method.Type)
		}
	case reflect.Func:
		for in := range t.Ins() {
			add("in", in)
		}
		for out := range t.Outs() {
			add("out", out)
		}
	}
	return parts
}
