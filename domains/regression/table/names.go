package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// cleanName makes names that look the same compare equal.
func cleanName(name string) string {
	return norm.NFC.String(strings.Join(strings.Fields(name), " "))
}

var wordBreaks = strings.NewReplacer(" ", "", "_", "")

// foldName makes "Model Year", "model_year" and "modelYear" the same.
func foldName(name string) string { return cases.Fold().String(wordBreaks.Replace(name)) }

// nameIndex finds columns by name. Positions count from 0.
type nameIndex struct {
	names         []string
	headerLine    int
	exact, folded map[string][]int
}

func newNameIndex(r *reader) *nameIndex {
	x := &nameIndex{names: r.names, headerLine: r.headerLine, exact: map[string][]int{}, folded: map[string][]int{}}
	for i, name := range r.names {
		folded := foldName(name)
		x.exact[name] = append(x.exact[name], i)
		x.folded[folded] = append(x.folded[folded], i)
	}
	return x
}

// matches prefers the exact spelling.
func (x *nameIndex) matches(name string) []int {
	name = cleanName(name)
	if found := x.exact[name]; len(found) > 0 {
		return found
	}
	return x.folded[foldName(name)]
}

func (x *nameIndex) byName(name string) (int, error) {
	found := x.matches(name)
	if len(found) == 0 {
		return 0, x.unknown(name)
	}
	if len(found) == 1 {
		return found[0], nil
	}
	a, b := found[0], found[1]
	if x.names[a] == x.names[b] {
		return 0, x.repeated(a, b)
	}
	return 0, fmt.Errorf("%s could be column %d (%s) or column %d (%s); write the name exactly",
		quote(name), a+1, quote(x.names[a]), b+1, quote(x.names[b]))
}

// byNameOrNumber prefers the name, since a column may be called "2".
func (x *nameIndex) byNameOrNumber(choice string) (int, error) {
	n, err := strconv.Atoi(strings.TrimSpace(choice))
	if err != nil || len(x.matches(choice)) > 0 {
		return x.byName(choice)
	}
	if n < 1 || n > len(x.names) {
		return 0, fmt.Errorf("there is no column %d; the columns are numbered 1 to %d", n, len(x.names))
	}
	return n - 1, nil
}

func (x *nameIndex) repeated(a, b int) error {
	return fmt.Errorf("line %d: the name %s is repeated, in columns %d and %d; rename one", x.headerLine, quote(x.names[a]), a+1, b+1)
}

func (x *nameIndex) unknown(name string) error {
	if x.headerLine == 0 {
		return fmt.Errorf("no column is named %s: the file has no header, so give a number from 1 to %d", quote(name), len(x.names))
	}
	// Comparing the shortened forms bounds the cost, which is quadratic.
	wanted := foldName(quote(name))
	quoted := make([]string, len(x.names))
	nearest, least := 0, 0
	for i, candidate := range x.names {
		quoted[i] = quote(candidate)
		if distance := levenshtein.ComputeDistance(wanted, foldName(quoted[i])); i == 0 || distance < least {
			nearest, least = i, distance
		}
	}
	return fmt.Errorf("no column is named %s; the nearest is %s (line %d has %s)", quote(name), quoted[nearest], x.headerLine, list(quoted))
}

// locate finds the position of each of the schema's inputs, then of its target if wanted.
func (r *reader) locate(schema Schema, withTarget bool) ([]int, error) {
	wanted := schema.Inputs
	if withTarget {
		wanted = append(slices.Clip(wanted), schema.Target)
	}
	if r.headerLine == 0 {
		return locateByPosition(schema, wanted, len(r.names), withTarget)
	}
	index := newNameIndex(r)
	positions := make([]int, len(wanted))
	takenBy := map[int]string{}
	for i, column := range wanted {
		position, err := index.byName(column.Name)
		if err != nil {
			return nil, err
		}
		if other, taken := takenBy[position]; taken {
			return nil, fmt.Errorf("line %d: both %s and %s are needed, but the file has only %s",
				r.headerLine, quote(other), quote(column.Name), quote(r.names[position]))
		}
		positions[i], takenBy[position] = position, column.Name
	}
	return positions, nil
}

func locateByPosition(schema Schema, wanted []Column, width int, withTarget bool) ([]int, error) {
	lacksTarget := !withTarget && width == schema.Width-1
	if width != schema.Width && !lacksTarget {
		return nil, fmt.Errorf("the file has no header and %s, where the model expects %d; add a header to match columns by name",
			plural(width, "column"), schema.Width)
	}
	positions := make([]int, len(wanted))
	for i, column := range wanted {
		if positions[i] = column.Number - 1; lacksTarget && column.Number > schema.Target.Number {
			positions[i]--
		}
		if positions[i] < 0 || positions[i] >= width {
			return nil, fmt.Errorf("the model places %s in column %d, which the file lacks", quote(column.Name), column.Number)
		}
	}
	return positions, nil
}
