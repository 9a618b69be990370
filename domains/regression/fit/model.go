package fit

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/pounce-gp/pounce/domains/regression/formula"
	"github.com/pounce-gp/pounce/domains/regression/table"
)

// A Model is a formula and the columns of the file that it was fitted to. The
// formula's names are those of the schema's inputs.
type Model struct {
	Formula formula.Formula
	Schema  table.Schema
}

// modelVersion rises when an older Pounce would misread a model. Fields that it may ignore need no new version.
const modelVersion = 1

// A storedModel is the form of model.json, which docs/fit.md describes.
type storedModel struct {
	Version int    `json:"version"`
	Formula string `json:"formula"`
	// Functions has the fingerprint of each of the user's own that the formula calls.
	Functions map[string]string `json:"functions,omitempty"`
	table.Schema
}

// Marshal returns the model as JSON, or an error if [ParseModel] would not read it back exactly.
func (m Model) Marshal() ([]byte, error) {
	if err := m.Formula.Check(); err != nil {
		return nil, err
	}
	if !slices.Equal(m.Formula.Names, m.Schema.Names()) {
		return nil, errors.New("the schema does not list the formula's columns")
	}
	stored := storedModel{modelVersion, m.Formula.String(), map[string]string{}, m.Schema}
	for _, fn := range m.Formula.Expr.OwnFuncs() {
		stored.Functions[fn.String()] = fn.Fingerprint()
	}
	if _, err := stored.model(); err != nil {
		return nil, err
	}
	text, err := json.Marshal(stored, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		return nil, err
	}
	return append(text, '\n'), nil
}

// ParseModel reads what [Model.Marshal] wrote, in this release of Pounce or an earlier one.
func ParseModel(text []byte) (Model, error) {
	// The version comes first, since a later format may differ in all else.
	var head struct {
		Version int `json:"version"`
	}
	switch err := json.Unmarshal(text, &head); {
	case err != nil:
		return Model{}, damaged(err)
	case head.Version < 1:
		return Model{}, damaged(errors.New("it has no format version"))
	case head.Version > modelVersion:
		return Model{}, fmt.Errorf("the model has format version %d, and this Pounce reads only up to %d; upgrade Pounce", head.Version, modelVersion)
	}
	var stored storedModel
	if err := json.Unmarshal(text, &stored); err != nil {
		return Model{}, damaged(err)
	}
	if err := stored.checkFunctions(); err != nil {
		return Model{}, err
	}
	m, err := stored.model()
	if err != nil {
		return Model{}, damaged(err)
	}
	return m, nil
}

func damaged(cause error) error { return fmt.Errorf("the model is damaged: %w", cause) }

func (s storedModel) checkFunctions() error {
	for _, name := range slices.Sorted(maps.Keys(s.Functions)) {
		if fn, err := formula.FuncNamed(name); err != nil {
			return fmt.Errorf("the model calls your function %.80q, which is not defined here", name)
		} else if fn.Fingerprint() != s.Functions[name] {
			return fmt.Errorf("your function %s has changed since the model was fitted; restore it, or fit again", name)
		}
	}
	return nil
}

func (s storedModel) model() (Model, error) {
	taken := map[int]bool{}
	for _, column := range append(slices.Clip(s.Inputs), s.Target) {
		if column.Number < 1 || column.Number > s.Width || taken[column.Number] {
			return Model{}, fmt.Errorf("column %.80q has the number %d, where each needs its own from 1 to the width, %d", column.Name, column.Number, s.Width)
		}
		taken[column.Number] = true
	}
	names := s.Names()
	e, err := formula.Parse(s.Formula, names)
	return Model{formula.Formula{Expr: e, Names: names}, s.Schema}, err
}

// Predict is [table.Predict] with this model. Only the columns that the formula reads are needed.
func (m Model) Predict(out io.Writer, file io.Reader, options table.Options) (_ table.Report, err error) {
	defer formula.Catch(&err)
	used, needed := m.Formula.Expr.Columns(), m.Schema
	needed.Inputs = nil
	for _, column := range used {
		needed.Inputs = append(needed.Inputs, m.Schema.Inputs[column])
	}
	row := make([]float64, len(m.Schema.Inputs))
	return table.Predict(out, file, needed, options, func(inputs []float64) float64 {
		for i, column := range used {
			row[column] = inputs[i]
		}
		return m.Formula.Expr.Eval(row)
	})
}
