// Package study repeats experiments over many seeds, sets the outcome beside
// published figures, and tests the conclusions that were drawn from them.
//
// A report depends on the study, the settings and the number of runs alone: not
// on the number of cores, nor on how often the work was interrupted.
package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pounce-gp/pounce/bytecode/spelling"
	"github.com/pounce-gp/pounce/engine"
)

// A Study is the tables of a paper, and what it concludes from them.
type Study struct {
	Name, About string
	// Experiments returns fresh copies of those that the rows name.
	Experiments func() []*engine.Experiment
	// Runs is how many the paper has of each row.
	Runs int
	// QuickRuns and Quick, which is settings as KEY=VALUE, scale the study down to seconds.
	QuickRuns int
	Quick     []string

	Tables      []Table
	Conclusions []Conclusion
}

// A Table is rows with the same columns.
type Table struct {
	Name, Title string
	// Optional tables are run only when they are asked for.
	Optional bool
	// BestRun shows the run with the best training fitness, in place of the mean of all.
	BestRun bool
	Columns []Column
	Rows    []Row
}

// A Column is a figure that each run has.
type Column struct {
	Name     string
	Decimals int
	Minimise bool
	Of       func(*Run) float64
}

// A Row is an experiment with some settings. Its name is unique in the study.
type Row struct {
	Name, Experiment string
	Set              []string // as KEY=VALUE
	// Published has a figure for each column, or is nil.
	Published []float64
}

// A Conclusion holds if, in each of its pairs of rows, the first does better than the second.
type Conclusion struct {
	Text  string
	By    Column
	Pairs [][2]string
}

// Choose returns the tables with some names or, given none, those that are not optional.
func (s *Study) Choose(names []string) ([]Table, error) {
	var known []string
	for _, t := range s.Tables {
		known = append(known, t.Name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, spelling.Unknown("table", name, known)
		}
	}
	return slices.DeleteFunc(slices.Clone(s.Tables), func(t Table) bool {
		return len(names) == 0 && t.Optional || len(names) > 0 && !slices.Contains(names, t.Name)
	}), nil
}

// Experiment returns a row's, with further settings as KEY=VALUE. A row that
// shortens its experiment keeps its share of the generations that those ask for.
func (s *Study) Experiment(row *Row, set []string) (*engine.Experiment, error) {
	e, err := engine.Find(s.Experiments(), row.Experiment)
	if err != nil {
		return nil, err
	}
	own := e.Settings.Generations
	if err := apply(e, row.Set); err != nil {
		return nil, err
	}
	length := e.Settings.Generations
	e.Settings.Generations = own
	if err := apply(e, set); err != nil {
		return nil, err
	}
	e.Settings.Generations = max(1, e.Settings.Generations*length/own)
	return e, e.Settings.Check()
}

func apply(e *engine.Experiment, set []string) error {
	for _, setting := range set {
		name, value, ok := strings.Cut(setting, "=")
		if !ok {
			return fmt.Errorf("a setting has the form KEY=VALUE, not %q", setting)
		}
		if err := e.Set(name, value); err != nil {
			return err
		}
	}
	return nil
}
