package table

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	maxQuotedRunes = 40
	maxListedItems = 12
)

// quote makes text from a file short and safe to print on a terminal.
func quote(text string) string {
	if runes := []rune(text); len(runes) > maxQuotedRunes {
		text = string(runes[:maxQuotedRunes]) + "…"
	}
	return strconv.Quote(text)
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// list keeps a message short when there are thousands of columns.
func list(items []string) string {
	if extra := len(items) - maxListedItems; extra > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:maxListedItems], ", "), extra)
	}
	return strings.Join(items, ", ")
}
