// Package generated is the world for primitives that are written at random.
package generated

import "math"

type Pair struct {
	X int16
	Floats
}

type Floats struct {
	Y float32
	Z float64
}

type Agent struct {
	I8    int8
	U8    uint8
	I16   int16
	U16   uint16
	I32   int32
	U32   uint32
	I64   int64
	U64   uint64
	I     int
	F     float32
	D     float64
	B     bool
	Few   [4]int32
	Many  [11]uint32
	Pairs [3]Pair
	// Helped is set in few cases, since a helper that faults would keep every function off the jit.
	Helped bool
}

type World struct {
	Agent   Agent
	Results [2]int32
	Turn    uint8
}

//pounce:step
func (w *World) Step(run func(int, *Agent) int32) bool {
	result := run(0, &w.Agent)
	if w.Results[w.Turn] = result; result&1 == 0 && w.Agent.Helped {
		w.Results[0] = helper0(&w.Agent, result, w.Agent.F) // so that a step holds random code too
	}
	w.Turn++
	return w.Turn == 2
}

// opaque hides a constant from the type checker, which would refuse overflow, and not from the lifter.
func opaque[T any](x T) T { return x }

func choose[T any](test bool, then, otherwise T) T {
	if test {
		return then
	}
	return otherwise
}

func (*Agent) choose[T any](test bool, then, otherwise T) T { return choose(!test, otherwise, then) }

// bits leaves out which NaN it is, since Go does not say.
func bits(x float32) uint32 { return choose(x == x, math.Float32bits(x), 1) }

func bits64(x float64) uint64 { return choose(x == x, math.Float64bits(x), 1) }

// tame keeps a float in the range where Go defines its conversion to an integer.
func tame[F float32 | float64](x, least, most F) F { return choose(x >= least && x <= most, x, 1.5) }

var (
	short  = [5]int8{-128, 3, 0, 127, -1}
	medium = [19]uint16{1: 65535, 7: 9, 8: 256, 15: 4, 18: 77}
	long   = [70]float32{0: 1.5, 31: -3, 32: 1e30, 69: 0.1}
)

//pounce:primitive
func Whole(v *Agent) int32 { return v.I32 }

//pounce:primitive
func Real(v *Agent) float32 { return v.F }

//pounce:terminals
const (
	Zero, Three, MinusOne, Least int32   = 0, 3, -1, math.MinInt32
	Tenth                        float32 = 0.1
)
