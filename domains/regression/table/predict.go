package table

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Model computes a prediction from one row's values, given in the order of
// [Schema.Inputs]. The slice is reused for the next row.
type Model func(inputs []float64) float64

// Predict streams file to out as UTF-8 CSV with commas and decimal points: a
// header, then each row with its prediction last. No echoed cell can act as a
// spreadsheet formula.
//
// The prediction is left empty, and the row counted as skipped, where an input
// is missing (the model is not called) or the model's value is not finite.
// After an error, out holds the whole rows that came before it.
func Predict(out io.Writer, file io.Reader, schema Schema, options Options, model Model) (Report, error) {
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

func (r *reader) writePredictions(writer *csv.Writer, positions []int, model Model) (Report, error) {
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
	header := make([]string, len(names))
	for i, name := range names {
		header[i] = defuse(name)
	}
	last := "prediction"
	for n := 2; slices.Contains(names, last); n++ {
		last = "prediction" + strconv.Itoa(n)
	}
	return append(header, last)
}

// formatNumber gives the shortest text that reads back as the same value.
func formatNumber(value float64) string {
	if size := math.Abs(value); size >= 1e6 && size < 1e21 {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}

// echo keeps a cell as typed where it can, so that an id such as 007 survives.
// Numbers in other spellings are rewritten to suit the output's decimal point.
func (r *reader) echo(cell []byte) string {
	numbers := r.numbers // a copy, so that a column the model ignores cannot settle the decimal mark
	value, kind := numbers.read(cell)
	if _, plain := parsePlain(cell, DecimalPoint); plain && (kind != number || numbers.mark != DecimalComma || !slices.Contains(cell, '.')) {
		return string(cell)
	}
	if kind == number {
		return formatNumber(value)
	}
	return defuse(cellText(cell))
}

const formulaSigns = "=+@＝＋－＠-"

// formulaStart also looks after semicolons, tabs and line breaks, where a
// spreadsheet that expects another separator would start a cell.
var formulaStart = regexp.MustCompile(`((?:^|[;\t\n])[\s\pC"]*)([` + formulaSigns + `])`)

// defuse adds the apostrophe that makes a spreadsheet treat a cell as text.
func defuse(text string) string {
	if !strings.ContainsAny(text, formulaSigns) {
		return text
	}
	if _, plain := parsePlain([]byte(text), DecimalPoint); plain {
		return text
	}
	return formulaStart.ReplaceAllString(text, "$1'$2")
}
