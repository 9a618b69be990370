package serengeti

import (
	"testing"

	"github.com/pounce-gp/pounce/engine/domaintest"
)

func TestBackEndsMatchGoWithLateKills(t *testing.T) {
	for _, e := range Experiments() {
		domaintest.Must(t, e.Set("late-kill", "true"))
		if tally := pounceReference.Check(t, e, domaintest.RandomPrograms(t, e, 12, 5), e.DrawCases(9, 1)); tally.Panicked > 0 {
			t.Errorf("%d episodes of %s panic", tally.Panicked, e.Name)
		}
	}
}

const someCase = "0 0 1.5 2 14.9 3 7 7 4 4 18446744073709551615"

func TestBadCases(t *testing.T) {
	domaintest.RefusesCases(t, Experiments()[0], someCase, map[string]string{
		"0 0 4 4 1":               "11 fields",
		"0 0 1 2 3 4 5 6 7 x 1":   `"x" is not a number`,
		"0 0 1 2 3 4 5 6 7 NaN 1": `"NaN"`,
		"0 0 1 2 3 4 5 6 7 1e7 1": "within ±1000000",
		"0 0 1 2 3 4 5 6 7 8 -1":  `the seed "-1"`,
		someCase + "0":            "2^64 - 1",
	})
}

func FuzzCases(f *testing.F) {
	domaintest.FuzzCases(f, Experiments()[0], someCase, "1 1 1 1 1 1 1 1 1 1 0", "-1e6 1e-40 0 0 7.5 7.5 15 15 0 1e-23 5")
}
