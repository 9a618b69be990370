package lanemath

import (
	"encoding/binary"
	"flag"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"testing"
)

var stride = flag.Uint("stride", 4099, "test every nth float32; 1 tests them all")

// sweep visits float32 values of both signs whose size lies in [from, to].
func sweep(from, to float32, step uint32, visit func(x float32)) {
	for bits := math.Float32bits(from); bits < math.Float32bits(to); bits += step {
		visit(math.Float32frombits(bits))
		visit(-math.Float32frombits(bits))
	}
	visit(to)
	visit(-to)
}

func spacing(x float64) float64 {
	_, exponent := math.Frexp(max(math.Abs(x), minNormal))
	return math.Ldexp(1, exponent-24)
}

// ulps measures got against an exact value. It is infinite if got should be,
// or should not be, NaN or infinite.
func ulps(got float32, want float64) float64 {
	if got == float32(want) || got != got && math.IsNaN(want) {
		return 0
	}
	if got == 0 && math.Abs(want) < minNormal*(1+1e-5) {
		return 0
	}
	if distance := math.Abs(float64(got)-want) / spacing(want); !math.IsNaN(distance) {
		return distance
	}
	return math.Inf(1)
}

func TestAccuracy(t *testing.T) {
	for _, c := range []struct {
		name     string
		ours     func(float32) float32
		exact    func(float64) float64
		from, to float32
		ulps     float64
	}{
		{"Exp", Exp, math.Exp, 0, infinity(), 3},
		{"Log", Log, math.Log, minNormal, infinity(), 5},
		{"Tanh", Tanh, math.Tanh, 0, infinity(), 11},
		{"Sin", Sin, math.Sin, 0, 100, 3},
		{"Cos", Cos, math.Cos, 0, 100, 3},
	} {
		var worst float64
		var at float32
		sweep(c.from, c.to, uint32(*stride), func(x float32) {
			if off := ulps(c.ours(x), c.exact(float64(x))); off > worst {
				worst, at = off, x
			}
		})
		t.Logf("%s: %.2f ulp at %v", c.name, worst, at)
		if worst > c.ulps {
			t.Errorf("%s is promised to be within %v ulp", c.name, c.ulps)
		}
	}
}

func TestLargeAngles(t *testing.T) {
	sweep(100, maxAngle, uint32(*stride/16+1), func(x float32) {
		allowed := 2e-7
		if Abs(x) > 10_000 {
			allowed = spacing(float64(x))
		}
		sin, cos := math.Sincos(float64(x))
		if off := max(math.Abs(float64(Sin(x))-sin), math.Abs(float64(Cos(x))-cos)); !(off <= allowed) {
			t.Fatalf("Sin or Cos of %v is off by %g", x, off)
		}
	})
}

func TestSinNeverExceedsOne(t *testing.T) {
	// Every reduced angle near the peak, so this holds for any x and for Cos.
	sweep(1.5, 1.8, 1, func(r float32) {
		if got := sinReduced(r, 0, 0); Abs(got) > 1 {
			t.Fatalf("sine of the reduced angle %v is %v", r, got)
		}
	})
}

func TestExpAtItsLimits(t *testing.T) {
	for _, limit := range []float32{-expLowest, expHighest} {
		sweep(limit-0.01, limit+0.01, 1, func(x float32) {
			got := Exp(x)
			if ulps(got, math.Exp(float64(x))) > 3 || got > 0 && got < minNormal {
				t.Fatalf("Exp(%v) = %v", x, got)
			}
		})
	}
}

func TestPowAccuracy(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 4_000_000_000 / *stride / 8 {
		x := float32(math.Exp2((random.Float64()*2 - 1) * []float64{0.01, 1, 10, 126}[i%4]))
		y := float32((random.Float64()*2 - 1) * []float64{1, 8, 300}[i%3])
		if i%5 == 0 {
			x, y = -x, Round(y)
		}
		got, want := Pow(x, y), math.Pow(float64(x), float64(y))
		if off := ulps(got, want); off > 3+2*float64(Abs(y)) || got != 0 && Abs(got) < minNormal {
			t.Fatalf("Pow(%v, %v) = %v, want %v: off by %.1f ulp", x, y, got, want, off)
		}
	}
}

func sameValue(got float32, want float64) bool {
	return got != got && math.IsNaN(want) || math.Float32bits(got) == math.Float32bits(float32(want))
}

func TestSpecialValues(t *testing.T) {
	inf, nan, minusZero := infinity(), notANumber(), flipSign(0, signBit)
	for i, c := range []struct{ got, want float32 }{
		{Exp(0), 1}, {Exp(-inf), 0}, {Exp(89), inf}, {Exp(-88), 0}, {Exp(nan), nan},
		{Log(1), 0}, {Log(0), -inf}, {Log(minusZero), -inf}, {Log(1e-40), -inf}, {Log(-1), nan}, {Log(nan), nan},
		{Sin(0), 0}, {Sin(minusZero), minusZero}, {Sin(inf), nan}, {Sin(-2e6), nan}, {Sin(nan), nan},
		{Cos(0), 1}, {Cos(-inf), nan}, {Cos(2e6), nan}, {Cos(nan), nan},
		{Tanh(minusZero), minusZero}, {Tanh(20), 1}, {Tanh(-inf), -1}, {Tanh(nan), nan},
		{Pow(nan, 0), nan}, {Pow(1, nan), nan}, {Pow(-inf, 0.5), nan}, {Pow(-8, 1.0/3), nan},
		{Pow(2, 127), 0x1p127}, {Pow(2, 128), inf}, {Pow(2, -126), minNormal}, {Pow(2, -127), 0}, {Pow(0, 1e-9), 0},
		{Min(1, 2), 1}, {Min(2, 1), 1}, {Min(nan, 1), nan}, {Min(1, nan), nan}, {Min(0, minusZero), minusZero},
		{Max(1, 2), 2}, {Max(2, 1), 2}, {Max(nan, 1), nan}, {Max(1, nan), nan}, {Max(minusZero, 0), 0},
	} {
		if !sameValue(c.got, float64(c.want)) {
			t.Errorf("case %d: got %v, want %v", i, c.got, c.want)
		}
	}
	for _, x := range []float32{-inf, -4, -1, minusZero, 0, 0.25, 1, 4, inf} {
		for _, y := range []float32{-inf, -1e30, -3, -2, 0, 1, 2, 3, 1e30, inf} {
			if got, want := Pow(x, y), math.Pow(float64(x), float64(y)); !sameValue(got, want) {
				t.Errorf("Pow(%v, %v) = %v, want %v", x, y, got, want)
			}
		}
	}
}

// A fused product, or any other difference between CPUs, changes the digest.
func TestSameBitsOnEveryCPU(t *testing.T) {
	var results []byte
	sweep(0, infinity(), 100_003, func(x float32) {
		for _, y := range []float32{Exp(x), Log(x), Sin(x), Cos(x), Tanh(x), Pow(x, 1.7), Pow(1.3, x)} {
			results = binary.LittleEndian.AppendUint32(results, math.Float32bits(y))
		}
	})
	digest := fnv.New64a()
	_, _ = digest.Write(results)
	if got, want := digest.Sum64(), uint64(0x29989f86e976625a); got != want {
		t.Errorf("digest %#x, want %#x", got, want)
	}
}
