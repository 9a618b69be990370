package table

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"strconv"
)

// Predict streams file to out as UTF-8 CSV with commas and decimal points: a
// header, then each row with its prediction last. No echoed cell can act as a
// spreadsheet formula. The model gets a row's values in the order of
// [Schema.Inputs], in a slice that is reused for the next row.
//
// The prediction is left empty, and the row counted as skipped, where an input
// is missing (the model is not called) or the model's value is not finite.
// After an error, out holds the whole rows that came before it.
func Predict(out io.Writer, file io.Reader, schema Schema, options Options, model func(inputs []float64) float64) (Report, error) {
	r, err := openReader(file, options)
	if err != nil {
		return Report{}, err
	}
	defer r.release()
	positions, err := r.locate(schema, false)
	if err != nil {
		return Report{}, err
	}
	// Dropping a row whose every value is missing would shift the predictions below it.
	r.keptWidth = len(r.names)
	writer := csv.NewWriter(out)
	report, err := r.writePredictions(writer, positions, model)
	writer.Flush()
	if err == nil {
		err = writer.Error()
	}
	return report, err
}

// rowTally counts rows of one sort and remembers the first.
type rowTally struct{ count, firstLine int }

func (t *rowTally) add(line int) {
	if t.count++; t.count == 1 {
		t.firstLine = line
	}
}

func (r *reader) noteUnpredicted(t rowTally, cause string) {
	if t.count > 0 {
		r.note(fmt.Sprintf("no prediction for %s %s (first on line %d)", plural(t.count, "row"), cause, t.firstLine))
	}
}

func (r *reader) writePredictions(writer *csv.Writer, positions []int, model func(inputs []float64) float64) (Report, error) {
	err := r.nextRow()
	if err == io.EOF {
		return Report{}, errNoRows
	} else if err != nil {
		return Report{}, err
	}
	fields := outputHeader(r.names)
	if err := writer.Write(fields); err != nil {
		return Report{}, err
	}
	inputs := make([]float64, len(positions))
	var predicted, incomplete, undefined, empty rowTally
	for ; err == nil; err = r.nextRow() {
		// Empty rows wait for one that is not, since spreadsheets leave many at the end.
		if len(r.cells) > 1 && usedWidth(r.cells) == 0 {
			empty.add(r.line)
			continue
		}
		for ; empty.count > 0; empty.count-- {
			incomplete.add(empty.firstLine)
			clear(fields)
			if err := writer.Write(fields); err != nil {
				return Report{}, err
			}
		}
		complete, err := r.readInputs(inputs, positions)
		if err != nil {
			return Report{}, err
		}
		prediction := ""
		if !complete {
			incomplete.add(r.line)
		} else if value := model(inputs); math.IsNaN(value) || math.IsInf(value, 0) {
			undefined.add(r.line)
		} else {
			predicted.add(r.line)
			prediction = formatNumber(value)
		}
		for i, cell := range r.cells {
			fields[i] = r.echo(cell)
		}
		fields[len(r.cells)] = prediction
		if err := writer.Write(fields); err != nil {
			return Report{}, err
		}
	}
	if err != io.EOF {
		return Report{}, err
	}
	if predicted.count+incomplete.count+undefined.count == 0 {
		return Report{}, errNoRows
	}
	r.noteUnpredicted(incomplete, "with a missing value")
	r.noteUnpredicted(undefined, "where the formula has no finite value")
	return Report{RowsUsed: predicted.count, RowsSkipped: incomplete.count + undefined.count, Notices: r.notices}, nil
}

func (r *reader) readInputs(inputs []float64, positions []int) (complete bool, err error) {
	complete = true
	for i, position := range positions {
		var kind cellKind
		if inputs[i], kind = r.numbers.read(r.cells[position]); kind == missing {
			complete = false
		} else if kind != number {
			return false, r.badCell(position, kind)
		}
	}
	return complete, nil
}

func outputHeader(names []string) []string {
	header, taken := make([]string, len(names)), map[string]bool{}
	for i, name := range names {
		header[i], taken[name] = defuse(name), true
	}
	last := "prediction"
	for n := 2; taken[last]; n++ {
		last = "prediction" + strconv.Itoa(n)
	}
	return append(header, last)
}
