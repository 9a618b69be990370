package desert

import (
	"slices"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

// sorter takes each stray grain east to its column, and then north to a free cell.
const sorter = "(if= carrying 0 (if= under 0 Wander (if= under x Wander PickUp)) (if= carrying x (if= under 0 Drop North) East))"

func TestASorterSolvesMostDeserts(t *testing.T) {
	e := Experiments()[0]
	grammar, err := e.Grammar()
	domaintest.Must(t, err)
	program, err := grammar.Parse(sorter)
	domaintest.Must(t, err)
	got, err := engine.Evaluate(t.Context(), e, []bytecode.Program{program}, e.TestCases(), true)
	domaintest.Must(t, err)
	if got.Scores[0].Hits < e.Settings.Testing*3/4 {
		t.Errorf("it scores %+v", got.Scores[0])
	}
	for _, s := range got.PerCase[0] {
		if (s.Hits == 1) != (s.Fitness == 0) {
			t.Errorf("a desert scores %+v", s)
		}
	}
}

func TestBackEndsAgreeWithPlainGoAndNoGrainIsLost(t *testing.T) {
	e := Experiments()[0]
	grammar, err := e.Grammar()
	domaintest.Must(t, err)
	programs, cases := domaintest.RandomPrograms(t, e, 40, 5), e.DrawCases(9, 1)
	want := make([][]engine.Score, len(programs))
	for i, program := range programs {
		decide, err := engine.Controller[Ant, Action](e, grammar.Format(program))
		domaintest.Must(t, err)
		for _, w := range cases.(engine.CaseList[World]) {
			for !w.Step(decide) {
			}
			if counts := grains(&w); counts != [colours]int{side, side, side} {
				t.Fatalf("%s leaves %v grains", grammar.Format(program), counts)
			}
			want[i] = append(want[i], score(&w, nil))
		}
	}
	for _, backend := range domaintest.Backends() {
		got, err := domaintest.Evaluate(t, *e, backend, programs, cases)
		if domaintest.Must(t, err); !slices.EqualFunc(got.PerCase, want, slices.Equal) {
			t.Errorf("the %s gives\n%v\nwant\n%v", backend, got.PerCase, want)
		}
	}
}

// grains counts those of each colour, on the ground or carried.
func grains(w *World) [colours]int {
	var counts [1 + colours]int
	for cell := range int32(side * side) {
		counts[w.Sand.At(cell/side, cell%side)]++
	}
	for _, a := range w.Ants {
		counts[a.Carrying]++
	}
	return [colours]int(counts[1:])
}
