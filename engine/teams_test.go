package engine_test

import (
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/engine"
)

// crossed returns the trees of each child of a generation that crossover alone has made.
func crossed(t *testing.T, e *engine.Experiment, p *recorder) (children [][]string) {
	e.Settings.Mutation, e.Settings.Reproduction = 0, 0
	p.run(t, t.Context(), e)
	for _, child := range p.generations[1] {
		children = append(children, strings.Split(child.text, " | "))
	}
	return children
}

func TestOnlyFreeBreedingMixesMembers(t *testing.T) {
	for _, free := range []bool{false, true} {
		// Each of the four trees has a terminal of its own.
		e, p := recorded(indifferent, "(f a a) | (f b b) | (f c c) | (f d d)")
		e.Trees, e.Team = []bytecode.TreeSpec{{Name: "G", Result: "T"}, {}}, []int{0, 1, 1}
		e.Settings.FreeBreeding = free
		var seen [4]string
		for _, child := range crossed(t, e, p) {
			for place, tree := range child {
				seen[place] += tree
			}
		}
		for place, text := range seen {
			for from, terminal := range "abcd" {
				if got, want := strings.ContainsRune(text, terminal), from == place || free && from%2 == place%2; got != want {
					t.Errorf("with free breeding %t, whether tree %d gets grafts from tree %d is %t", free, place, from, got)
				}
			}
		}
	}
}

func TestCrossingOneTreeOrAll(t *testing.T) {
	for _, all := range []bool{false, true} {
		e, p := recorded(indifferent, "(f a a) | (f a a) | (f a a)", "(f b b) | (f b b) | (f b b)")
		e.Team, e.Settings.CrossAll = []int{0, 1, 2}, all
		most, places := 0, map[int]bool{}
		for _, child := range crossed(t, e, p) {
			changed := 0
			for place, tree := range child {
				if tree != "(f a a)" && tree != "(f b b)" {
					changed, places[place] = changed+1, true
				}
			}
			most = max(most, changed)
		}
		if want := map[bool]int{false: 1, true: 3}[all]; most != want || len(places) != 3 {
			t.Errorf("with cross-all %t a child has up to %d new trees, at the places %v", all, most, places)
		}
	}
}

func TestARunHoldsItsLimits(t *testing.T) {
	e, p := recorded(countsA)
	e.Team = []int{0, 1, 2}
	s := &e.Settings
	s.Generations, s.Mutation, s.FreeBreeding, s.MaxDepth, s.MaxTree, s.MaxTotal = 25, 30, true, 4, 21, 45
	result := p.run(t, t.Context(), e)
	limits := bytecode.Limits{Depth: s.MaxDepth, TreeSize: s.MaxTree, ProgramSize: s.MaxTotal}
	for g := range s.Generations {
		for text := range p.texts(g) {
			program, err := p.grammar.Parse(text)
			if err == nil {
				err = limits.Check(p.grammar, program)
			}
			if err != nil {
				t.Fatalf("%s: %v", text, err)
			}
		}
	}
	if result.Size != s.MaxTotal {
		t.Errorf("size is rewarded, but the best is only %s", result.Text)
	}
}
