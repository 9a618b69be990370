// Package unliftable is ordinary Go that only the VM can run. Some of its names
// are those of packages that generated code imports.
package unliftable

import (
	"fmt"
	text "strings"
)

type lane struct{ words []string }

type vm map[string]int

type World struct {
	lane
	Seen vm
}

func slices(s string) []string { return text.Fields(s) }

var bytecode = "!"

//pounce:step
func (w *World) Step(say func(int, *World) string) (done bool) {
	w.words = append(w.words, slices(say(0, w))...)
	w.Seen[bytecode]++
	return w.Seen[bytecode] == 3
}

//pounce:terminals
const (
	Cat   = "cat"
	Empty = ""
)

//pounce:primitive
func Heard(w *World) []string { return w.words[max(0, len(w.words)-2):] }

//pounce:primitive
func Join(words []string, with string) string { return text.Join(words, with) }

//pounce:primitive
func Count(w *World, word string) string { w.Seen[word]++; return fmt.Sprint(w.Seen[word], " ") }

//pounce:primitive
func Shout(quiet func() string) string {
	strings := quiet()
	return text.ToUpper(strings) + quiet()
}

//pounce:primitive
func Second(words []string) string { return words[1] }

//pounce:primitive
func Try(attempt, fallback func() string) (result string) {
	defer func() {
		if recover() != nil {
			result = fallback()
		}
	}()
	return attempt()
}
