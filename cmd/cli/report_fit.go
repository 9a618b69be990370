package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/pounce-gp/pounce/cmd/internal/report"
	"github.com/pounce-gp/pounce/domains/regression/fit"
	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// A frontMember is a formula of the front in a fit's summary.json.
type frontMember struct {
	Size    int
	Program string
	Train   *float64 `json:"train_r2"`
	Test    *float64 `json:"test_r2"`
}

func (r *reporter) addFit() error {
	args, err := argumentsOf[fitArguments](r.folder.Manifest)
	if err != nil || !r.folder.Has(modelFile) {
		return err
	}
	model, err := readModel(r.folder)
	if err != nil {
		return err
	}
	target := legible(model.Schema.Target.Name)
	r.Title, r.About = "A formula for "+target, "Fitted to "+filepath.Base(args.File)
	for _, rows := range []struct{ label, prefix string }{{"Training", "train_"}, {"Test", "test_"}} {
		if r2, ok := r.number(rows.prefix + "r2"); ok {
			r.figure(rows.label+" R²", formatR2(r2))
		}
	}
	r.Listings = []report.Listing{{
		Heading: target, Size: counted(int64(model.Formula.Expr.Size()), "node"),
		Tree: formulaNode(model.Formula.Expr, model.Formula.Names), Code: model.Formula.String(), Wraps: true,
	}}
	r.addFront(model, args.Test != "")
	if err := r.addPredictions(model, &args); err != nil {
		r.note("Predicted against actual is left out, since the data cannot be read again: %v", err)
	}
	return nil
}

// legible quotes a name that has characters which cannot be seen, or which would reorder the text around it.
func legible(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}

func formulaNode(e *formula.Expr, names []string) *report.Node {
	fn, args, isCall := e.AsCall()
	if !isCall {
		return &report.Node{Label: e.Format(names)}
	}
	node := &report.Node{Label: fn.String()}
	for _, arg := range args {
		node.Children = append(node.Children, formulaNode(arg, names))
	}
	return node
}

func (r *reporter) addFront(model fit.Model, tested bool) {
	// An exact fit is drawn at this error, so that the scale can be logarithmic.
	const leastError = 1e-16
	train, test, chosen := report.Series{Name: "training"}, report.Series{Name: "test"}, report.Series{Name: "chosen", Dots: true}
	for _, member := range r.result.Front {
		undefined := math.NaN()
		size, trainR2, testR2 := float64(member.Size), *cmp.Or(member.Train, &undefined), *cmp.Or(member.Test, &undefined)
		row := report.Formula{Size: member.Size, Train: formatR2(trainR2), Text: member.Program, Chosen: member.Program == model.Formula.String()}
		if train.Add(size, max(1-trainR2, leastError)); tested {
			row.Test = formatR2(testR2)
			test.Add(size, max(1-testR2, leastError))
		}
		if row.Chosen {
			chosen.Add(size, max(1-trainR2, leastError))
		}
		r.Front = append(r.Front, row)
	}
	r.Graphs = append(r.Graphs, report.Graph{Title: "Error against size", X: "nodes", Y: "1 − R²", Series: []report.Series{train, test, chosen}})
}

// addPredictions reads the rows again, from the test file if there was one, and draws an even sample.
func (r *reporter) addPredictions(model fit.Model, args *fitArguments) error {
	path := cmp.Or(args.Test, args.File)
	if isPipe(path) {
		return errors.New("it came from a pipe")
	}
	options, err := tableOptions(args.Decimal, args.Ignore)
	if err != nil {
		return err
	}
	data, err := loadTableLike(path, model.Schema, options)
	if err != nil {
		return err
	}
	rows := len(data.Target)
	shown, inputs := min(rows, report.MaxPoints), make([]float64, len(data.Inputs))
	dots := report.Series{Name: fmt.Sprintf("%s of %s in %s", humanize.Comma(int64(shown)), counted(int64(rows), "row"), filepath.Base(path)), Dots: true}
	for k := range shown {
		row := k * rows / shown
		for i, column := range data.Inputs {
			inputs[i] = column[row]
		}
		dots.Add(data.Target[row], model.Formula.Expr.Eval(inputs))
	}
	ends := []float64{slices.Min(dots.X), slices.Max(dots.X)}
	target := legible(model.Schema.Target.Name)
	r.Graphs = append(r.Graphs, report.Graph{
		Title: "Predicted against actual", X: "actual " + target, Y: "predicted " + target, Linear: true,
		Series: []report.Series{dots, {Name: "a perfect fit", X: ends, Y: ends}},
	})
	return nil
}
