package regression

import (
	"math"

	"github.com/pounce-gp/pounce/engine"
)

// Sums is what linear scaling needs to know of a formula's outputs.
type Sums struct{ Outputs, Squares, Products float32 }

// Add counts one row. Outputs are measured from the first, so that a large
// offset does not swamp their spread.
//
//pounce:tally
func (s *Sums) Add(output, target, first float32) {
	x := output - first
	s.Outputs += x
	s.Squares += float32(x * x)
	s.Products += float32(x * target)
}

const (
	// trusted is the least error that is taken from float32 sums. Their rounding
	// moves it by about 1e-6, times whatever cancels in the scatter.
	trusted = 1e-4
	// faint is the mean square below which float32 has lost terms to underflow.
	// Outputs that vary less count as constant.
	faint = 1e-30
)

// Score returns 1 - R² of the best line through a formula's outputs. It declines
// where rounding in the sums could matter.
func (d *Data) Score(totals []float64, _ float32) (engine.Score, bool) {
	outputs, squares, products, rows := totals[0], totals[1], totals[2], float64(d.Len())
	if squares <= faint*rows || d.scatter == 0 {
		return engine.Score{Fitness: 1}, true
	}
	scatter, shared := squares-float64(outputs*outputs)/rows, products-float64(outputs*d.mean)
	unexplained := 1 - float64(shared*shared)/float64(scatter*d.scatter)
	return engine.Score{Fitness: unexplained}, scatter > 0 && float64(unexplained*scatter) >= trusted*squares
}

// Judge is like Score, in float64 and from the residuals themselves. The error
// of a case is the size of its residual, in standard deviations of the target.
func (d *Data) Judge(outputs []float32, perCase []engine.Score) engine.Score {
	mean, scatter := moments(outputs)
	var shared, slope, residuals float64
	for row, x := range outputs {
		shared += float64((float64(x) - mean) * (float64(d.target[row]) - d.mean))
	}
	if scatter > 0 {
		slope = shared / scatter
	}
	for row, x := range outputs {
		residual := float64(slope*(float64(x)-mean)) - (float64(d.target[row]) - d.mean)
		if residuals += float64(residual * residual); perCase != nil {
			perCase[row] = engine.Score{Fitness: math.Abs(residual)}
		}
	}
	if d.scatter == 0 {
		return engine.Score{Fitness: 1}
	}
	return engine.Score{Fitness: residuals / d.scatter}
}
