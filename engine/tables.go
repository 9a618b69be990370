package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/codegen/block"
	"github.com/pounce-gp/pounce/codegen/excerpt"
	"github.com/pounce-gp/pounce/codegen/vm"
)

// ColumnPrimitive is the name of the terminal that reads a column of a [Table].
const ColumnPrimitive = "column"

// Tables is the [Problem] of programs that map each row of a [Table] to a word
// of type V. S is the type with the method marked //pounce:tally.
type Tables[S any, V vm.Word] struct {
	// Names has the name of each input. One that a primitive has too gets a "_".
	Names []string
	// Data is what drawn cases are taken from.
	Data Table[V]
	// ColumnWeight is how many times over the columns together enter a random
	// draw of a primitive. With 0, each counts once.
	ColumnWeight int
	// Generated, which is optional, stands in for the generated code of S. See [vm.Table.With].
	Generated *vm.Table[V]
	// NewImprover, which is optional, is called for each worker. The machine is
	// the improver's own, on the run's back end, with the primitives loaded.
	NewImprover func(*block.Machine[V], *bytecode.Grammar) (Improver, error)
}

// A Table is the [Cases] of [Tables]. A row may hold several cases. Several
// goroutines call its methods at once.
type Table[V vm.Word] interface {
	Cases
	// Inputs and Target are columns of one length from [block.NewColumns].
	Inputs() [][]V
	Target() []V
	// Score judges a program by the totals of its tally, in the order of their
	// declaration, and its output for the first row. It may decline, and Judge
	// then decides. A program with a total that is not finite ranks last unasked.
	Score(totals []float64, first V) (score Score, ok bool)
	// Judge judges a program by all its outputs. Unless perCase is nil, it also
	// scores each case there, with an error as the fitness.
	Judge(outputs []V, perCase []Score) Score
}

// An Improver works on newborn programs before they are scored.
type Improver interface {
	// Improve may change the program's constants in place. One that is not
	// viable ranks last. The outcome must depend on the arguments alone.
	Improve(ctx context.Context, program bytecode.Program, cases Cases, r *random.Stream) (viable bool, err error)
}

// mostNarrow is the most columns that get an opcode each.
const mostNarrow = 64

func (p *Tables[S, V]) generated() (*vm.Table[V], error) {
	if p.Generated != nil {
		return p.Generated, nil
	}
	return vm.TableOf[S, V]()
}

// Primitives implements [Problem].
func (p *Tables[S, V]) Primitives() (bytecode.Set, bytecode.Type, error) {
	table, err := p.generated()
	if err != nil {
		return bytecode.Set{}, 0, err
	}
	if len(table.Set.Primitives) == 0 || p.Data == nil {
		return bytecode.Set{}, 0, errors.New("tables need primitives, a tally and Data")
	}
	set := bytecode.Set{Types: table.Set.Types, Primitives: slices.Clone(table.Set.Primitives)}
	names := distinctFrom(p.Names, set.Primitives)
	// Where no other node has an operand, a byte for every node makes breeding faster.
	hasConstants := slices.ContainsFunc(set.Primitives, func(p bytecode.Primitive) bool { return p.Operand != bytecode.NoOperand })
	choice := bytecode.Primitive{Name: ColumnPrimitive, Operand: bytecode.Choice, Choices: names, Weight: cmp.Or(p.ColumnWeight, len(names))}
	narrow := !hasConstants && p.ColumnWeight == 0 && len(names) <= mostNarrow
	for i, name := range names {
		narrow = narrow && choice.Label(uint64(i)) == name
	}
	if !narrow {
		set.Primitives, names = append(set.Primitives, choice), nil
	}
	for _, name := range names {
		set.Primitives = append(set.Primitives, bytecode.Primitive{Name: name})
	}
	return set, 0, nil
}

func (p *Tables[S, V]) source() (*excerpt.Domain, error) {
	table, err := p.generated()
	if err != nil {
		return nil, err
	}
	return sourceOf(table)
}

func sourceOf[V vm.Word](table *vm.Table[V]) (*excerpt.Domain, error) {
	if table.Source == nil {
		return nil, errors.New("the table's generated code has no copy of its source")
	}
	return table.Source(), nil
}

// distinctFrom changes the names that a primitive has too.
func distinctFrom(names []string, primitives []bytecode.Primitive) []string {
	names = slices.Clone(names)
	for _, p := range primitives {
		if i := slices.Index(names, p.Name); i >= 0 {
			name := p.Name
			for slices.Contains(names, name) {
				name += "_"
			}
			names[i] = name
		}
	}
	return names
}

// DrawCases implements [Problem]. It draws from Data, with replacement.
func (p *Tables[S, V]) DrawCases(count int, r *random.Stream) Cases {
	positions := make([]int, count)
	for i := range positions {
		positions[i] = r.Below(p.Data.Len())
	}
	return p.Data.Subset(positions)
}

// ParseCases implements [Problem], by failing.
func (p *Tables[S, V]) ParseCases([]string) (Cases, int, error) {
	return nil, 0, errors.New("this experiment's cases are a table, and have no text form")
}

// table checks that cases can be evaluated.
func (p *Tables[S, V]) table(cases Cases) (Table[V], error) {
	t, ok := cases.(Table[V])
	if !ok {
		return nil, errForeignCases
	}
	inputs, rows := t.Inputs(), len(t.Target())
	if len(inputs) != len(p.Names) {
		return nil, fmt.Errorf("the table has %d inputs, and the problem names %d", len(inputs), len(p.Names))
	}
	unfit := func(column []V) bool { return len(column) != rows || !block.IsColumn(column) }
	if rows == 0 || unfit(t.Target()) || slices.ContainsFunc(inputs, unfit) {
		return nil, errors.New("a table needs a row at least, and columns of one length from block.NewColumns")
	}
	return t, nil
}
