package rendezvous

import (
	"testing"

	"github.com/pounce-gp/pounce/domains/internal/domaintest"
)

func TestBackEndsMatchGo(t *testing.T) {
	reference := domaintest.Reference[Case, World, Vehicle, Direction]{Step: (*World).Step, Primitives: domaintest.Primitives{
		"North": North, "NorthEast": NorthEast, "East": East, "SouthEast": SouthEast,
		"South": South, "SouthWest": SouthWest, "West": West, "NorthWest": NorthWest,
		"GetX": GetX, "GetY": GetY, "RecvA": RecvA, "RecvB": RecvB, "SendA": SendA, "SendB": SendB,
		"Add": Add, "Sub": Sub, "GE": GE, "LT": LT, "If": If,
	}}
	e := Experiments()[0]
	if tally := reference.Check(t, e, domaintest.RandomPrograms(t, e, 100, 6), e.DrawCases(11, 1)); tally.Panicked > 0 {
		t.Errorf("%d episodes panic", tally.Panicked)
	}
}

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
