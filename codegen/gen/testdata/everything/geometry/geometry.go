// Package geometry is called from another package.
package geometry

type Number interface {
	~int8 | ~int32 | ~int | ~float32
}

type Point[N Number] struct{ X, Y N }

func (p Point[N]) Plus(q Point[N]) Point[N] { return Point[N]{p.X + q.X, p.Y + q.Y} }

func (p *Point[N]) Swap() { p.X, p.Y = p.Y, p.X }

func Clamp[N Number](x, least, most N) N { return min(max(x, least), most) }

func Sum[N Number](terms ...N) (sum N) {
	for _, term := range terms {
		sum += term
	}
	return sum
}

var primes = [...]int32{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}

func Prime(i uint32) int32 { return primes[i%uint32(len(primes))] }
