// Package lanemath is the mathematics that a domain can use and still be
// compiled to vector code.
//
// Every function gives the same bits on every CPU and every back end, which
// those of package math do not. Sqrt, Abs, Floor and Round become single
// instructions; the rest are written in liftable Go.
package lanemath

import "math"

// Sqrt returns the correctly rounded square root of x.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Abs returns x without its sign.
func Abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// Floor returns the greatest whole number that is not above x.
func Floor(x float32) float32 { return float32(math.Floor(float64(x))) }

// Round returns the whole number nearest to x, and the even one at a tie.
func Round(x float32) float32 { return float32(math.RoundToEven(float64(x))) }
