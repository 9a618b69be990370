// Package scratch sizes slices that are used again, so that a warm run does not allocate.
package scratch

import "slices"

// Resized returns a slice of a length, with any contents.
func Resized[T any](s []T, length int) []T { return slices.Grow(s[:0], length)[:length] }
