package tune

import "math"

// normal is the normal equations of a linear least-squares problem.
type normal struct {
	size int
	// dots has size+1 rows and columns, of which the lower triangle is used: the
	// products of the basis with itself, and then those of the residual.
	dots []float64
	// lower is the Cholesky factor of the damped products, in the same layout.
	// Its last row is the residual in the orthonormal basis.
	lower []float64
	// inverse is 1 over its diagonal, or 0 for a direction that is left out.
	inverse []float64
}

func resize[T any](s []T, size int) []T {
	if size > cap(s) {
		return make([]T, size, 2*size)
	}
	return s[:size]
}

func (n *normal) reset(size int) {
	cells := (size + 1) * (size + 1)
	n.size, n.dots, n.lower, n.inverse = size, resize(n.dots, cells), resize(n.lower, cells), resize(n.inverse, size)
}

func (n *normal) row(of []float64, i int) []float64 { return of[i*(n.size+1):][:n.size] }

// factorise solves for one damping. The first plain directions are not damped;
// if there are any, the first is the constant one, which damping looks past.
// noise is the relative error of the products.
func (n *normal) factorise(damping, noise float64, plain int) {
	for i := range n.size {
		dots, row := n.row(n.dots, i), n.row(n.lower, i)
		rest := dots[i] - n.project(row[:i], dots)
		if i >= plain {
			spread := dots[i]
			if plain > 0 {
				spread = max(0, spread-float64(row[0]*row[0]))
			}
			rest += float64(damping*spread) + float64(noise*dots[i])
		}
		// A direction that is empty, not finite or lost in rounding stays as it is.
		if rest > float64(noise*dots[i]/2) && rest <= math.MaxFloat64 {
			n.inverse[i] = 1 / math.Sqrt(rest)
		} else {
			n.inverse[i] = 0
			clear(row)
		}
	}
	n.project(n.residual(), n.row(n.dots, n.size))
}

func (n *normal) residual() []float64 { return n.row(n.lower, n.size) }

// project finds a vector's coordinates in the orthonormal basis from its
// products with the basis, and returns their squared length.
func (n *normal) project(out, dots []float64) float64 {
	for j := range out {
		if out[j] = 0; n.inverse[j] != 0 {
			out[j] = float64((dots[j] - dot(out[:j], n.row(n.lower, j))) * n.inverse[j])
		}
	}
	return dot(out, out)
}

// weights turns coordinates in the orthonormal basis into weights of the basis, in place.
func (n *normal) weights(x []float64) {
	for i := n.size - 1; i >= 0; i-- {
		x[i] = float64(x[i] * n.inverse[i])
		for j, l := range n.row(n.lower, i)[:i] {
			x[j] -= float64(l * x[i])
		}
	}
}
