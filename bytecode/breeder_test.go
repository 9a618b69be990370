package bytecode_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
)

// measure finds a subtree's depth and size apart from the package's own scans.
func measure(g *bytecode.Grammar, tree bytecode.Tree, at int) (depth, size, end int) {
	op, _, end := g.Node(tree, at)
	size = 1
	for range g.Symbols()[op].Args {
		below, nodes, next := measure(g, tree, end)
		depth, size, end = max(depth, below+1), size+nodes, next
	}
	return depth, size, end
}

// mustBeValid leaves the types, and what each tree may use, to the parser.
func mustBeValid(t *testing.T, g *bytecode.Grammar, limits bytecode.Limits, p bytecode.Program) {
	t.Helper()
	text, total := g.Format(p), 0
	again, err := g.Parse(text)
	if err != nil || !slices.EqualFunc(p, again, func(a, b bytecode.Tree) bool { return bytes.Equal(a, b) }) {
		t.Fatalf("%s does not come back from its text: %v", text, err)
	}
	var outline bytecode.Outline
	all := slices.Concat(p...)
	for at, ends := 0, outline.Read(g, all); at < len(all); _, _, at = g.Node(all, at) {
		if int(ends[at]) != g.End(all, at) {
			t.Fatalf("the subtree at byte %d of %s ends at %d, not %d", at, text, g.End(all, at), ends[at])
		}
	}
	for _, tree := range p {
		depth, size, end := measure(g, tree, 0)
		if depth != g.Depth(tree) || size != g.Size(tree) || end != g.End(tree, 0) || end != len(tree) {
			t.Fatalf("a tree of %s has depth %d and size %d, not %d and %d", text, depth, size, g.Depth(tree), g.Size(tree))
		}
		if total += size; depth > limits.Depth || size > limits.TreeSize || total > limits.ProgramSize {
			t.Fatalf("%s breaks the limits %+v", text, limits)
		}
	}
}

func create(g *bytecode.Grammar, b *bytecode.Breeder, method bytecode.Method, depth int, r *random.Stream) bytecode.Program {
	var p bytecode.Program
	for place := range g.Trees() {
		tree, _ := b.Create(nil, place, g.Size(p...), method, depth, r)
		p = append(p, tree)
	}
	return p
}

func mustBreeder(t testing.TB, g *bytecode.Grammar, limits bytecode.Limits) *bytecode.Breeder {
	t.Helper()
	b, err := bytecode.NewBreeder(g, limits)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

var (
	methods = []bytecode.Method{bytecode.Ramped, bytecode.Full, bytecode.Grow}
	roomy   = bytecode.Limits{Depth: 17, TreeSize: 5000, ProgramSize: 50_000}
)

func TestBreedingHoldsTypesAndLimits(t *testing.T) {
	r := random.New(1)
	for _, g := range []*bytecode.Grammar{plainGrammar(t), teamGrammar(t)} {
		changed, deepest := 0, 0
		for range 150 {
			// The least of each is just what the team's smallest program needs.
			limits := bytecode.Limits{Depth: 2 + r.Below(6), TreeSize: 6 + r.Below(3)*r.Below(40), ProgramSize: 20 + r.Below(3)*r.Below(100)}
			b := mustBreeder(t, g, limits)
			b.Tries, b.FunctionBias = 1+r.Below(3), []float64{0, 0.9, 1}[r.Below(3)]
			population := make([]bytecode.Program, 6)
			for i := range population {
				population[i] = create(g, b, methods[i%len(methods)], r.Below(9), &r)
				mustBeValid(t, g, limits, population[i])
			}
			for range 100 {
				mother, father, place := population[r.Below(6)], population[r.Below(6)], r.Below(g.Trees())
				others, earlier := g.Size(mother...)-g.Size(mother[place]), bytecode.Tree("earlier")
				out, size := b.Cross(earlier, mother[place], father[place], others, &r)
				switch r.Below(6) {
				case 0, 1:
					out, size = b.Mutate(earlier, mother[place], place, others, r.Below(5), &r)
				case 2:
					out, size = b.Blend(earlier, mother[place], father[place], others, &r)
				}
				child, kept := bytes.CutPrefix(out, earlier)
				if !kept || size != g.Size(child) {
					t.Fatalf("variation appends %q and counts %d nodes", out, size)
				}
				if !bytes.Equal(child, mother[place]) {
					changed++
				}
				if g.Depth(child) == limits.Depth && g.Depth(mother[place]) < limits.Depth {
					deepest++
				}
				mother[place] = child
				mustBeValid(t, g, limits, mother)
			}
		}
		if changed < 5000 || deepest < 50 {
			t.Errorf("of 15000 children only %d differ from their mothers, and %d grow to the limit of depth", changed, deepest)
		}
	}
}

func TestShapesOfFirstTrees(t *testing.T) {
	g, r := mustGrammar(t, mixedPart("+", "1"), 1, bytecode.TreeSpec{Result: "Real"}), random.New(1)
	b := mustBreeder(t, g, roomy)
	for method, want := range map[bytecode.Method]struct{ depths, fullDepths []int }{
		bytecode.Full:   {[]int{5}, []int{5}},
		bytecode.Grow:   {[]int{1, 2, 3, 4, 5}, nil},
		bytecode.Ramped: {[]int{1, 2, 3, 4, 5}, []int{2, 3, 4, 5}},
	} {
		var depths []int
		full := map[int]int{}
		for range 800 {
			tree := create(g, b, method, 5, &r)[0]
			if depths = append(depths, g.Depth(tree)); g.Size(tree) == 2<<g.Depth(tree)-1 {
				full[g.Depth(tree)]++
			}
		}
		if slices.Sort(depths); !slices.Equal(slices.Compact(depths), want.depths) {
			t.Errorf("method %d does not give just the depths %v", method, want.depths)
		}
		for _, depth := range want.fullDepths {
			if full[depth] < 70 {
				t.Errorf("method %d gives %d full trees of depth %d in 800", method, full[depth], depth)
			}
		}
	}
}

func TestCrossoverPoints(t *testing.T) {
	g, r := mustGrammar(t, mixedPart("+", "column"), 1, bytecode.TreeSpec{Result: "Real"}), random.New(1)
	b := mustBreeder(t, g, roomy)
	mother, donor := mustParse(t, g, "(+ x x)")[0], mustParse(t, g, "c1")[0]
	for bias, want := range map[float64]float64{0: 1.0 / 3, 0.9: 0.9} {
		atRoot := 0.0
		b.FunctionBias = bias
		for range 10_000 {
			if child, _ := b.Cross(nil, mother, donor, 0, &r); bytes.Equal(child, donor) {
				atRoot += 1e-4
			}
		}
		if atRoot < want-0.02 || atRoot > want+0.02 {
			t.Errorf("with a bias of %g the function is the point in %.3f of crossovers, want %.3f", bias, atRoot, want)
		}
	}
}

func TestLimitsThatNothingFits(t *testing.T) {
	g := teamGrammar(t)
	for want, limits := range map[string]bytecode.Limits{
		"type Pair needs a depth of 2, but the limit is 1": {Depth: 1, TreeSize: 99, ProgramSize: 99},
		"type Pair needs 6 nodes, but the limit is 5":      {Depth: 9, TreeSize: 5, ProgramSize: 99},
		"a program needs 20 nodes, but the limit is 19":    {Depth: 9, TreeSize: 99, ProgramSize: 19},
	} {
		_, err := bytecode.NewBreeder(g, limits)
		mustMention(t, err, want)
	}
	plain := plainGrammar(t)
	tall := mustParse(t, plain, nested("neg", 18))
	mustMention(t, roomy.Check(plain, tall), "tree 1 has a depth of 18, and the limit is 17")
}
