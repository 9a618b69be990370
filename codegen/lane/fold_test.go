package lane_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pounce-gp/pounce/codegen/internal/lanetest"
	"github.com/pounce-gp/pounce/codegen/lane"
)

func TestFoldingKeepsEveryBit(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 20_000 {
		scope := lanetest.NewScope(r, 1, 5)
		f := scope.Random(r, lanetest.Shape{Params: 3, Operations: 1 + r.IntN(25), Results: 6, Reach: 1 + r.IntN(5)})
		folded := scope.Fold(f)
		for range 3 {
			args := lanetest.Vectors(r, f.Params)
			if got, want := scope.Run(folded, args), scope.Run(f, args); !slices.Equal(got, want) {
				t.Fatalf("%sfolds to\n%son %x\n got %x\nwant %x", f, folded, args, got, want)
			}
		}
	}
}

// A small dividend takes a short cut through float32, which is nearest to failing just below a multiple.
func TestDivisionOfSmallNumbers(t *testing.T) {
	r, scope := rand.New(rand.NewPCG(1, 0)), new(lanetest.Scope)
	for bits := 20; bits <= 26; bits++ {
		g, f := lane.NewGraph(nil), new(lane.Func)
		most := uint32(1)<<bits - 1
		g.Extract(f, []lane.Value{g.Emit(lane.Div, g.Emit(lane.And, g.Param(0), g.Const(most), 0), g.Param(1), 0)}, nil)
		for range 2000 {
			d := 1 + r.Uint32N(1<<r.IntN(20))
			n := (most-r.Uint32N(1000))/d*d - 1
			if got := scope.Run(f, []lane.Vector{lane.Splat(n), lane.Splat(d)})[0][0]; got != n/d {
				t.Fatalf("%d / %d = %d", n, d, got)
			}
		}
	}
}

func TestFoldedText(t *testing.T) {
	g := lane.NewGraph([][]uint32{{4, 5, 6}})
	x, y := g.Param(0), g.Param(1)
	op := func(op lane.Op, a, b lane.Value) lane.Value { return g.Emit(op, a, b, 0) }
	less := op(lane.Greater, y, x)
	const params = "v0 = Param 0\nv1 = Param 1\n"
	for name, c := range map[string]struct {
		value lane.Value
		want  string
	}{
		"constants gather":    {op(lane.Sub, op(lane.Add, g.Const(9), x), g.Const(2)), "v2 = Const 0x7\nv3 = Add v0 v2\nreturn v3\n"},
		"equal values share":  {op(lane.Xor, op(lane.Add, x, y), op(lane.Add, y, x)), "v2 = Const 0x0\nreturn v2\n"},
		"an index is bounded": {op(lane.MinU, op(lane.Lookup, x, 0), g.Const(6)), "v2 = Lookup v0 0\nreturn v2\n"},
		"a test is not repeated": {
			g.Select(g.Not(less), g.Select(less, g.Const(5), y), x), "v2 = Greater v1 v0\nv3 = Select v2 v0 v1\nreturn v3\n",
		},
		"a float minus itself may be NaN": {op(lane.FSub, x, x), "v2 = FSub v0 v0\nreturn v2\n"},
		"a float times 0 may be -0":       {op(lane.FMul, x, g.Const(math.Float32bits(0))), "v2 = Const 0x0\nv3 = FMul v0 v2\nreturn v3\n"},
	} {
		var f lane.Func
		if g.Extract(&f, []lane.Value{c.value}, []lane.Value{x, y}); f.String() != params+c.want {
			t.Errorf("%s:\n%swant\n%s", name, &f, params+c.want)
		}
	}
}
