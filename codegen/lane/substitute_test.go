package lane_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pounce-gp/pounce/codegen/internal/lanetest"
	"github.com/pounce-gp/pounce/codegen/lane"
)

func sameWords(t *testing.T, r *rand.Rand, scope *lanetest.Scope, g *lane.Graph, params, got, want []lane.Value) {
	t.Helper()
	var f lane.Func
	g.Extract(&f, slices.Concat(got, want), params)
	if words := scope.Run(&f, lanetest.Vectors(r, f.Params)); !slices.Equal(words[:len(got)], words[len(got):]) {
		t.Fatalf("the halves of the results differ:\n%s", &f)
	}
}

func TestSubstitutionIsInlining(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 1500 {
		scope := lanetest.NewScope(r, 1, 5)
		g := lane.NewGraph(scope.Tables)
		params := g.Params(2 + r.IntN(30))
		shape := lanetest.Shape{Params: len(params), Operations: 1 + r.IntN(30), Results: 6, Reach: 1 + r.IntN(30)}
		f := scope.Random(r, shape)
		template, others := g.Inline(nil, f, params, nil), g.Inline(nil, scope.Random(r, shape), params, nil)
		var bindings [3]lane.Binding
		for i := range bindings {
			from := r.IntN(len(params) - 1)
			b := lane.Binding{Args: slices.Clone(params), Changed: lane.ParamsBetween(from, from+2)}
			if copy(b.Args[from:from+2], others[2*i:]); i > 0 {
				b.Name = g.List(b.Args)
			}
			bindings[i] = b
		}
		for range 6 { // a binding comes again, to find what it has left behind
			b := &bindings[r.IntN(len(bindings))]
			sameWords(t, r, scope, g, params, g.Substitute(nil, template, b), g.Inline(nil, f, b.Args, nil))
		}
	}
}

func TestOverwritingIsSelecting(t *testing.T) {
	r, g := rand.New(rand.NewPCG(1, 0)), lane.NewGraph(nil)
	params := g.Params(6)
	mask := func() lane.Value { return g.Emit(lane.Greater, params[r.IntN(6)], params[r.IntN(6)], 0) }
	for range 1000 {
		fresh, old, outer := params[0], params[1], mask()
		for range r.IntN(5) {
			arms := []lane.Value{fresh, params[1+r.IntN(2)], fresh}[r.IntN(2):]
			fresh = g.Select(mask(), arms[0], arms[1])
		}
		sameWords(t, r, new(lanetest.Scope), g, params, []lane.Value{g.Overwrite(outer, fresh, old)}, []lane.Value{g.Select(outer, fresh, old)})
	}
}
