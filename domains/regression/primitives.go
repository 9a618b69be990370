package regression

import (
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/codegen/lanemath"
)

// Add is a + b.
//
//pounce:primitive add
func Add(a, b float32) float32 { return a + b }

// Sub is a - b.
//
//pounce:primitive sub
func Sub(a, b float32) float32 { return a - b }

// Mul is a · b.
//
//pounce:primitive mul
func Mul(a, b float32) float32 { return float32(a * b) }

// Div is a / b.
//
//pounce:primitive div
func Div(a, b float32) float32 { return a / b }

// Neg is -x.
//
//pounce:primitive neg
func Neg(x float32) float32 { return -x }

// Abs is |x|.
//
//pounce:primitive abs
func Abs(x float32) float32 { return lanemath.Abs(x) }

// Square is x².
//
//pounce:primitive square
func Square(x float32) float32 { return float32(x * x) }

// Sqrt is √x.
//
//pounce:primitive sqrt
func Sqrt(x float32) float32 { return lanemath.Sqrt(x) }

// Exp is eˣ.
//
//pounce:primitive exp
func Exp(x float32) float32 { return lanemath.Exp(x) }

// Log is the natural logarithm.
//
//pounce:primitive log
func Log(x float32) float32 { return lanemath.Log(x) }

// Sin is the sine.
//
//pounce:primitive sin
func Sin(x float32) float32 { return lanemath.Sin(x) }

// Cos is the cosine.
//
//pounce:primitive cos
func Cos(x float32) float32 { return lanemath.Cos(x) }

// Tanh is the hyperbolic tangent.
//
//pounce:primitive tanh
func Tanh(x float32) float32 { return lanemath.Tanh(x) }

// Pow is a to the power b.
//
//pounce:primitive pow
func Pow(a, b float32) float32 { return lanemath.Pow(a, b) }

// Min is the lesser.
//
//pounce:primitive min
func Min(a, b float32) float32 { return lanemath.Min(a, b) }

// Max is the greater.
//
//pounce:primitive max
func Max(a, b float32) float32 { return lanemath.Max(a, b) }

// Constant draws a number between -2 and 2.
//
//pounce:constant constant
func Constant(r *random.Stream) float32 { return float32(float64(4*r.Float64()) - 2) }
