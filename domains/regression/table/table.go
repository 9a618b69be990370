// Package table reads tables of numbers from text files as people save them,
// and writes predictions beside their rows.
//
// [Load] reads training data, [LoadLike] reads test data with the same columns
// and [Predict] streams new rows through a model. Each works out the
// compression, encoding, separator, header and decimal mark by itself.
//
// Every value handed over is finite and is the float64 nearest to what the
// file says. Whatever is left out is reported in a notice, and a cell that
// could be read in two ways is an error naming its line and column. Errors and
// notices are written for the end user; callers add the name of the file.
package table

import "errors"

// Limits on input. They bound the memory that a wrong or hostile file can take.
const (
	maxRowBytes  = 2 << 20
	maxColumns   = 50_000
	maxCells     = 250_000_000 // 2 GB of float64; Predict streams, so it has no such limit
	maxBlankRun  = 2_000_000   // above the 1,048,576 rows to which a spreadsheet may pad a file
	maxExpansion = 200         // measurements compress 2 to 20 times, bombs 1,000 times or more
	// Below this many unpacked bytes, any expansion is harmless.
	expansionGrace = 32 << 20
	maxZstdWindow  = 128 << 20
)

// DecimalMark is the character between the whole and fractional parts of a number.
type DecimalMark byte

// The decimal marks. The zero value takes the mark from the file's numbers.
const (
	DetectMark   DecimalMark = 0
	DecimalPoint DecimalMark = '.'
	DecimalComma DecimalMark = ','
)

// Errors that an option can cure. They arrive wrapped with the line and column,
// and a command can test for them with [errors.Is] to name its own flag.
var (
	// ErrDecimalMark is cured by setting [Options.Decimal].
	ErrDecimalMark = errors.New("say which decimal mark the file uses, or save it without thousands marks")
	// ErrStrayText is cured by adding the column to [Options.Ignore].
	ErrStrayText = errors.New("correct the cell, or empty it to mark it as missing")
)

// Options settle what a file cannot. The zero value suits most files.
type Options struct {
	Decimal DecimalMark
	// Ignore lists columns, by name or number, that [Load] must not use as inputs.
	Ignore []string
}

// Column identifies a column of the training file.
type Column struct {
	Name   string `json:"name"`
	Number int    `json:"number"` // counted from 1, over all of the file's columns
}

// Schema says which columns a model needs. Save it with the model. Inputs may
// be cut down to those that a formula uses, so that gaps in others do no harm.
//
// Numbers and Width serve only to read files without a header.
type Schema struct {
	Inputs []Column `json:"inputs"`
	Target Column   `json:"target"`
	Width  int      `json:"width"` // columns in the training file, used or not
}

// Names returns those of the inputs.
func (s Schema) Names() []string {
	names := make([]string, len(s.Inputs))
	for i, column := range s.Inputs {
		names[i] = column.Name
	}
	return names
}

// Report says what became of a file's rows. Blank rows are not counted.
type Report struct {
	RowsUsed    int
	RowsSkipped int
	Notices     []string // one line each, for showing to the user
}

// Table holds the complete rows of a file, column by column.
type Table struct {
	Schema Schema
	Inputs [][]float64 // Inputs[i] is the column Schema.Inputs[i], RowsUsed long
	Target []float64
	Report
}
