package fit

import (
	"math"

	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// Accuracy is how near a formula comes to a target. R2 is NaN if the target
// does not vary, and both measures are if the formula is undefined in any row.
type Accuracy struct {
	R2, RMSE float64
	// Undefined counts the rows where the formula is not finite.
	Undefined int
}

// Score returns the accuracy of a formula as it stands. The data need a row at least.
func Score(e *formula.Expr, data Data) Accuracy {
	var a Accuracy
	target, loss := spreadOf(data.Target), 0.0
	unit := target.unit()
	for i, value := range data.values(e) {
		if !finite(value) {
			a.Undefined++
		}
		miss := value/unit - data.Target[i]/unit
		loss += float64(miss * miss)
	}
	if a.Undefined > 0 {
		loss = math.NaN()
	}
	a.RMSE = float64(math.Sqrt(loss/float64(len(data.Target))) * unit)
	if a.R2 = math.NaN(); varies(data.Target) {
		a.R2 = 1 - square(a.RMSE/target.deviation)
	}
	return a
}

func (d Data) values(e *formula.Expr) []float64 {
	values := make([]float64, len(d.Target))
	e.EvalColumns(d.Inputs, values)
	return values
}

func square(x float64) float64 { return float64(x * x) }
