package rendezvous

import (
	"testing"

	"github.com/pounce-gp/pounce/engine/domaintest"
)

func TestBadCases(t *testing.T) {
	domaintest.RefusesCases(t, Experiments()[0], "1 2 -3 4", map[string]string{
		"1 2 3":         "4 fields",
		"1,2,3,4":       "not 1",
		"1 2 3 x":       `"x" is not a whole number`,
		"1 2 3 4.5":     `"4.5"`,
		"1 2 3 NaN":     `"NaN"`,
		"1 2 3 1000001": "within ±1000000",
	})
}

func FuzzCases(f *testing.F) {
	domaintest.FuzzCases(f, Experiments()[0], "1 2 -3 4", "5 5 5 5\n0 0 0 1", "-1e6 -1e6 1e6 1e6")
}
