package fit

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/domains/regression/table"
)

// Data is a table of finite numbers, column by column. It is never changed.
type Data struct {
	Names  []string // of the inputs, all different
	Inputs [][]float64
	Target []float64
}

// DataOf returns the numbers of a table, without copying them.
func DataOf(t *table.Table) Data { return Data{t.Schema.Names(), t.Inputs, t.Target} }

func (d Data) check() error {
	if len(d.Inputs) == 0 || len(d.Names) != len(d.Inputs) {
		return fmt.Errorf("the data need an input, and a name for each: there are %d inputs and %d names", len(d.Inputs), len(d.Names))
	}
	named := map[string]bool{}
	for _, name := range d.Names {
		if named[name] {
			return fmt.Errorf("more than one input is named %q", name)
		}
		named[name] = true
	}
	for i, column := range slices.Concat(d.Inputs, [][]float64{d.Target}) {
		name := "the target"
		if i < len(d.Names) {
			name = fmt.Sprintf("column %q", d.Names[i])
		}
		if len(column) != len(d.Target) {
			return fmt.Errorf("%s has %d rows, but the target has %d", name, len(column), len(d.Target))
		}
		if row := slices.IndexFunc(column, func(x float64) bool { return !finite(x) }); row >= 0 {
			return fmt.Errorf("%s holds %v in row %d", name, column[row], row+1)
		}
	}
	if !varies(d.Target) {
		return errors.New("the target needs at least two different values")
	}
	return nil
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func varies(column []float64) bool {
	return slices.ContainsFunc(column, func(x float64) bool { return x != column[0] })
}

// shuffledRows draws some of a table's rows in random order. They do not depend
// on the run's seed, so that runs can be compared.
func shuffledRows(target []float64, count int) []int32 {
	rows := make([]int32, len(target))
	for i := range rows {
		rows[i] = int32(i)
	}
	r := random.New(0)
	for i := range count {
		j := i + r.Below(len(rows)-i)
		rows[i], rows[j] = rows[j], rows[i]
	}
	// Two different targets lead, so that even a rare event varies within any first rows.
	other := 1 + slices.IndexFunc(rows[1:], func(row int32) bool { return target[row] != target[rows[0]] })
	rows[1], rows[other] = rows[other], rows[1]
	return rows[:count]
}

// pick copies some rows.
func (d Data) pick(rows []int32) Data {
	return d.mapColumns(func(column []float64) []float64 {
		picked := make([]float64, len(rows))
		for i, row := range rows {
			picked[i] = column[row]
		}
		return picked
	})
}

// slice returns a run of rows, which ends with the table at the latest.
func (d Data) slice(from, to int) Data {
	return d.mapColumns(func(column []float64) []float64 { return column[from:min(to, len(column))] })
}

func (d Data) mapColumns(change func([]float64) []float64) Data {
	changed := Data{Names: d.Names, Target: change(d.Target)}
	for _, column := range d.Inputs {
		changed.Inputs = append(changed.Inputs, change(column))
	}
	return changed
}
