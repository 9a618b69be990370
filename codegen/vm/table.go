package vm

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/excerpt"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// A Word is what the columns of a table hold.
type Word interface{ ~float32 | ~int32 | ~uint32 }

// A Table is what pounce gen writes for a package that works on rows.
type Table[V Word] struct {
	// Set is empty for a package of kernels alone.
	Set bytecode.Set
	// Kernels has one for each primitive and then the tally, or else those
	// that the package marks. That of a random constant is empty.
	Kernels []Kernel[V]

	// NotLifted says why the kernels have no lanes, if they have none.
	NotLifted string
	// Unrounded is as in [lane.Module].
	Unrounded string
	// Source is as in [Domain], and nil for a package of kernels alone.
	Source func() *excerpt.Domain
}

// Accumulators is how many parts each sum of a kernel has. It is the widest vector
// of any back end, so that they can all add in one order.
const Accumulators = 2 * lane.Width

// A Kernel is a pure function applied to every row of a block.
type Kernel[V Word] struct {
	Name                  string
	Sums, Inputs, Results int
	// Run takes the inputs and then the results, all of one length. Row i adds
	// to place i % [Accumulators] of each sum.
	Run func(sums []V, rows [][]V)
	// Lanes takes the inputs and then the sums, and returns the results and then
	// the sums. It is all arithmetic, and only its own new value uses a sum.
	Lanes *lane.Func
}

// Functions is what pounce gen writes for a package of functions marked //pounce:function.
type Functions struct {
	// Table has a primitive for each, whose kernel rounds the result to float32, and no tally.
	Table *Table[float32]
	// Exact has each as it was written. One of a single argument ignores y.
	Exact []func(x, y float64) float64
}

// With returns a table that has the primitives of another, which has no tally, after its own.
// Its Source is the other's, and so must refuse plugins.
func (t *Table[V]) With(more *Table[V]) *Table[V] {
	own := len(t.Set.Primitives)
	return &Table[V]{
		Set:       bytecode.Set{Types: t.Set.Types, Primitives: slices.Concat(t.Set.Primitives, more.Set.Primitives)},
		Kernels:   slices.Concat(t.Kernels[:own], more.Kernels, t.Kernels[own:]),
		NotLifted: cmp.Or(t.NotLifted, more.NotLifted), Unrounded: cmp.Or(t.Unrounded, more.Unrounded), Source: more.Source,
	}
}

// TableOf returns the generated code of the package that declares T, the type
// with the methods marked //pounce:tally or //pounce:kernel.
func TableOf[T any, V Word]() (*Table[V], error) {
	generated, ok := any(new(T)).(interface{ PounceTable() *Table[V] })
	if !ok {
		return nil, fmt.Errorf("%s has no generated code for %s; run pounce gen on its package", reflect.TypeFor[T](), reflect.TypeFor[V]())
	}
	return generated.PounceTable(), nil
}
