package everything

import (
	"iter"
	"slices"

	"github.com/pounce-gp/pounce/bytecode/random"
	. "github.com/pounce-gp/pounce/codegen/lanemath"
	geo "github.com/pounce-gp/pounce/domains/fixtures/everything/geometry"
)

type (
	Void  struct{}
	Ticks int64
	Mode  uint8
)

//pounce:terminals
const (
	Slow Mode = iota
	_
	Fast
	Yes, No = true, false
	Half    = float32(0.5)
	Seven   = int32(7)
)

//pounce:constant
func SomeInt32(r *random.Stream) int32 { return int32(r.Below(41) - 20) }

//pounce:constant
func SomeInt(r *random.Stream) int { return int(r.Uint64()) >> r.Below(64) }

//pounce:constant
func SomeTicks(r *random.Stream) Ticks { return Ticks(r.Uint64()) }

//pounce:constant
func SomeFloat32(r *random.Stream) float32 { return float32(r.Float64()*8 - 4) }

//pounce:constant
func SomeFloat64(r *random.Stream) float64 { return r.Float64() }

// Senses and state.

//pounce:primitive
func Sense(r *Robot) int32 { return int32(r.Sense) }

//pounce:primitive
func Counter(r *Robot) int32 { return r.Counter }

//pounce:primitive
func Next(r *Robot) int32 { r.Counter++; return r.Counter }

//pounce:primitive
func Heat(r *Robot) float32 { return r.Heat }

//pounce:primitive
func Chance(r *Robot) float32 {
	x, _ := r.Rand.Direction()
	return x + r.Rand.Float32() + float32(r.Rand.Below(9))
}

//pounce:primitive
func Here(r *Robot) Point { return r.At }

//pounce:primitive
func Nothing() Void { return Void{} }

//pounce:primitive
func Move(r *Robot, by Point, mode Mode) Void {
	if r.At = r.At.Plus(by); mode == Fast {
		r.At.Swap()
	}
	return Void{}
}

//pounce:primitive
func Toggle(r *Robot, n int32) bool {
	r.Small, r.Flag = geo.Clamp(r.Small*int8(n), -100, 100), !r.Flag
	return r.Flag
}

//pounce:primitive
func Store(r *Robot, at, n int32) int32 {
	cell := &r.Memory[uint32(at)%10]
	n, *cell = *cell, n
	return n
}

//pounce:primitive
func Widen(r *Robot, n int, t Ticks) int32 {
	r.Wide = r.Wide*n + int(t>>7)
	return int32(r.Wide >> 29)
}

//pounce:primitive
func Keep(r *Robot, x float64) Void { r.Precise = x; return Void{} }

//pounce:primitive
func Warm(r *Robot, x float32) int32 { r.Heat = x; return int32(geo.Clamp(number(x), -1e6, 1e6)) }

func number(x float32) float32 {
	if x != x {
		return 0
	}
	return x
}

// Pure functions.

//pounce:primitive -
func Sub(a, b int32) int32 { return a - b }

//pounce:primitive <
func Less(a, b int32) bool { return a < b }

//pounce:primitive
func Pair(x, y int32) Point { return Point{X: x, Y: y} }

//pounce:primitive
func Many(a, b, _ int32, p Point, c, d, e int32) int32 {
	return geo.Sum(a, 2*b, p.X, -p.Y, 3*c, 5*d, geo.Prime(uint32(e)))
}

//pounce:primitive
func Elementary(which int32, x, y float32) float32 {
	switch which & 7 {
	case 0:
		return Sin(x) + Cos(y)
	case 1:
		return Exp(x) - Tanh(y)
	case 2:
		return Log(x)
	case 3:
		return Pow(x, y)
	case 4:
		x = Sqrt(Abs(x))
		fallthrough
	case 5:
		return Floor(x) / Round(y)
	}
	return Min(x, y) - Max(x, -y)
}

//pounce:primitive
func GCD(a, b int32) int32 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

//pounce:primitive
func Search(r *Robot, n int32) int32 {
	near := func(cell int32) bool { return cell&3 == n&3 }
	return int32(slices.IndexFunc(r.Memory[2:8], near))
}

//pounce:primitive
func Triangle(n int32) (sum int32) {
	for k := range upTo(n & 15) {
		if k == 11 {
			return -1
		}
		sum += k
	}
	return
}

func upTo(n int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for k := int32(0); k < n && yield(k); k++ {
		}
	}
}

// Lazy arguments.

//pounce:primitive
func If(test bool, then, otherwise func() int32) int32 {
	if test {
		return then()
	}
	return otherwise()
}

//pounce:primitive
func Unless(otherwise func() int32, test func() bool, then func() int32) int32 {
	if !test() {
		return otherwise()
	}
	return then()
}

//pounce:primitive
func Progn(first func() Void, second func() int32) int32 { first(); return second() }

//pounce:primitive
func And(a, b func() bool) bool { return a() && b() }

//pounce:primitive
func Twice(a func() int32) int32 { return 3*a() - a() }

//pounce:primitive
func Backwards(a, b func() int32) Point { return Point{Y: b(), X: a()} }

//pounce:primitive
func Around(r *Robot, inner func() int32, step int32) int32 {
	before := r.Counter
	r.Counter += step
	result := inner()
	return result + r.Counter - before + step
}

//pounce:primitive
func Retry(attempt func() int32, fallback func() int32) int32 {
	return firstEven(attempt, attempt, func() int32 { return 2 * fallback() })
}

func firstEven(attempts ...func() int32) int32 {
	for _, attempt := range attempts {
		if n := attempt(); n%2 == 0 {
			return n
		}
	}
	panic("unreachable")
}

//pounce:primitive
func Repeat(n int32, body func() int32) int32 {
	for i := range int32(3) {
		if i == n&3 {
			return body()
		}
		n += body() & 4
	}
	return n
}

// Faults.

//pounce:primitive
func Index(r *Robot, i int32) int32 { return r.Memory[i%12] }

//pounce:primitive
func Divide(a, b int32) int32 { return a / b }

//pounce:primitive
func Shift(a, b int32) int32 { return a << (b % 40) }

//pounce:primitive
func Insist(n int32) int32 {
	if n%4 == 1 {
		panic("the robot is stuck")
	}
	return n
}

// Crawl sometimes loops for longer than a lane may.
//
//pounce:primitive
func Crawl(n int32) int32 {
	for range uint32(n) % 1500 {
		n = n*5 + 1
	}
	return n
}
