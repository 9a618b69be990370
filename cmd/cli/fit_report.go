package cli

import (
	"bytes"
	"fmt"
	"math"
	"os"

	"github.com/pounce-gp/pounce/domains/regression/fit"
	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// score prints the accuracy of the user's own formula.
func (a *fitArguments) score(text string, asJSON bool) error {
	data, err := a.load()
	if err != nil {
		return err
	}
	e, err := data.parse("score", text)
	if err != nil {
		return err
	}
	c := fit.Candidate{Formula: formula.Formula{Expr: e, Names: data.names}, Accuracy: fit.Score(e, fit.DataOf(data.train))}
	s, o := new(summary), new(object)
	data.describeModel(s, o, c)
	if asJSON {
		return o.print()
	}
	_, err = os.Stdout.WriteString(s.String())
	return err
}

func (d fitData) describeSearch(search *fit.Search, r *fit.Result) (*summary, *object) {
	s, o := new(summary), runJSON(search.Experiment, r.Run)
	d.describeFront(s, o, r)
	d.describeModel(s, o, r.Chosen)
	s.line("")
	s.headline(search.Experiment, r.Run)
	s.row("Rows", "searched on %s, chosen on %s", counted(int64(search.Searched), "row"), heldOut(search.HeldOut))
	s.effort(r.Run)
	o.integer("rows_searched", int64(search.Searched))
	o.integer("rows_held_out", int64(search.HeldOut))
	return s, o
}

func heldOut(rows int) string {
	if rows == 0 {
		return "error and size"
	}
	return counted(int64(rows), "other")
}

func (d fitData) describeFront(s *summary, o *object, r *fit.Result) {
	const row = "%1s %4v  %-12s%s%s"
	testHeading := ""
	if d.test != nil {
		testHeading = "Test R²     "
	}
	s.line(row, "", "Size", "R²", testHeading, "Formula")
	var members [][]byte
	for _, c := range r.Front {
		var member object
		member.integer("size", int64(c.Formula.Expr.Size()))
		member.text("program", c.Formula.String())
		member.number("train_r2", c.R2)
		mark, tested := "", ""
		if d.test != nil {
			r2 := fit.Score(c.Formula.Expr, fit.DataOf(d.test)).R2
			member.number("test_r2", r2)
			tested = fmt.Sprintf("%-11s ", formatR2(r2))
		}
		if c.Formula.Expr == r.Chosen.Formula.Expr {
			mark = "*"
		}
		s.line(row, mark, c.Formula.Expr.Size(), formatR2(c.R2), tested, c.Formula)
		members = append(members, member.bytes())
	}
	if r.FrontRows < d.train.RowsUsed {
		s.line("R² in this table is over a sample of %s.", counted(int64(r.FrontRows), "row"))
	}
	s.line("")
	o.raw("front", fmt.Appendf(nil, "[%s]", bytes.Join(members, []byte(","))))
}

func (d fitData) describeModel(s *summary, o *object, c fit.Candidate) {
	target := formula.Var(0).Format([]string{d.train.Schema.Target.Name})
	s.line("%s = %s\n", target, c.Formula)
	s.row("Size", "%s", counted(int64(c.Formula.Expr.Size()), "node"))
	o.text("target", d.train.Schema.Target.Name)
	o.text("program", c.Formula.String())
	o.integer("size", int64(c.Formula.Expr.Size()))
	o.integer("rows", int64(d.train.RowsUsed))
	o.integer("rows_skipped", int64(d.train.RowsSkipped))
	describeAccuracy(s, o, "Training", "train_", c.Accuracy, d.train.RowsUsed)
	if d.test != nil {
		describeAccuracy(s, o, "Test", "test_", fit.Score(c.Formula.Expr, fit.DataOf(d.test)), d.test.RowsUsed)
	}
}

func describeAccuracy(s *summary, o *object, label, prefix string, a fit.Accuracy, rows int) {
	o.number(prefix+"r2", a.R2)
	o.number(prefix+"rmse", a.RMSE)
	if a.Undefined > 0 {
		o.integer(prefix+"undefined", int64(a.Undefined))
		s.row(label, "the formula has no finite value in %d of %s", a.Undefined, counted(int64(rows), "row"))
	} else {
		s.row(label, "R² %s, RMSE %.4g, on %s", formatR2(a.R2), a.RMSE, counted(int64(rows), "row"))
	}
}

func formatR2(r2 float64) string {
	switch {
	case math.IsNaN(r2):
		return "undefined"
	case r2 <= -10:
		return fmt.Sprintf("%.3g", r2)
	case math.Abs(r2) < 5e-7:
		r2 = 0 // and not -0.000000
	}
	return fmt.Sprintf("%.6f", r2)
}
