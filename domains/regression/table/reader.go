package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
)

// reader yields the data rows of a file, each with one cell for every column.
type reader struct {
	recordReader
	numbers      numberReader
	names        []string // never empty strings, but perhaps repeated
	headerLine   int      // 0 if there is no header
	unnamedFirst bool     // the header's first cell is empty
	expectedRows int      // a generous estimate, or 0
	notices      []string
	*source
}

// openReader reads up to the first data row. The caller must call release.
func openReader(file io.Reader, options Options) (*reader, error) {
	if mark := options.Decimal; mark != DetectMark && mark != DecimalPoint && mark != DecimalComma {
		return nil, fmt.Errorf("the decimal mark must be a point or a comma, not %q", rune(mark))
	}
	src, err := openSource(file)
	if err != nil {
		return nil, err
	}
	r := &reader{source: src}
	r.lines, r.numbers.mark = newLineReader(src), options.Decimal
	if err := r.start(); err != nil {
		r.release()
		return nil, err
	}
	return r, nil
}

func (r *reader) start() error {
	sample, err := r.lines.sample()
	if err != nil {
		return err
	}
	if looksBinary(sample) {
		return errors.New("the file is not text, or is UTF-16 without a byte-order mark; save it as CSV in UTF-8")
	}
	l, err := detectLayout(sample)
	if err != nil {
		return err
	}
	r.separator = l.separator
	if l.width == 0 {
		return r.explainEmptySample()
	}
	if r.numbers.mark == DetectMark {
		r.numbers = numberReader{mark: l.decimalMark(), doubtPoints: l.separator == ';'}
	}
	if r.numbers.mark == DecimalComma {
		r.note("numbers are read with a decimal comma, so a point marks thousands")
	}
	if r.onDisk != nil {
		r.expectedRows = estimateRows(r.onDisk.Size(), sample)
	}
	r.nameColumns(l)
	for range l.firstData {
		if err := r.next(); err != nil {
			return err
		}
	}
	return nil
}

func looksBinary(sample [][]byte) bool {
	return len(sample) > 0 && (bytes.IndexByte(sample[0], 0) >= 0 || bytes.HasPrefix(sample[0], []byte("PK\x03\x04")))
}

func (r *reader) explainEmptySample() error {
	switch err := r.next(); {
	case err == io.EOF || err == nil && usedWidth(r.cells) == 0:
		return errors.New("the file is empty")
	case err != nil:
		return err
	}
	return fmt.Errorf("line %d: the table must start within the first %d KiB of the file", r.line, sampleBytes>>10)
}

// estimateRows errs high by an eighth: memory that is never written costs
// nothing, while running out costs a copy.
func estimateRows(fileSize int64, sample [][]byte) int {
	size := int64(0)
	for _, line := range sample {
		size += int64(len(line)) + 1
	}
	rows := fileSize * int64(len(sample)) / size
	return int(min(rows+rows/8, maxCells))
}

func (r *reader) nameColumns(l *layout) {
	r.names = make([]string, l.width)
	first := l.firstData
	if l.header >= 0 {
		first = l.header
	}
	top := l.rows[first]
	if first > 0 {
		r.note(fmt.Sprintf("skipped %s above the table, which starts on line %d", plural(first, "row"), top.line))
	}
	if l.header < 0 {
		for i := range r.names {
			r.names[i] = "x" + strconv.Itoa(i+1)
		}
		r.note(fmt.Sprintf("found no header, so line %d is read as data and columns go by position (x1 to x%d)", top.line, l.width))
		return
	}
	cells := top.cells
	if l.separator == spaces && string(cells[0]) == "#" && slices.ContainsFunc(l.rows[l.firstData:], func(row sampleRow) bool {
		return len(row.cells) == len(cells)-1
	}) {
		// NumPy and gnuplot write the header as a comment.
		cells, r.names = cells[1:], r.names[1:]
	}
	r.headerLine, r.unnamedFirst = top.line, len(cells[0]) == 0
	for i := range r.names {
		if i < len(cells) {
			r.names[i] = cleanName(cellText(cells[i]))
		}
		if r.names[i] == "" {
			r.names[i] = "column" + strconv.Itoa(i+1)
		}
	}
	if top.numbers > 0 {
		r.note(fmt.Sprintf("line %d is read as the header, although it holds %s", top.line, plural(top.numbers, "number")))
	}
}

// nextRow moves to the next data row, or returns io.EOF.
func (r *reader) nextRow() error {
	if err := r.next(); err != nil {
		return err
	}
	width := len(r.names)
	if len(r.cells) < width || usedWidth(r.cells) > width {
		hint := "every row needs a cell for each column"
		if len(r.cells) > width {
			hint = "a cell that holds the separator needs quotes"
		}
		return fmt.Errorf("line %d has %s but the table has %s; %s (the line starts with %s)",
			r.line, plural(len(r.cells), "cell"), plural(width, "column"), hint, quote(cellText(r.cells[0])))
	}
	r.cells = r.cells[:width]
	return nil
}

// badCell explains why a cell of the current row cannot serve as a number.
func (r *reader) badCell(column int, kind cellKind) error {
	cell := r.cells[column]
	where := fmt.Sprintf("line %d, column %d (%s): %s", r.line, column+1, quote(r.names[column]), quote(cellText(cell)))
	switch {
	case kind == infinite:
		return fmt.Errorf("%s is infinite or beyond 1.8e308; correct the cell, or empty it to mark it as missing", where)
	case kind == ambiguous:
		return fmt.Errorf("%s could hold a decimal mark or a thousands mark; %w", where, ErrDecimalMark)
	case kindOf(cell).isNumeric():
		return fmt.Errorf("%s does not fit the file's decimal mark %q; %w", where, rune(r.numbers.mark), ErrStrayText)
	case r.line == r.headerLine+1 && !slices.ContainsFunc(r.cells, func(c []byte) bool { return kindOf(c).isNumeric() }):
		return fmt.Errorf("%s is not a number; if this line holds units or more names, keep only one header line", where)
	}
	return fmt.Errorf("%s is not a number; %w", where, ErrStrayText)
}

func (r *reader) note(notice string) { r.notices = append(r.notices, notice) }
