// Package formulas has every function of math64, for formulas.
package formulas

import (
	"math"

	"github.com/pounce-gp/pounce/codegen/lanemath/math64"
)

// The generated code imports packages with these names.
const vm, lane = 0, 0

// lastBits lets a float32 show the end of a float64.
func lastBits(x float64) float64 {
	if x != x {
		return -1
	}
	return float64(uint32(math.Float64bits(x)^math.Float64bits(x)>>40) & 0xffffff)
}

//pounce:function
func Waves(x float64) float64 {
	return lastBits(math64.Sin(x)) - lastBits(math64.Cos(x)) + lastBits(math64.Tan(x))
}

//pounce:function
func Growth(x float64) float64 {
	return lastBits(math64.Exp(x)) - lastBits(math64.Log(x)) + lastBits(math64.Tanh(x))
}

//pounce:function
func Power(x, y float64) float64 { return lastBits(math64.Pow(x, y)) }

//pounce:function
func Polar(x, y float64) float64 { return lastBits(math64.Atan2(y, x)) - lastBits(math64.Hypot(x, y)) }
