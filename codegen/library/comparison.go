package library

// Less reports whether a < b.
//
//pounce:primitive <
func Less[T Number](a, b T) bool { return a < b }

// Greater reports whether a > b.
//
//pounce:primitive >
func Greater[T Number](a, b T) bool { return a > b }

// Equal reports whether a == b.
//
//pounce:primitive =
func Equal[T comparable](a, b T) bool { return a == b }
