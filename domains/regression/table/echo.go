package table

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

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
