// Package fit finds a formula for a column of a table. [Run] is its front door.
//
// The search runs in float32 on rescaled columns, and never sees a share of the
// rows, by which the model is then chosen. Every figure of a [Result] is
// computed in float64 from a formula exactly as it prints. The data, the options
// and the seed fix every bit of a result; the back end and the workers do not.
package fit

import (
	"context"
	"errors"
	"fmt"

	"github.com/pounce-gp/pounce/domains/regression/formula"
	"github.com/pounce-gp/pounce/engine"
)

// Options says which formulas are sought, and on which rows. Start from [Defaults].
type Options struct {
	Functions []formula.Func
	// MaxSize is the most functions, variables and constants in a printed formula, up to 1,000.
	MaxSize int
	// Tune fits constants by their derivatives, and lets these guide the breeding.
	Tune bool
	// AllowPoles admits formulas that may be infinite or undefined within the ranges of the columns.
	AllowPoles bool
	// Validation is the share of the rows that is kept from the search.
	Validation float64
	// SearchRows is the most rows that the search sees. With 0 it sees a
	// sample that is ample for tuning or, without Tune, all of them.
	SearchRows int
	// Starts are formulas for the first generation. Their functions join the others.
	Starts []*formula.Expr
}

const largestSize = 1000

// Defaults returns options that suit most tables. They have every function from [formula.Define].
func Defaults() Options {
	all := formula.Funcs()
	return Options{
		Functions: append([]formula.Func{
			formula.Add, formula.Sub, formula.Mul, formula.Div, formula.Square,
			formula.Sqrt, formula.Exp, formula.Log, formula.Sin, formula.Cos,
		}, all[len(all)-len(formula.Defined().Exact):]...),
		MaxSize: 100, Tune: true, Validation: 0.2,
	}
}

// Check returns an error if the options make no sense.
func (o *Options) Check() error {
	switch {
	case len(o.Functions) == 0:
		return errors.New("at least one function is needed")
	case o.MaxSize < 1 || o.MaxSize > largestSize:
		return fmt.Errorf("the greatest size must be from 1 to %d, not %d", largestSize, o.MaxSize)
	case !(o.Validation >= 0 && o.Validation <= 0.5):
		return fmt.Errorf("the share of rows for validation must be from 0 to 0.5, not %g", o.Validation)
	case o.SearchRows < 0 || o.SearchRows == 1:
		return fmt.Errorf("the search needs at least 2 rows, not %d", o.SearchRows)
	}
	return nil
}

// A Candidate is a formula and how well it fits.
type Candidate struct {
	Formula formula.Formula
	Accuracy
}

// A Result is the outcome of a search.
type Result struct {
	// Chosen is the formula expected to do best on new rows. Its accuracy is over all rows.
	Chosen Candidate
	// Front holds formulas from the smallest on, each better than those before
	// it, and the chosen one. Their accuracy is over FrontRows rows.
	Front     []Candidate
	FrontRows int
	Run       *engine.Result
}

// Run searches with the default settings, as changed by adjust unless that is
// nil. If the context is cancelled it returns the best so far.
func Run(ctx context.Context, data Data, options Options, adjust func(*engine.Settings)) (*Result, error) {
	s, err := NewSearch(data, options)
	if err != nil {
		return nil, err
	}
	if adjust != nil {
		adjust(&s.Experiment.Settings)
	}
	run, err := engine.Run(ctx, s.Experiment, s.Begin()...)
	if err != nil {
		return nil, err
	}
	return s.Finish(run)
}
