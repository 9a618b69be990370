package scorecache

import (
	"slices"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/codegen/vm"
)

type score struct {
	fitness, extra float64
	hits           int
}

// The small limits leave one or a few slots, so that nearly all keys collide.
func TestCacheIsExactAndBounded(t *testing.T) {
	for _, limit := range []int{0, 90, 500, 1 << 20} {
		c, r, hits := New[int, score](limit), random.New(1), 0
		lists := [][]int{{1}, {2}}
		for i := range 20_000 {
			cases, first, op := lists[i/1000%2], r.Below(2)*256, byte(r.Below(20))
			want, got := []score{{float64(cases[0]), float64(first), int(op)}}, make([]score, 1)
			if c.TurnTo(cases); !c.Find(bytecode.Program{{1}, {op}}, first, got) {
				c.Keep(want)
			} else if hits++; got[0] != want[0] {
				t.Fatalf("limit %d: found %v, want %v", limit, got, want)
			}
			if held := entryBytes*len(c.entries) + len(c.keys) + c.scoreBytes*len(c.scores); held > limit {
				t.Fatalf("%d bytes are held, and the limit is %d", held, limit)
			}
		}
		if (hits > 0) != (limit > 0) {
			t.Errorf("limit %d: %d hits", limit, hits)
		}
	}
}

func TestOnlyAChangeWithinAnUntakenBranchInheritsScores(t *testing.T) {
	grammar, err := bytecode.NewGrammar(bytecode.Set{Types: []string{"T"}, Primitives: []bytecode.Primitive{
		{Name: "a"}, {Name: "b"}, {Name: "f", Args: []bytecode.Type{0, 0}},
	}}, []bytecode.TreeSpec{{Result: "T", Primitives: []string{"a", "b", "f"}}}, 1)
	if err != nil {
		t.Fatal(err)
	}
	parse := func(text string) bytecode.Program {
		program, err := grammar.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		return program
	}
	mother, c, scores := parse("(f (f a a) (f a (f a a)))"), New[int, score](1<<20), make([]score, 1)
	c.Find(mother, 0, scores)
	c.Untaken = append(c.Untaken, vm.Span{From: 1, To: 4}, vm.Span{}, vm.Span{From: 6, To: 9})
	c.Keep([]score{{fitness: 7}})
	for child, want := range map[string][]vm.Span{
		"(f b (f a (f a a)))":             {{From: 1, To: 2}, {From: 4, To: 7}},
		"(f (f a a) (f a (f a (f b b))))": {{From: 1, To: 4}, {From: 6, To: 11}},
		"(f (f a a) (f b (f a a)))":       nil,
		"(f (f a b) (f a (f a b)))":       nil,
		// This has the mother's bytes before and after her first branch, but not one subtree between.
		"(f a (f b (f a (f a a))))": nil,
	} {
		scores[0] = score{}
		c.Find(parse(child), 0, scores)
		if inherits := c.Inherit(grammar, mother, scores); inherits != (want != nil) || inherits != (scores[0].fitness == 7) || !slices.Equal(c.Untaken, want) {
			t.Errorf("%s: inherits %v with the branches %v, want %v", child, scores, c.Untaken, want)
		}
	}
}
