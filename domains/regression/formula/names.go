package formula

import (
	"math"
	"slices"
	"strconv"
	"unicode"
)

// numberWords are always numbers when bare, so that any constant can be printed.
var numberWords = map[string]float64{"inf": math.Inf(1), "nan": math.NaN()}

// wordLength returns the length of the plain word that text starts with, if any.
func wordLength(text string) int {
	for i, r := range text {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return i
		}
	}
	return len(text)
}

func quoteName(name string) string {
	_, isNumber := numberWords[name]
	isFunc := slices.ContainsFunc(descriptions[:builtIn], func(d description) bool { return d.name == name })
	if name == "" || wordLength(name) < len(name) || isNumber || isFunc {
		return strconv.Quote(name)
	}
	return name
}
