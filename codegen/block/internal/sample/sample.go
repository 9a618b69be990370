// Package sample has kernels of every shape, for the tests of package block.
package sample

//go:generate go run github.com/pounce-gp/pounce/cmd/pounce-gen

import "github.com/pounce-gp/pounce/codegen/lanemath"

// Kernels has the kernels as its methods.
type Kernels struct{}

// Same returns its input.
//
//pounce:kernel
func (Kernels) Same(x float32) float32 { return x }

// Mix has a long chain and a branch.
//
//pounce:kernel
func (Kernels) Mix(a, b float32) float32 {
	if a < b {
		return lanemath.Sin(a) + lanemath.Tanh(b)
	}
	return float32(a*0.5) - b
}

// Split has several results: two that are equal, and a constant.
//
//pounce:kernel
func (Kernels) Split(a, b float32) (sum, again, least, one float32) {
	return a + b, a + b, lanemath.Min(a, b), 1
}

// Wide has more operands than there are registers for addresses.
//
//pounce:kernel
func (Kernels) Wide(a, b, c, d, e, f, g, h float32) float32 {
	return lanemath.Tanh(a - b + (c - d) - (e - f + (g - h)))
}

// Total has one sum, and a result too.
//
//pounce:kernel
func (Kernels) Total(sum *float32, x float32) float32 {
	*sum -= x
	return -x
}

// Gram has more sums than stay in registers, and leaves the last alone.
//
//pounce:kernel
func (Kernels) Gram(sums *[7]float32, a, b, c float32) {
	for i, x := range [...]float32{a, b} {
		for j, y := range [...]float32{a, b, c} {
			sums[3*i+j] += float32(x * y)
		}
	}
}
