package fit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/pounce-gp/pounce/domains/regression/formula"
	"github.com/pounce-gp/pounce/domains/regression/table"
)

// A Model is a formula and the columns of the file that it was fitted to. In JSON it is
//
//	{"version": 1, "model": {"formula": "2*x", "columns": ["x"]}, "schema": {...}}
//
// and "functions" has the fingerprint of each of the user's own that it calls.
type Model struct {
	Formula formula.Formula `json:"model"`
	Schema  table.Schema    `json:"schema"`
}

const modelVersion = 1

type storedModel struct {
	modelHead
	Model
}

// A modelHead says whether the rest of a model can be read.
type modelHead struct {
	Version   int               `json:"version"`
	Functions map[string]string `json:"functions,omitempty"`
}

func (h modelHead) check() error {
	if h.Version != modelVersion {
		return fmt.Errorf("the model has format version %d, but this Pounce reads version %d", h.Version, modelVersion)
	}
	for _, name := range slices.Sorted(maps.Keys(h.Functions)) {
		if fn, err := formula.FuncNamed(name); err != nil {
			return fmt.Errorf("the model calls your function %q, which is not defined here", name)
		} else if fn.Fingerprint() != h.Functions[name] {
			return fmt.Errorf("your function %s has changed since the model was fitted; restore it, or fit again", name)
		}
	}
	return nil
}

// Marshal returns the model as [ParseModel] reads it.
func (m Model) Marshal() ([]byte, error) {
	head := modelHead{modelVersion, map[string]string{}}
	if err := m.Formula.Check(); err != nil {
		return nil, err
	}
	for _, fn := range m.Formula.Expr.OwnFuncs() {
		head.Functions[fn.String()] = fn.Fingerprint()
	}
	text, err := json.MarshalIndent(storedModel{head, m}, "", "  ")
	return append(text, '\n'), err
}

// ParseModel reads a stored model.
func ParseModel(text []byte) (Model, error) {
	if head := (modelHead{}); json.Unmarshal(text, &head) == nil {
		if err := head.check(); err != nil {
			return Model{}, err
		}
	}
	var stored storedModel
	err := json.Unmarshal(text, &stored)
	if err == nil {
		err = stored.Formula.Check()
	}
	if err == nil && len(stored.Schema.Inputs) != len(stored.Formula.Names) {
		err = errors.New("its schema does not list the formula's columns")
	}
	if err != nil {
		return Model{}, fmt.Errorf("the model is damaged: %w", err)
	}
	return stored.Model, nil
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

// DataOf returns the numbers of a table, without copying them.
func DataOf(t *table.Table) Data {
	data := Data{Inputs: t.Inputs, Target: t.Target}
	for _, column := range t.Schema.Inputs {
		data.Names = append(data.Names, column.Name)
	}
	return data
}
