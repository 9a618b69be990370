package formula

import (
	"errors"
	"fmt"
)

// Formula is an expression with the names of its table's columns.
type Formula struct {
	Expr  *Expr
	Names []string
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
