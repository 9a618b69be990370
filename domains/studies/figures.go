package studies

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pounce-gp/pounce/engine/study"
)

// A Figure is rows whose curves are drawn together.
type Figure struct {
	Title string // empty if it has all of a table's rows
	Rows  []study.Row
}

// Figures groups a table's rows as its paper does. Luke and Spector have a figure for each kind of sensing.
func Figures(t *study.Table) []Figure {
	titles := map[string]string{"none": "No sensing", "deictic": "Deictic sensing", "named": "Name-based sensing"}
	var figures []Figure
	for _, row := range t.Rows {
		title := ""
		if variant, ok := strings.CutPrefix(row.Experiment, "serengeti-"); ok {
			_, sensing, _ := strings.Cut(variant, "-")
			title = cmp.Or(titles[sensing], "Controls")
		}
		at := slices.IndexFunc(figures, func(f Figure) bool { return f.Title == title })
		if at < 0 {
			at, figures = len(figures), append(figures, Figure{Title: title})
		}
		figures[at].Rows = append(figures[at].Rows, row)
	}
	return figures
}
