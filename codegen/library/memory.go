package library

// Cells is the size of a [Memory].
const Cells = 16

// A Memory is Teller's indexed memory. Give the agent a field of this type.
// An index is truncated, and taken modulo [Cells]; one that is NaN, or is not
// within ±2³⁰, stands for 0.
type Memory[T Number] [Cells]T

func cell[T Number](index T) int32 {
	const limit = 1 << 30
	if index > -limit && index < limit {
		return int32(index) & (Cells - 1)
	}
	return 0
}

// Read returns a cell.
//
//pounce:primitive read
func Read[T Number](m *Memory[T], index T) T { return m[cell(index)] }

// Write sets a cell, and returns what it held.
//
//pounce:primitive write
func Write[T Number](m *Memory[T], index, value T) T {
	i := cell(index)
	old := m[i]
	m[i] = value
	return old
}
