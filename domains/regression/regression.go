// Package regression is symbolic regression: formulas over the columns of a
// table, judged by their error after linear scaling.
//
// The functions are unprotected, as in mathematics, and a formula with an
// output that is not finite ranks last. Fitness is 1 - R².
package regression

//go:generate go run github.com/pounce-gp/pounce/cmd/pounce-gen

import (
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/engine"
)

// Problem is the [engine.Problem] of regression.
type Problem = engine.Tables[Sums, float32]

// columnWeight makes three terminals in four a column, however many there are.
const columnWeight = 3

// NewExperiment returns a search for a formula over the named inputs of some
// data. It may use the given functions or, with nil, all of them.
func NewExperiment(names []string, train *Data, functions []string) (*engine.Experiment, error) {
	e := experiment(names, train, functions)
	_, err := e.Grammar()
	return e, err
}

func experiment(names []string, train *Data, functions []string) *engine.Experiment {
	s := engine.Defaults()
	s.Training, s.Sample, s.Testing, s.MaxDepth = min(train.Len(), engine.MaxCases), 0, 0, 17
	e := &engine.Experiment{
		Name: "regression", About: "A formula that fits a table",
		Problem:       &Problem{Names: names, Data: train, ColumnWeight: columnWeight},
		Measures:      engine.Measures{Fitness: "error", Minimise: true},
		TrainingCases: train, Settings: s,
	}
	if functions != nil {
		e.Trees = []bytecode.TreeSpec{{Primitives: slices.Concat(functions, []string{"constant", engine.ColumnPrimitive})}}
	}
	return e
}
