package bench

import (
	"slices"
	"strings"

	"github.com/pounce-gp/pounce/engine"
)

// A Row is one piece of work, which Pounce and its peers each do.
type Row struct {
	Name string
	// Default rows are measured when none is named.
	Default bool
	// Generations is 0 for as many as the experiment has.
	Generations int
	// Prepare returns the arguments that make pounce do the work, and the peers that do it too.
	Prepare func(*Workshop) (args []string, peers []Contender, err error)
	// Table is set if every program sees every case.
	Table *Table
}

// special has the rows that are more than a plain run of an experiment. Each
// kind's file adds its own.
var special []Row

// Rows returns a row for each experiment, and those that need none.
func Rows(experiments []*engine.Experiment) []Row {
	rows := slices.Clone(special)
	for _, e := range experiments {
		if !slices.ContainsFunc(special, func(r Row) bool { return strings.EqualFold(r.Name, e.Name) }) {
			rows = append(rows, Row{Name: e.Name, Prepare: func(*Workshop) ([]string, []Contender, error) {
				return []string{"run", e.Name}, nil, nil
			}})
		}
	}
	return rows
}
