// Package library is primitives that any domain can take with the directive
// //pounce:library. Each file is a group, under the file's name. They never
// panic, and all of them can be lifted.
package library

// A Number is a type that the arithmetic is offered at.
type Number interface {
	~int | ~int32 | ~int64 | ~float32 | ~float64
}

// Add returns a + b.
//
//pounce:primitive +
func Add[T Number](a, b T) T { return a + b }

// Subtract returns a - b.
//
//pounce:primitive -
func Subtract[T Number](a, b T) T { return a - b }

// Multiply returns a × b, rounded, so that Go cannot fuse it with a sum.
//
//pounce:primitive *
func Multiply[T Number](a, b T) T { return T(a * b) }

// Divide is Koza's protected division: it returns 1 if b is 0.
//
//pounce:primitive /
func Divide[T Number](a, b T) T {
	if b == 0 {
		return 1
	}
	return T(a / b)
}
