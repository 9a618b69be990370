package fit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/pounce-gp/pounce/domains/regression/formula"
	"github.com/pounce-gp/pounce/domains/regression/table"
)

// A Model is a formula and the columns of the file that it was fitted to. In JSON it is
//
//	{"version": 1, "model": {"formula": "2*x", "columns": ["x"]}, "schema": {...}}
type Model struct {
	Formula formula.Formula `json:"model"`
	Schema  table.Schema    `json:"schema"`
}

const modelVersion = 1

type storedModel struct {
	Version int `json:"version"`
	Model
}

// Marshal returns the model as [ParseModel] reads it.
func (m Model) Marshal() ([]byte, error) {
	text, err := json.MarshalIndent(storedModel{modelVersion, m}, "", "  ")
	return append(text, '\n'), err
}

// ParseModel reads a stored model.
func ParseModel(text []byte) (Model, error) {
	var head struct{ Version int }
	if err := json.Unmarshal(text, &head); err == nil && head.Version != modelVersion {
		return Model{}, fmt.Errorf("the model has format version %d, but this Pounce reads version %d", head.Version, modelVersion)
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
func (m Model) Predict(out io.Writer, file io.Reader, options table.Options) (table.Report, error) {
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
