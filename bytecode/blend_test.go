package bytecode_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
)

func TestBlendMixesTheDifferencesThatFit(t *testing.T) {
	g, r := arithmetic(t), random.New(1)
	mother, father := mustParse(t, g, "(add (neg x) (mul x x))")[0], mustParse(t, g, "(add x (mul x (add x x)))")[0]
	all := []string{"(add (neg x) (mul x (add x x)))", "(add (neg x) (mul x x))", "(add x (mul x (add x x)))", "(add x (mul x x))"}
	for most, want := range map[int][]string{8: all, 7: all[1:]} {
		b, seen := mustBreeder(t, g, bytecode.Limits{Depth: 3, TreeSize: most, ProgramSize: 99}), map[string]bool{}
		for range 100 {
			child, _ := b.Blend(nil, mother, father, 0, &r)
			seen[g.Format(bytecode.Program{child})] = true
		}
		if got := slices.Sorted(maps.Keys(seen)); !slices.Equal(got, want) {
			t.Errorf("within %d nodes the children are %q, want %q", most, got, want)
		}
	}
}
