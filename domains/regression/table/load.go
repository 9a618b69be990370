package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
)

// Load reads training data. The target is a column's name in any letter case,
// or its number counted from 1; an empty target means the last column. Every
// other column of numbers becomes an input, in the file's order.
//
// The table has at least one input, two rows and a target that varies. Pass an
// *os.File as it is: knowing its size halves the memory needed.
func Load(file io.Reader, target string, options Options) (*Table, error) {
	r, err := openReader(file, options)
	if err != nil {
		return nil, err
	}
	defer r.release()
	columns, err := r.chooseColumns(target, options.Ignore)
	if err != nil {
		return nil, err
	}
	rows, err := r.collect(columns)
	if errors.Is(err, ErrStrayText) {
		// Only the target's text is an error so early, and the target cannot be ignored.
		return nil, errors.New(err.Error() + "; the target needs numbers" + ifDefault(target))
	} else if err != nil {
		return nil, err
	}
	if columns, err = r.keepNumeric(columns); err != nil {
		return nil, err
	}
	t, err := r.completeRows(columns, rows)
	if err != nil {
		return nil, err
	}
	named := make([]Column, len(columns))
	for i, c := range columns {
		named[i] = Column{Name: r.names[c.position], Number: c.position + 1}
	}
	last := len(named) - 1
	t.Schema = Schema{Inputs: named[:last:last], Target: named[last], Width: len(r.names)}
	if err := t.checkFittable(); err != nil {
		return nil, err
	}
	return t, nil
}

// LoadLike reads test data: the schema's columns, in the schema's order,
// wherever they are in the file. Other columns are ignored. One row is enough,
// and the target may be constant.
func LoadLike(file io.Reader, schema Schema, options Options) (*Table, error) {
	r, err := openReader(file, options)
	if err != nil {
		return nil, err
	}
	defer r.release()
	positions, err := r.locate(schema, true)
	if err != nil {
		return nil, err
	}
	columns := make([]collector, len(positions))
	for i, position := range positions {
		columns[i] = collector{position: position, required: true}
	}
	rows, err := r.collect(columns)
	if err != nil {
		return nil, err
	}
	t, err := r.completeRows(columns, rows)
	if err != nil {
		return nil, err
	}
	t.Schema = schema
	return t, nil
}

// chooseColumns returns the possible inputs, then the target.
func (r *reader) chooseColumns(target string, ignore []string) ([]collector, error) {
	index := newNameIndex(r)
	targetAt := len(r.names) - 1
	if target == "" {
		r.note(fmt.Sprintf("the target is the last column, %s", quote(r.names[targetAt])))
	} else {
		var err error
		if targetAt, err = index.byNameOrNumber(target); err != nil {
			return nil, err
		}
	}
	ignored := make([]bool, len(r.names))
	for _, choice := range ignore {
		position, err := index.byNameOrNumber(choice)
		if err != nil {
			return nil, err
		}
		if position == targetAt {
			return nil, fmt.Errorf("%s is the target, so it cannot be ignored%s", quote(r.names[position]), ifDefault(target))
		}
		ignored[position] = true
	}
	if r.unnamedFirst && targetAt != 0 && !ignored[0] {
		ignored[0] = true
		r.note("left out column 1, which has no name and so is taken for row labels")
	}
	var columns []collector
	for position, name := range r.names {
		if ignored[position] {
			continue
		}
		if same := index.exact[name]; len(same) > 1 {
			return nil, index.repeated(same[0], same[1])
		}
		if position != targetAt {
			columns = append(columns, collector{position: position})
		}
	}
	return append(columns, collector{position: targetAt, required: true}), nil
}

func ifDefault(target string) string {
	if target != "" {
		return ""
	}
	return " (the last column is the target unless you name another)"
}

// keepNumeric drops the inputs that are empty or mostly text. In the rest, any
// text is a mistake that the user must see.
func (r *reader) keepNumeric(columns []collector) ([]collector, error) {
	var kept []collector
	var text, empty []string
	for _, c := range columns {
		name := quote(r.names[c.position])
		switch {
		case c.words > c.numbers && c.numbers > 0:
			text = append(text, fmt.Sprintf("%s (such as %s, among which %s)", name, c.firstWord, plural(c.numbers, "number")))
		case c.words > c.numbers:
			text = append(text, fmt.Sprintf("%s (such as %s)", name, c.firstWord))
		case c.firstProblem != nil:
			return nil, c.firstProblem
		case c.numbers > 0:
			kept = append(kept, c)
		case c.required:
			return nil, fmt.Errorf("the target %s has no values", name)
		default:
			empty = append(empty, name)
		}
	}
	if len(kept) == 1 {
		problem := "the file has no column of numbers to use besides the target " + quote(r.names[kept[0].position])
		if len(text) > 0 {
			problem += "; these hold text or dates: " + list(text)
		}
		return nil, errors.New(problem)
	}
	if len(text) > 0 {
		r.note(fmt.Sprintf("left out %s of text or dates: %s", plural(len(text), "column"), list(text)))
	}
	if len(empty) > 0 {
		r.note(fmt.Sprintf("left out %s: %s", plural(len(empty), "empty column"), list(empty)))
	}
	return kept, nil
}

func (t *Table) checkFittable() error {
	switch {
	case t.RowsUsed == 1 && t.RowsSkipped > 0:
		return fmt.Errorf("only one row is complete, and a fit needs at least two; %s", t.Notices[len(t.Notices)-1])
	case t.RowsUsed == 1:
		return errors.New("the file has only one row of data, and a fit needs at least two")
	case slices.Min(t.Target) == slices.Max(t.Target):
		return fmt.Errorf("the target %s (column %d) is constant: it is %s in all %d rows used, so there is nothing to fit",
			quote(t.Schema.Target.Name), t.Schema.Target.Number, strconv.FormatFloat(t.Target[0], 'g', -1, 64), t.RowsUsed)
	}
	return nil
}
