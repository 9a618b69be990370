package engine

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/pounce-gp/pounce/codegen/block"
)

// Rows is the simplest [Table]: a row is a case, and fitness is the mean of a loss.
// The tally must have one total, to which it adds the same loss for each row.
type Rows struct {
	columns [][]float32 // the inputs, and then the target
	loss    func(output, target float32) float32
}

// NewRows copies columns of one length, and rounds them to float32.
func NewRows(inputs [][]float64, target []float64, loss func(output, target float32) float32) (*Rows, error) {
	if len(inputs) == 0 || len(target) == 0 || loss == nil {
		return nil, errors.New("a table needs an input, a row and a loss")
	}
	r := &Rows{block.NewColumns[float32](len(inputs)+1, len(target)), loss}
	for i, column := range append(inputs[:len(inputs):len(inputs)], target) {
		if len(column) != len(target) {
			return nil, fmt.Errorf("input %d has %d rows, and the target %d", i+1, len(column), len(target))
		}
		for row, x := range column {
			if !(math.Abs(x) <= math.MaxFloat32) {
				return nil, fmt.Errorf("row %d holds %g, which is not a finite float32", row+1, x)
			}
			r.columns[i][row] = float32(x)
		}
	}
	return r, nil
}

// Len implements [Cases].
func (r *Rows) Len() int { return len(r.columns[0]) }

// Subset implements [Cases].
func (r *Rows) Subset(positions []int) Cases {
	subset := &Rows{block.NewColumns[float32](len(r.columns), len(positions)), r.loss}
	for i, column := range r.columns {
		for row, position := range positions {
			subset.columns[i][row] = column[position]
		}
	}
	return subset
}

// Inputs implements [Table].
func (r *Rows) Inputs() [][]float32 { return r.columns[:len(r.columns)-1] }

// Target implements [Table].
func (r *Rows) Target() []float32 { return r.columns[len(r.columns)-1] }

// Score implements [Table].
func (r *Rows) Score(totals []float64, _ float32) (Score, bool) {
	return Score{Fitness: totals[0] / float64(r.Len())}, true
}

// Judge implements [Table].
func (r *Rows) Judge(outputs []float32, perCase []Score) Score {
	var total float64
	for row, target := range r.Target() {
		loss := float64(r.loss(outputs[row], target))
		if total += loss; perCase != nil {
			perCase[row] = Score{Fitness: loss}
		}
	}
	return Score{Fitness: total / float64(r.Len())}
}

// Fingerprint returns a hash of the numbers, so that a run is not resumed on others.
func (r *Rows) Fingerprint() []byte {
	hash := sha256.New()
	for _, column := range r.columns {
		_ = binary.Write(hash, binary.LittleEndian, column) // a hash never fails
	}
	return hash.Sum(nil)
}
