package bytecode_test

import (
	"bytes"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
)

func TestTweaksAndPTC2HoldTypesAndLimits(t *testing.T) {
	r := random.New(2)
	for _, g := range []*bytecode.Grammar{arithmetic(t), teamGrammar(t)} {
		var changed [bytecode.Shrink + 1]int
		for range 300 {
			limits := bytecode.Limits{Depth: 2 + r.Below(6), TreeSize: 6 + r.Below(3)*r.Below(40), ProgramSize: 20 + r.Below(3)*r.Below(100)}
			b := mustBreeder(t, g, limits)
			b.Tries, b.TargetSize = 1+r.Below(3), 1+r.Below(60)
			p := create(g, b, bytecode.PTC2, 0, &r)
			mustBeValid(t, g, limits, p)
			for range 30 {
				place, kind := r.Below(g.Trees()), bytecode.Tweak(r.Below(len(changed)))
				child, size := b.Tweak(nil, p[place], place, g.Size(p...)-g.Size(p[place]), kind, &r)
				if !bytes.Equal(child, p[place]) {
					changed[kind]++
				}
				p[place] = child
				mustBeValid(t, g, limits, p)
				if total, err := b.Verify(p); err != nil || total != g.Size(p...) || size != g.Size(child) {
					t.Fatalf("%s has the sizes %d and %d: %v", g.Format(p), size, total, err)
				}
			}
		}
		if slices.Min(changed[:]) < 200 {
			t.Errorf("of about 1800 tweaks of each kind, %v changed a tree", changed)
		}
	}
}

func arithmetic(t *testing.T) *bytecode.Grammar {
	two := []bytecode.Type{0, 0}
	return mustGrammar(t, bytecode.Set{Types: []string{"Real"}, Primitives: []bytecode.Primitive{
		{Name: "add", Args: two}, {Name: "mul", Args: two}, {Name: "neg", Args: two[:1]}, {Name: "x"},
	}}, 1, bytecode.TreeSpec{Result: "Real"})
}

func TestEachTweakGivesJustItsOwnChildren(t *testing.T) {
	g, r := arithmetic(t), random.New(1)
	b := mustBreeder(t, g, roomy)
	b.Tries = 50
	for _, c := range []struct {
		kind   bytecode.Tweak
		mother string
		want   []string
	}{
		{bytecode.Point, "(add x (neg x))", []string{"(mul x (neg x))"}},
		{bytecode.Perturb, "(add x (neg x))", []string{"(mul x (neg x))"}},
		{bytecode.Hoist, "(add x (neg x))", []string{"(add x x)", "(neg x)", "x"}},
		{bytecode.Shrink, "(add x (neg x))", []string{"(add x x)", "x"}},
		{bytecode.Insert, "(neg x)", []string{
			"(add (neg x) x)", "(add x (neg x))", "(mul (neg x) x)", "(mul x (neg x))", "(neg (add x x))", "(neg (mul x x))", "(neg (neg x))",
		}},
	} {
		seen := map[string]bool{}
		for range 500 {
			child, _ := b.Tweak(nil, mustParse(t, g, c.mother)[0], 0, 0, c.kind, &r)
			seen[g.Format(bytecode.Program{child})] = true
		}
		if got := slices.Sorted(maps.Keys(seen)); !slices.Equal(got, c.want) {
			t.Errorf("tweak %d of %s gives %q, want %q", c.kind, c.mother, got, c.want)
		}
	}
}

func TestPerturbTakesLargeAndSmallSteps(t *testing.T) {
	for _, operand := range []bytecode.Operand{bytecode.Float32, bytecode.Float64} {
		set := bytecode.Set{Types: []string{"Real"}, Primitives: []bytecode.Primitive{{Name: "c", Operand: operand, Draw: func(*random.Stream) uint64 { return 0 }}}}
		g, r := mustGrammar(t, set, 1, bytecode.TreeSpec{Result: "Real"}), random.New(1)
		b := mustBreeder(t, g, roomy)
		var values []float64
		for range 1000 {
			child, _ := b.Tweak(nil, mustParse(t, g, "100")[0], 0, 0, bytecode.Perturb, &r)
			value, _ := strconv.ParseFloat(g.Format(bytecode.Program{child}), 64)
			values = append(values, value)
		}
		if slices.Sort(values); values[0] <= 0 || values[0] > 50 || values[400] < 99 || values[600] > 101 || values[999] < 150 || values[999] > 200 {
			t.Errorf("100 becomes %g to %g, and %g to %g in the middle", values[0], values[999], values[400], values[600])
		}
	}
}

func TestPTC2SpreadsSizesEvenly(t *testing.T) {
	g, r := arithmetic(t), random.New(1)
	b := mustBreeder(t, g, roomy)
	b.TargetSize = 40
	var tens [5]int
	for range 4000 {
		tens[(g.Size(create(g, b, bytecode.PTC2, 0, &r)...)-1)/10]++
	}
	if slices.Min(tens[:4]) < 850 || tens[4] > 100 {
		t.Errorf("the sizes, in tens, are %v", tens)
	}
}

func TestVerifyAcceptsOnlyValidPrograms(t *testing.T) {
	g, r := teamGrammar(t), random.New(1)
	limits := bytecode.Limits{Depth: 4, TreeSize: 12, ProgramSize: 40}
	b, loose := mustBreeder(t, g, limits), mustBreeder(t, g, roomy)
	accepted := 0
	for range 20_000 {
		p := create(g, []*bytecode.Breeder{b, loose}[r.Below(2)], bytecode.Grow, 1+r.Below(5), &r)
		switch tree := &p[r.Below(len(p))]; r.Below(4) {
		case 0:
			*tree = (*tree)[:r.Below(len(*tree))]
		case 1:
			*tree = append(*tree, 0)
		case 2:
			(*tree)[r.Below(len(*tree))] = byte(r.Below(len(g.Symbols()) + 2))
		}
		if _, err := b.Verify(p); err == nil {
			accepted++
			if !strings.Contains(g.Format(p), "NaN") { // whose bits the text does not keep
				mustBeValid(t, g, limits, p)
			}
		}
	}
	if accepted < 2000 || accepted > 10_000 {
		t.Errorf("%d of 20000 were accepted", accepted)
	}
}
