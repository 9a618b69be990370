package formula

import (
	"math"
	"slices"
)

// spacedRows is how many evenly spaced rows a sample holds, besides those at the extremes.
const spacedRows = 48

// A sample is the rows on which rewrites are tried.
type sample struct {
	columns [][]float64
	count   int
}

// sampleRows picks rows of the used columns, including the least and greatest value of each.
func sampleRows(columns [][]float64, used []int) sample {
	if len(used) == 0 || len(columns) == 0 || len(columns[used[0]]) == 0 {
		return sample{}
	}
	var rows []int
	for i := range spacedRows {
		rows = append(rows, i*len(columns[used[0]])/spacedRows)
	}
	for _, column := range used {
		least, greatest := 0, 0
		values := columns[column]
		for row, value := range values {
			if value < values[least] {
				least = row
			} else if value > values[greatest] {
				greatest = row
			}
		}
		rows = append(rows, least, greatest)
	}
	slices.Sort(rows)
	rows = slices.Compact(rows)
	picked := make([][]float64, len(columns))
	for _, column := range used {
		for _, row := range rows {
			picked[column] = append(picked[column], columns[column][row])
		}
	}
	return sample{picked, len(rows)}
}

func (s sample) values(e *Expr) []float64 {
	values := make([]float64, s.count)
	e.EvalColumns(s.columns, values)
	return values
}

// agree reports whether got is want, to within its last bits and an allowed distance.
func agree(got, want []float64, allowed float64) bool {
	return slices.EqualFunc(got, want, func(g, w float64) bool {
		return identical(g, w) || finite(w) && math.Abs(g-w) <= allowed+mul(lastBits, math.Abs(w))
	})
}

// medianDistance is how far the finite values typically are from centre.
func medianDistance(values []float64, centre float64) float64 {
	var distances []float64
	for _, value := range values {
		if finite(value) {
			distances = append(distances, math.Abs(value-centre))
		}
	}
	if len(distances) == 0 {
		return 0
	}
	slices.Sort(distances)
	return distances[len(distances)/2]
}

func typicalSize(values []float64) float64 { return medianDistance(values, 0) }

// spread is how much values typically vary, whatever their offset or their outliers.
func spread(values []float64) float64 {
	sorted := slices.DeleteFunc(slices.Sorted(slices.Values(values)), func(x float64) bool { return !finite(x) })
	if len(sorted) == 0 {
		return 0
	}
	return medianDistance(sorted, sorted[len(sorted)/2])
}
