package table

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// maxFormattedBytes holds the largest float64 written out with thousands marks.
const maxFormattedBytes = 1024

type cellKind uint8

const (
	number    cellKind = iota
	missing            // empty, or a marker such as NA
	word               // text, a date, or a number in a form that is not understood
	infinite           // inf, or too large for a float64
	ambiguous          // such as 1,234 where nothing shows the decimal mark
)

func (k cellKind) isNumeric() bool { return k != missing && k != word }

var (
	missingMarkers = []string{"", "?", "NA", "N/A", "#N/A", "<NA>", "NaN", "-NaN", "null", "None", `\N`}
	infinities     = []string{"inf", "infinity", "∞"}
	// A plain space is absent: it would make a number of "555 123".
	typography = strings.NewReplacer("−", "-", "\u00a0", "'", "\u202f", "'", "\u2009", "'", "’", "'")
	// Thousands come in threes and never start with 0, which is what tells most
	// decimal marks from thousands marks.
	groupedDigits = map[DecimalMark]*regexp.Regexp{
		DecimalPoint: regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([,']\d{3})+(\.\d*)?$`),
		DecimalComma: regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([.']\d{3})+(,\d*)?$`),
	}
)

func isAnyOf(cell []byte, words []string) bool {
	for _, w := range words {
		if len(cell) == len(w) && strings.EqualFold(string(cell), w) {
			return true
		}
	}
	return false
}

// numberReader reads the cells of one file, which has one decimal mark.
type numberReader struct {
	mark DecimalMark // DetectMark until a cell shows it
	// Semicolons come from locales in which 1.234 may be over a thousand.
	doubtPoints bool
}

func (n *numberReader) read(cell []byte) (float64, cellKind) {
	if n.mark != DetectMark {
		return parseCell(cell, n.mark)
	}
	value, kind := parseCell(cell, DecimalPoint)
	if !bytes.ContainsAny(cell, ".,") {
		return value, kind
	}
	commaValue, commaKind := parseCell(cell, DecimalComma)
	switch {
	case kind == word && commaKind == word:
		return 0, word
	case kind == word:
		n.mark = DecimalComma
		return commaValue, commaKind
	case commaKind != word && (n.doubtPoints || bytes.ContainsRune(cell, ',')):
		return 0, ambiguous
	}
	n.mark = DecimalPoint
	return value, kind
}

// kindOf classifies a cell before the decimal mark is known.
func kindOf(cell []byte) cellKind {
	_, kind := parseCell(cell, DecimalPoint)
	if kind == word {
		_, kind = parseCell(cell, DecimalComma)
	}
	return kind
}

func parseCell(cell []byte, mark DecimalMark) (float64, cellKind) {
	value, ok := parsePlain(cell, mark)
	if !ok {
		if isAnyOf(cell, missingMarkers) {
			return 0, missing
		}
		if isAnyOf(bytes.TrimLeft(cell, "+-"), infinities) {
			return 0, infinite
		}
		if value, ok = parseFormatted(cell, mark); !ok {
			return 0, word
		}
	}
	if math.IsInf(value, 0) {
		return 0, infinite
	}
	return value, number
}

// parseFormatted reads thousands marks, full-width digits and the typographic minus.
func parseFormatted(cell []byte, mark DecimalMark) (float64, bool) {
	// Most text, dates and rows split at the wrong separator are turned away here, before anything is allocated.
	if len(cell) > maxFormattedBytes || bytes.Count(cell, []byte{byte(mark)}) > 1 {
		return 0, false
	}
	for i, c := range cell {
		if c >= 'A' && c <= 'z' && c != 'e' && c != 'E' || c == '/' || c == ':' || c == '-' && i > 0 {
			return 0, false
		}
	}
	text := typography.Replace(width.Narrow.String(cellText(cell)))
	if groupedDigits[mark].MatchString(text) {
		text = strings.Map(func(c rune) rune {
			if c != rune(mark) && strings.ContainsRune(".,'", c) {
				return -1
			}
			return c
		}, text)
	}
	return parsePlain([]byte(text), mark)
}

// exactPowers are the powers of ten that a float64 holds exactly.
var exactPowers = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// parsePlain reads a sign, digits, a decimal mark and an exponent. Overflow
// gives an infinity. Go's own forms, such as 0x1p3 and 1_000, are refused.
func parsePlain(cell []byte, mark DecimalMark) (float64, bool) {
	start := skipSign(cell, 0)
	mantissa, end := appendDigits(0, cell, start)
	digits, decimals := end-start, 0
	if end < len(cell) && cell[end] == byte(mark) {
		start = end + 1
		mantissa, end = appendDigits(mantissa, cell, start)
		decimals = end - start
		digits += decimals
	}
	switch {
	case digits == 0:
		return 0, false
	case end < len(cell):
		start = skipSign(cell, end+1)
		if _, last := appendDigits(0, cell, start); cell[end] != 'e' && cell[end] != 'E' || last == start || last < len(cell) {
			return 0, false
		}
	case digits < len(exactPowers) && mantissa <= 1<<53:
		// Both operands are exact, so the one division rounds correctly.
		value := float64(int64(mantissa)) / exactPowers[decimals]
		if cell[0] == '-' {
			value = -value
		}
		return value, true
	}
	if mark == DecimalComma {
		var buffer [32]byte
		cell = append(buffer[:0], cell...)
		if i := bytes.IndexByte(cell, ','); i >= 0 {
			cell[i] = '.'
		}
	}
	value, err := strconv.ParseFloat(string(cell), 64)
	return value, err == nil || math.IsInf(value, 0)
}

func skipSign(cell []byte, i int) int {
	if i < len(cell) && (cell[i] == '-' || cell[i] == '+') {
		return i + 1
	}
	return i
}

// appendDigits extends total by the digits at cell[i:] and returns their end.
func appendDigits(total uint64, cell []byte, i int) (uint64, int) {
	for ; i < len(cell) && cell[i]-'0' <= 9; i++ {
		total = total*10 + uint64(cell[i]-'0')
	}
	return total, i
}
