package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

// separators is in order of preference: the earlier are rarer inside a cell.
var separators = []byte{'\t', ';', '|', ',', spaces}

// sampleRow is a row of the sample with its cells classified.
type sampleRow struct {
	record
	kinds          []cellKind
	numbers, words int
}

func (r sampleRow) filled() int {
	n := 0
	for _, cell := range r.cells {
		if len(cell) > 0 {
			n++
		}
	}
	return n
}

// layout is one reading of the sample, under one separator.
type layout struct {
	separator byte
	rows      []sampleRow
	width     int
	rowWidth  int // of most rows, which a header may exceed
	header    int // index in rows, or -1
	firstData int // index in rows
	digits    int // in the numbers of rows that have the usual width
	problem   error
}

// detectLayout tries each separator and keeps the one that explains the sample best.
func detectLayout(sample [][]byte) (*layout, error) {
	var best *layout
	var tooWide error
	for _, separator := range separators {
		rows, err := splitSample(sample, separator)
		// Other errors may come from where the sample was cut. Real ones recur
		// when the file is read.
		if errors.Is(err, errTooWide) {
			tooWide = err
		}
		if l := newLayout(rows, separator); best == nil || l.beats(best) {
			best = l
		}
	}
	if best.digits == 0 && tooWide != nil {
		return nil, tooWide
	}
	return best, best.problem
}

func (l *layout) score() int {
	score := 3 * l.digits
	if l.separator == spaces {
		score = 2 * l.digits // spaces also pick numbers out of prose
	}
	if l.header >= 0 && !l.headerIsUnsplit() {
		score *= 2
	}
	return score
}

// headerIsUnsplit tells "a,b" over "1,2" from a lone column with decimal commas.
func (l *layout) headerIsUnsplit() bool {
	name := l.rows[l.header].cells[0]
	return l.width == 1 && bytes.Count(name, []byte(",")) > bytes.Count(name, []byte(", "))
}

func (l *layout) beats(other *layout) bool {
	if l.score() != other.score() {
		return l.score() > other.score()
	}
	return other.rowWidth <= 1 && l.rowWidth > other.rowWidth
}

func splitSample(sample [][]byte, separator byte) ([]sampleRow, error) {
	records := recordReader{lines: &lineReader{ahead: sample}, separator: separator}
	var rows []sampleRow
	for {
		if err := records.next(); err != nil {
			return rows, err
		}
		n := len(records.cells)
		row := sampleRow{cells: make([][]byte, 0, n), line: records.line, kinds: make([]cellKind, 0, n)}
		for _, cell := range records.cells {
			kind := kindOf(cell)
			row.cells = append(row.cells, bytes.Clone(cell))
			row.kinds = append(row.kinds, kind)
			if kind == word {
				row.words++
			} else if kind != missing {
				row.numbers++
			}
		}
		rows = append(rows, row)
	}
}

func newLayout(rows []sampleRow, separator byte) *layout {
	l := &layout{separator: separator, rows: rows, header: -1, width: usualWidth(rows)}
	if l.width == 0 {
		// With no numbers to go by, the first of the widest rows is the header.
		for i, row := range rows {
			if used := usedWidth(row.cells); used > l.width {
				l.header, l.firstData, l.width = i, i+1, used
			}
		}
		l.rowWidth = l.width
		return l
	}
	l.rowWidth = l.width
	numeric := l.surveyColumns()
	l.findHeader(numeric)
	if l.header >= 0 {
		l.firstData = l.header + 1
		l.width = max(len(numeric), usedWidth(rows[l.header].cells))
	} else {
		l.skipTitle()
	}
	return l
}

// usualWidth is the commonest number of cells in rows that hold a number.
func usualWidth(rows []sampleRow) int {
	votes := map[int]int{}
	usual := 0
	for _, row := range rows {
		if row.numbers == 0 {
			continue
		}
		n := len(row.cells)
		if votes[n]++; votes[n] > votes[usual] || votes[n] == votes[usual] && n > usual {
			usual = n
		}
	}
	return usual
}

// surveyColumns counts l.digits and says which columns mostly hold numbers.
// Empty columns at the end, as trailing separators leave, are not listed.
func (l *layout) surveyColumns() (numeric []bool) {
	numbers, words := make([]int, l.width), make([]int, l.width)
	used := 0
	for _, row := range l.rows {
		if row.numbers == 0 || len(row.cells) != l.width {
			continue
		}
		used = max(used, usedWidth(row.cells))
		for i, kind := range row.kinds {
			if kind == word {
				words[i]++
			} else if kind != missing {
				numbers[i]++
				l.digits += countDigits(row.cells[i])
			}
		}
	}
	numeric = make([]bool, used)
	for i := range numeric {
		numeric[i] = numbers[i] > 0 && numbers[i] >= words[i]
	}
	return numeric
}

func countDigits(cell []byte) int {
	n := 0
	for _, c := range cell {
		if c-'0' <= 9 {
			n++
		}
	}
	return n
}

// findHeader looks above the first row of plain data for a row with words where
// the numbers go. Of several it takes the first unless a later one is clearly
// better, so that a row of units or a mistyped row is an error, not the header.
func (l *layout) findHeader(numeric []bool) {
	for i, row := range l.rows {
		if len(row.cells) < len(numeric) {
			continue
		}
		var count [ambiguous + 1]int
		places := 0
		for column, isNumeric := range numeric {
			if isNumeric {
				count[row.kinds[column]]++
				places++
			}
		}
		if count[word] == 0 && 2*count[missing] < places {
			return
		}
		isTitle := len(numeric) > 1 && usedWidth(row.cells) == 1
		if count[word] == 0 || isTitle {
			continue
		}
		if l.header < 0 || row.numbers == 0 && l.replacesHeader(i) {
			l.header = i
		}
	}
}

// replacesHeader reports whether row i shows the header found so far to be part of a title.
func (l *layout) replacesHeader(i int) bool {
	row, earlier := l.rows[i], l.rows[l.header]
	if bytes.HasPrefix(earlier.cells[0], []byte("# ")) || usedWidth(earlier.cells) > l.width && len(row.cells) == l.width {
		return true
	}
	afterBlank := row.line > l.rows[i-1].line+1 && !l.rows[i-1].spansLines()
	return row.filled() > earlier.filled() || afterBlank && row.filled() == earlier.filled()
}

func (r sampleRow) spansLines() bool {
	return slices.ContainsFunc(r.cells, func(cell []byte) bool { return bytes.ContainsRune(cell, '\n') })
}

// skipTitle finds the first row of a table that has no header.
func (l *layout) skipTitle() {
	l.firstData = slices.IndexFunc(l.rows, func(row sampleRow) bool {
		return row.words == 0 || len(row.cells) >= l.width && (row.numbers > 0 || usedWidth(row.cells) > 1)
	})
	if l.firstData == 0 {
		return
	}
	above, first := l.rows[l.firstData-1], l.rows[l.firstData]
	if above.filled() > 1 && above.line+1 == first.line && !bytes.HasPrefix(above.cells[0], []byte("#")) {
		l.problem = fmt.Errorf("line %d has %s but the rows below have %s; name every column, or put a blank line under a title",
			above.line, plural(len(above.cells), "name"), plural(l.width, "cell"))
	}
}

// decimalMark is the mark that most of the sample's numbers require, if any do.
func (l *layout) decimalMark() DecimalMark {
	points, commas := 0, 0
	for _, row := range l.rows[l.firstData:] {
		for i, cell := range row.cells {
			if row.kinds[i] == word {
				continue
			}
			if _, kind := parseCell(cell, DecimalComma); kind == word {
				points++
			} else if _, kind := parseCell(cell, DecimalPoint); kind == word {
				commas++
			}
		}
	}
	switch {
	case commas > points:
		return DecimalComma
	case points > 0:
		return DecimalPoint
	}
	return DetectMark
}
