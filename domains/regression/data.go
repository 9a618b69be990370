package regression

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pounce-gp/pounce/codegen/block"
	"github.com/pounce-gp/pounce/engine"
)

// Data is rows of inputs, each with a target. It is an [engine.Table].
type Data struct {
	inputs [][]float32
	target []float32
	// The mean of the target as stored, and the sum of its squared deviations.
	mean, scatter float64
}

// NewData copies some columns. The target is standardised first, so its scale does not matter.
func NewData[F float32 | float64](columns [][]F, target []float64) (*Data, error) {
	if len(columns) == 0 || len(target) == 0 {
		return nil, errors.New("regression needs an input and a row at least")
	}
	if row := slices.IndexFunc(target, func(y float64) bool { return !(math.Abs(y) <= math.MaxFloat64) }); row >= 0 {
		return nil, fmt.Errorf("the target is %g in row %d", target[row], row+1)
	}
	for i, column := range columns {
		if len(column) != len(target) {
			return nil, fmt.Errorf("input %d has %d rows, and the target %d", i+1, len(column), len(target))
		}
	}
	return dataOf(columns, target), nil
}

func dataOf[F float32 | float64](columns [][]F, target []float64) *Data {
	d := newData(len(columns), target)
	for i, column := range columns {
		input := d.inputs[i][:len(column)]
		for row, x := range column {
			input[row] = float32(x)
		}
	}
	return d
}

func newData(inputs int, target []float64) *Data {
	columns := block.NewColumns[float32](inputs+1, len(target))
	d := &Data{inputs: columns[:inputs], target: columns[inputs]}
	// Dividing by a power of two is exact, and keeps the squares in range.
	_, exponent := math.Frexp(max(slices.Max(target), -slices.Min(target)))
	scaled, origin := make([]float64, len(target)), math.Ldexp(target[0], -exponent)
	for row, y := range target {
		scaled[row] = math.Ldexp(y, -exponent) - origin
	}
	if mean, scatter := moments(scaled); scatter > 0 {
		deviation := math.Sqrt(scatter / float64(len(target)))
		for row, y := range scaled {
			d.target[row] = float32((y - mean) / deviation)
		}
	}
	d.mean, d.scatter = moments(d.target)
	return d
}

// moments returns the mean, and the sum of squared deviations from it.
func moments[F float32 | float64](values []F) (mean, scatter float64) {
	for _, x := range values {
		mean += float64(x)
	}
	mean /= float64(len(values))
	for _, x := range values {
		scatter += float64((float64(x) - mean) * (float64(x) - mean))
	}
	return mean, scatter
}

// Len returns the number of rows.
func (d *Data) Len() int { return len(d.target) }

// Inputs returns the columns, which the caller must not change.
func (d *Data) Inputs() [][]float32 { return d.inputs }

// Target returns the target with a mean of 0 and, unless it is constant, a variance of 1.
func (d *Data) Target() []float32 { return d.target }

// Subset returns the *Data with some rows, one at least. Its target is standardised anew.
func (d *Data) Subset(positions []int) engine.Cases {
	target := make([]float64, len(positions))
	for row, position := range positions {
		target[row] = float64(d.target[position])
	}
	subset := newData(len(d.inputs), target)
	for i, column := range d.inputs {
		for row, position := range positions {
			subset.inputs[i][row] = column[position]
		}
	}
	return subset
}

// Fingerprint returns a hash of the numbers.
func (d *Data) Fingerprint() []byte {
	hash := sha256.New()
	bytes := binary.AppendUvarint(nil, uint64(d.Len()))
	for _, column := range append([][]float32{d.target}, d.inputs...) {
		for _, x := range column {
			bytes = binary.LittleEndian.AppendUint32(bytes, math.Float32bits(x))
		}
		hash.Write(bytes)
		bytes = bytes[:0]
	}
	return hash.Sum(nil)
}
