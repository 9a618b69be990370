package formula

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestElementaryFunctionsMatchPackageMath(t *testing.T) {
	references := map[Func]func(x, y float64) float64{
		Exp: unary(math.Exp), Log: unary(math.Log), Sin: unary(math.Sin), Cos: unary(math.Cos),
		Tanh: unary(math.Tanh), Pow: math.Pow,
	}
	inputs := []float64{0, math.Copysign(0, -1), 1, -1, 2, -3, 0.5, 1e-300, 700, -800, 1e300, math.Inf(1), math.Inf(-1), math.NaN()}
	random := rand.New(rand.NewPCG(3, 3))
	for range 200 {
		inputs = append(inputs, random.NormFloat64()*math.Exp2(random.Float64()*12-8))
	}
	for fn, reference := range references {
		for _, x := range inputs {
			for _, y := range inputs {
				got, want := descriptions[fn].apply(x, y), reference(x, y)
				allowed := 1e-15
				if fn == Pow {
					allowed *= 1 + min(math.Abs(y)+math.Abs(math.Log(math.Abs(want))), 1000) // math.Pow loses this much.
				}
				if !identical(got, want) && !(math.Abs(got/want-1) <= allowed) {
					t.Fatalf("%s(%v, %v) = %v, want %v", fn, x, y, got, want)
				}
			}
		}
	}
}

func TestWholePowersAreExact(t *testing.T) {
	for x := -40.0; x <= 40; x++ {
		for y, want := 0.0, 1.0; y <= 9; y, want = y+1, want*x {
			if got := pow(x, y); got != want {
				t.Errorf("%v^%v = %v", x, y, got)
			}
		}
	}
}

// A fused product, or any other difference between CPUs, changes the digest.
func TestSameBitsOnEveryCPU(t *testing.T) {
	var digest uint64
	for _, fn := range Funcs() {
		e := Call(Add, Call(fn, []*Expr{Var(0), Var(1)}[:fn.Arity()]...), Const(1e-3))
		for i := range 5000 {
			value := e.Eval([]float64{div(float64(i+1), 77), div(float64(i%100-50), 7)})
			digest = (digest ^ math.Float64bits(value)) * 0x100000001b3
		}
	}
	if want := uint64(0xd6583e32230cfdc7); digest != want {
		t.Errorf("digest %#x, want %#x", digest, want)
	}
}
