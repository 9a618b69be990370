package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

const minBlockRows = 64

var errNoRows = errors.New("the file has a header but no rows of data")

var totalLabels = []string{"total", "totals", "total:", "grand total", "sum", "average", "mean"}

// collector gathers one column. Whether it holds numbers or text is known only
// at the end of the file, so gaps are stored as NaN and rows are dropped then.
type collector struct {
	position int
	required bool // text is an error at once

	// Storage starts at the first number, so a column of text takes none.
	leadingGaps int
	fullBlocks  [][]float64
	block       []float64

	numbers, words, gaps int
	firstGapLine         int
	firstWord            string
	firstProblem         error // applies if the column turns out to hold numbers
}

// collect reads all the rows into the columns and returns how many there were.
func (r *reader) collect(columns []collector) (rows int, err error) {
	maxRows := maxCells / len(columns)
	if r.expectedRows > maxRows {
		if err := r.checkLength(maxRows); err != nil {
			return 0, err
		}
		r.expectedRows = maxRows
	}
	lastLine, totalLine := 0, -1
	for ; ; rows++ {
		if err := r.nextRow(); err == io.EOF {
			break
		} else if err != nil {
			return 0, err
		}
		if rows == maxRows {
			return 0, r.tooLong()
		}
		for i := range columns {
			c := &columns[i]
			value, kind := r.numbers.read(r.cells[c.position])
			if kind == number {
				c.numbers++
				c.store(value, rows, r.expectedRows)
			} else if err := c.addOther(r, kind, rows); err != nil {
				return 0, err
			}
		}
		if lastLine = r.line; isAnyOf(r.cells[0], totalLabels) {
			totalLine = r.line
		}
	}
	if rows == 0 {
		return 0, errNoRows
	}
	if totalLine == lastLine {
		r.note(fmt.Sprintf("line %d looks like a row of totals but is read as data; delete it if it is one", lastLine))
	}
	return rows, nil
}

// checkLength counts a file's rows ahead, so that too many are refused before they take any memory.
// Other faults are left for the reading proper.
func (r *reader) checkLength(maxRows int) error {
	ahead, err := openReader(r.onDisk, Options{})
	if err != nil {
		return nil
	}
	defer ahead.release()
	for range maxRows + 1 {
		if ahead.nextRow() != nil {
			return nil
		}
	}
	return ahead.tooLong()
}

func (r *reader) tooLong() error {
	return fmt.Errorf("line %d: the table has more than the limit of %d million cells; use a sample of its rows, or fewer columns", r.line, maxCells/1_000_000)
}

// addOther records a cell that is not a usable number.
func (c *collector) addOther(r *reader, kind cellKind, row int) error {
	cell := r.cells[c.position]
	switch {
	case kind == missing:
		if c.gaps++; c.gaps == 1 {
			c.firstGapLine = r.line
		}
	// A number with the wrong decimal mark is a mistake, even in every row.
	case kind == word && (!bytes.ContainsAny(cell, ".,") || kindOf(cell) == word):
		if c.words++; c.words == 1 {
			c.firstWord = quote(cellText(cell))
		}
	default:
		c.numbers++
	}
	if kind != missing && c.firstProblem == nil {
		c.firstProblem = r.badCell(c.position, kind)
		if c.required {
			return c.firstProblem
		}
	}
	if c.block == nil {
		c.leadingGaps++
	} else {
		c.store(math.NaN(), row, r.expectedRows)
	}
	return nil
}

func (c *collector) store(value float64, row, expectedRows int) {
	if len(c.block) == cap(c.block) {
		c.startBlock(row, expectedRows)
	}
	c.block = append(c.block, value)
}

// startBlock grows the column without copying, which would leave garbage of
// several times its size. With a good estimate, one block is all it takes.
func (c *collector) startBlock(row, expectedRows int) {
	if c.block != nil {
		c.fullBlocks = append(c.fullBlocks, c.block)
	}
	c.block = make([]float64, 0, max(expectedRows-row, row/8, minBlockRows))
}

// takeValues returns the column as one slice and lets go of its blocks.
func (c *collector) takeValues() []float64 {
	values := c.block
	if c.leadingGaps > 0 || len(c.fullBlocks) > 0 {
		gaps := slices.Repeat([]float64{math.NaN()}, c.leadingGaps)
		values = slices.Concat(slices.Concat([][]float64{gaps}, c.fullBlocks, [][]float64{c.block})...)
	}
	c.fullBlocks, c.block = nil, nil
	return values
}

// completeRows builds a table, less its schema, from the rows that have no gap.
// The last column is the target.
func (r *reader) completeRows(columns []collector, rows int) (*Table, error) {
	values := make([][]float64, len(columns))
	incomplete := make([]bool, rows)
	for i := range columns {
		values[i] = columns[i].takeValues()
		if columns[i].gaps > 0 {
			for row, value := range values[i] {
				incomplete[row] = incomplete[row] || math.IsNaN(value)
			}
		}
	}
	gaps := r.describeGaps(columns)
	for i := range values {
		if gaps != "" {
			values[i] = withoutRows(values[i], incomplete)
		}
		values[i] = slices.Clip(values[i])
	}
	last := len(values) - 1
	used := len(values[last])
	if used == 0 {
		return nil, fmt.Errorf("no rows are left, because each has a missing value: %s", gaps)
	}
	if used < rows {
		r.note(fmt.Sprintf("left out %d of %d rows with a missing value: %s", rows-used, rows, gaps))
	}
	report := Report{RowsUsed: used, RowsSkipped: rows - used, Notices: r.notices}
	return &Table{Inputs: values[:last:last], Target: values[last], Report: report}, nil
}

func withoutRows(values []float64, drop []bool) []float64 {
	kept := values[:0]
	for row, value := range values {
		if !drop[row] {
			kept = append(kept, value)
		}
	}
	return kept
}

// describeGaps lists the columns with missing values, worst first.
func (r *reader) describeGaps(columns []collector) string {
	gappy := slices.DeleteFunc(slices.Clone(columns), func(c collector) bool { return c.gaps == 0 })
	slices.SortStableFunc(gappy, func(a, b collector) int { return b.gaps - a.gaps })
	items := make([]string, len(gappy))
	for i, c := range gappy {
		items[i] = fmt.Sprintf("%d in %s (first on line %d)", c.gaps, quote(r.names[c.position]), c.firstGapLine)
	}
	return list(items)
}
