package pursuit

import (
	"slices"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

func TestDrawnCasesComeInPairs(t *testing.T) {
	cases := Experiments()[0].DrawCases(2000, 1).(engine.CaseList[Case])
	rests := 0
	for pair := range slices.Chunk(cases, 2) {
		still, moving := pair[0], pair[1]
		if still.Start != moving.Start || still.Start[prey] != (Cell{15, 15}) {
			t.Fatalf("a pair starts at %v and %v", still.Start, moving.Start)
		}
		for i, cell := range still.Start {
			if slices.Contains(still.Start[:i], cell) {
				t.Fatalf("two agents share a cell in %v", still.Start)
			}
		}
		for i := range cycles {
			if still.Walk[i] != Here {
				t.Fatalf("the still prey walks %v", still.Walk)
			}
			if moving.Walk[i] == Here {
				rests++
			}
		}
	}
	if rests < 4700 || rests > 5300 {
		t.Errorf("the moving prey rests in %d of 50000 cycles, want a tenth", rests)
	}
}

var (
	someWalk = " " + strings.Repeat("NESWH", 10)
	someCase = "0 0 1 0 29 29 3 4 15 15" + someWalk
)

func TestBadCases(t *testing.T) {
	domaintest.RefusesCases(t, Experiments()[0], someCase, map[string]string{
		"0 0 1 0 2 0 3 0 15 15":                "11 fields",
		someCase + " 7":                        "not 12",
		"0 0 1 0 30 0 3 0 15 15" + someWalk:    `"30" is not a whole number from 0 to 29`,
		"0 0 1 0 -1 0 3 0 15 15" + someWalk:    `"-1"`,
		"0 0 1 0 2.5 0 3 0 15 15" + someWalk:   `"2.5"`,
		"0 0 1 0 NaN 0 3 0 15 15" + someWalk:   `"NaN"`,
		"0 0 1 0 15 15 3 0 15 15" + someWalk:   "agents 2 and 4 start in one cell",
		someCase + "N":                         "50 letters",
		strings.Replace(someCase, "W", "X", 1): "50 letters",
	})
}

func FuzzCases(f *testing.F) {
	domaintest.FuzzCases(f, Experiments()[6], someCase, "14 15 16 15 15 14 15 16 15 15"+strings.ToLower(someWalk))
}
