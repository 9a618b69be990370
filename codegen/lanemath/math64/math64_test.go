package math64_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/pounce-gp/pounce/codegen/lanemath/math64"
)

type function = func(x, y float64) float64

func unary(f func(float64) float64) function { return func(x, _ float64) float64 { return f(x) } }

// On amd64, math.Log is wrong for subnormal numbers.
func referenceLog(x float64) float64 {
	if x > 0 && x < 0x1p-1022 {
		return math.Log(x*0x1p100) - 100*math.Ln2
	}
	return math.Log(x)
}

// math.Tan takes a small angle for its own tangent.
func referenceTan(x float64) float64 { return math.Sin(x) / math.Cos(x) }

var functions = map[string]struct {
	ours, theirs function
	// Package math loses digits beyond these arguments.
	mostX, mostY float64
}{
	"Exp": {unary(math64.Exp), unary(math.Exp), 700, 1}, "Log": {unary(math64.Log), unary(referenceLog), 1e300, 1},
	"Tanh": {unary(math64.Tanh), unary(math.Tanh), 30, 1}, "Tan": {unary(math64.Tan), unary(referenceTan), 100, 1},
	"Sin": {unary(math64.Sin), unary(math.Sin), 100, 1}, "Cos": {unary(math64.Cos), unary(math.Cos), 100, 1},
	"Atan": {unary(math64.Atan), unary(math.Atan), 1e30, 1}, "Atan2": {math64.Atan2, math.Atan2, 100, 100},
	"Hypot": {math64.Hypot, math.Hypot, 1e300, 1e300}, "Pow": {math64.Pow, math.Pow, 100, 3},
}

// near reports whether two numbers have one sign, and are within some units in the last place.
func near(x, y, ulp float64) bool {
	if math.IsNaN(x) || math.IsNaN(y) {
		return math.IsNaN(x) && math.IsNaN(y)
	}
	return math.Signbit(x) == math.Signbit(y) && math.Abs(float64(int64(math.Float64bits(x)-math.Float64bits(y)))) <= ulp
}

func TestTheyAgreeWithPackageMath(t *testing.T) {
	const bothErrors = 5
	r := rand.New(rand.NewPCG(1, 0))
	draw := func(most float64) float64 {
		return (2*r.Float64() - 1) * []float64{most, most, min(most, 2), math.Ldexp(most, -r.IntN(1100))}[r.IntN(4)]
	}
	special := []float64{0, math.Copysign(0, -1), 1, -1, 0.5, -0.5, 2, -2, 3, -3, math.Inf(1), math.Inf(-1), math.NaN()}
	for name, f := range functions {
		check := func(x, y float64) {
			if got, want := f.ours(x, y), f.theirs(x, y); !near(got, want, bothErrors) {
				t.Fatalf("%s(%g, %g) is %g, want %g", name, x, y, got, want)
			}
		}
		for _, x := range special {
			for _, y := range special {
				check(x, y)
			}
		}
		for range 50000 {
			if x, y := draw(f.mostX), draw(f.mostY); name != "Pow" && name != "Atan2" || min(math.Abs(x), math.Abs(y)) > 0.01 {
				check(x, y)
			}
		}
	}
}

func TestModIsExact(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 0))
	numbers := []float64{0, math.Copysign(0, -1), 1, -3, 2 * math.Pi, 5e-324, 1.5e-323, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	for range 50 {
		numbers = append(numbers, math.Float64frombits(r.Uint64()), 40*r.Float64()-20)
	}
	for _, x := range numbers {
		for _, y := range numbers {
			if got, want := math64.Mod(x, y), math.Mod(x, y); !near(got, want, 0) {
				t.Fatalf("Mod(%g, %g) is %g, want %g", x, y, got, want)
			}
		}
	}
}

func TestLargePowers(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	for range 2000 {
		x, n := 4*r.Float64(), r.IntN(400)
		exact := big.NewFloat(1).SetPrec(200)
		for range n {
			exact.Mul(exact, big.NewFloat(x))
		}
		if want, _ := exact.Float64(); !near(math64.Pow(x, float64(n)), want, 4+float64(n)/20) {
			t.Fatalf("%g^%d is %g, want %g", x, n, math64.Pow(x, float64(n)), want)
		}
	}
}

func TestTheEndsOfTheRanges(t *testing.T) {
	for i, c := range [][2]float64{
		{math64.Exp(-745), 5e-324}, {math64.Exp(710), math.Inf(1)}, {math64.Exp(709.7), 1.6549840276802644e308},
		{math64.Pow(2, 1e300), math.Inf(1)}, {math64.Pow(0.5, 1e300), 0}, {math64.Pow(-1, 1e300), 1}, {math64.Pow(2, -1074), 5e-324},
		{math64.Sin(1e9), 0.5458434494486996}, {math64.Sin(2e9), math.NaN()},
	} {
		if !near(c[0], c[1], 1) {
			t.Errorf("case %d gives %g, want %g", i, c[0], c[1])
		}
	}
}
