package table

import (
	"bytes"
	"fmt"
	"io"
)

// spaces is the separator that stands for any run of spaces and tabs.
const spaces = ' '

var errTooWide = fmt.Errorf("more than the limit of %d columns", maxColumns)

// record is one row of a file, with its cells trimmed and unquoted.
type record struct {
	cells [][]byte
	line  int // where it starts
}

// usedWidth counts the cells up to the last that is not empty.
func usedWidth(cells [][]byte) int {
	n := len(cells)
	for n > 0 && len(cells[n-1]) == 0 {
		n--
	}
	return n
}

// recordReader splits lines into cells. It stands in for encoding/csv, which
// allocates for every row, has no limit on a row's size, and knows neither runs
// of spaces nor CR line ends.
type recordReader struct {
	lines     *lineReader
	separator byte
	// keptWidth, if above 1, is the number of empty cells that make a row and not a blank line.
	keptWidth int
	record           // the current row, valid until the next call of next
	unquoted  []byte // holds the cells of a row with quotes
}

// next moves to the next row that is not blank, or returns io.EOF.
func (r *recordReader) next() error {
	for range maxBlankRun {
		line, err := r.lines.next()
		if err != nil {
			return err
		}
		r.cells, r.line = r.cells[:0], r.lines.number
		// A lone "" is how CSV writers tell a missing value from a blank line.
		loneEmptyCell := string(line) == `""`
		if err := r.split(line); err != nil {
			return err
		}
		if loneEmptyCell || usedWidth(r.cells) > 0 || r.keptWidth > 1 && len(r.cells) == r.keptWidth {
			return nil
		}
	}
	return fmt.Errorf("line %d: reached the limit of %d blank lines in a row", r.line, maxBlankRun)
}

func (r *recordReader) split(rest []byte) error {
	hasQuotes := bytes.IndexByte(rest, '"') >= 0
	r.unquoted = r.unquoted[:0]
	for len(r.cells) < maxColumns {
		var cell []byte
		if hasQuotes || r.separator == spaces {
			rest = r.skipPadding(rest)
		}
		if hasQuotes {
			var err error
			if cell, rest, err = r.copyCell(rest); err != nil {
				return err
			}
		} else {
			end := r.cellEnd(rest)
			cell, rest = rest[:end], rest[end:]
		}
		r.cells = append(r.cells, trim(cell))
		if len(rest) == 0 || r.separator == spaces && len(r.skipPadding(rest)) == 0 {
			return nil
		}
		rest = rest[1:]
	}
	return fmt.Errorf("line %d has %w", r.line, errTooWide)
}

// copyCell copies out the first cell of text, because a quoted cell may run on
// to another line, and reading that line overwrites this one.
func (r *recordReader) copyCell(text []byte) (cell, rest []byte, err error) {
	start := len(r.unquoted)
	if len(text) > 0 && text[0] == '"' {
		opened := r.lines.number
		after, err := r.copyQuoted(text[1:])
		if err != nil {
			return nil, nil, err
		}
		end := r.cellEnd(after)
		if len(trim(after[:end])) == 0 {
			return r.unquoted[start:], after[end:], nil
		}
		if r.lines.number > opened {
			return nil, nil, r.unclosedQuote(opened)
		}
		// Text follows the closing quote, so the quotes are part of the cell.
		end += len(text) - len(after)
		r.unquoted = append(r.unquoted[:start], text[:end]...)
		return r.unquoted[start:], text[end:], nil
	}
	end := r.cellEnd(text)
	r.unquoted = append(r.unquoted, text[:end]...)
	return r.unquoted[start:], text[end:], nil
}

// copyQuoted copies up to the closing quote and returns what follows it.
func (r *recordReader) copyQuoted(text []byte) ([]byte, error) {
	opened := r.lines.number
	for len(r.unquoted) <= maxRowBytes {
		inside, after, closed := bytes.Cut(text, []byte{'"'})
		r.unquoted = append(r.unquoted, inside...)
		switch {
		case !closed:
			r.unquoted = append(r.unquoted, '\n')
			var err error
			if text, err = r.lines.next(); err == io.EOF {
				return nil, r.unclosedQuote(opened)
			} else if err != nil {
				return nil, err
			}
		case len(after) > 0 && after[0] == '"':
			r.unquoted = append(r.unquoted, '"')
			text = after[1:]
		default:
			return after, nil
		}
	}
	return nil, r.unclosedQuote(opened)
}

func (r *recordReader) unclosedQuote(line int) error {
	return fmt.Errorf("line %d, column %d: a quote opens here and is not closed", line, len(r.cells)+1)
}

func (r *recordReader) cellEnd(text []byte) int {
	if r.separator == spaces {
		for i, c := range text {
			if c == ' ' || c == '\t' {
				return i
			}
		}
	} else if i := bytes.IndexByte(text, r.separator); i >= 0 {
		return i
	}
	return len(text)
}

func (r *recordReader) skipPadding(text []byte) []byte {
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\t' && r.separator != '\t') {
		text = text[1:]
	}
	return text
}

// trim is bytes.TrimSpace without the call for cells that plainly need none.
func trim(cell []byte) []byte {
	if n := len(cell); n > 0 && int8(cell[0]) > ' ' && int8(cell[n-1]) > ' ' {
		return cell
	}
	return bytes.TrimSpace(cell)
}
