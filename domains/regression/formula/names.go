package formula

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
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

// maxCompared bounds the quadratic cost of comparing names.
const maxCompared = 200

// suggestion names the nearest of known, as the end of an error message.
func suggestion(unknown string, known []string) string {
	if len(known) == 0 || utf8.RuneCountInString(unknown) > maxCompared {
		return ""
	}
	distance := func(name string) int {
		return levenshtein.ComputeDistance(strings.ToLower(unknown), strings.ToLower(name))
	}
	nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
	return fmt.Sprintf("; the nearest is %q", nearest)
}
