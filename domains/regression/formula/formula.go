package formula

import (
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"
)

// Formula is an expression with the names of its table's columns. In JSON it is
//
//	{"formula": "2*x + sin(y)", "columns": ["x", "y"]}
type Formula struct {
	Expr  *Expr
	Names []string
}

type storedFormula struct {
	Text  string   `json:"formula"`
	Names []string `json:"columns"`
}

// String returns the formula as [Expr.Format] prints it.
func (f Formula) String() string { return f.Expr.Format(f.Names) }

// Check returns an error unless there is an expression, and a name for each column that it reads.
func (f Formula) Check() error {
	if f.Expr == nil {
		return errors.New("the formula is empty")
	}
	for _, column := range f.Expr.Columns() {
		if column >= len(f.Names) {
			return fmt.Errorf("the formula reads column %d, but only %d are named", column+1, len(f.Names))
		}
	}
	return nil
}

// MarshalJSON refuses a formula that would not be read back exactly.
func (f Formula) MarshalJSON() ([]byte, error) {
	if err := f.Check(); err != nil {
		return nil, err
	}
	for _, name := range f.Names {
		if !utf8.ValidString(name) {
			return nil, fmt.Errorf("column name %q is not UTF-8", name)
		}
	}
	text := f.String()
	if _, err := Parse(text, f.Names); err != nil {
		return nil, err
	}
	return json.Marshal(storedFormula{text, f.Names})
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (f *Formula) UnmarshalJSON(data []byte) error {
	var stored storedFormula
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	e, err := Parse(stored.Text, stored.Names)
	if err != nil {
		return err
	}
	*f = Formula{e, stored.Names}
	return nil
}
