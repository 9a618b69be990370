package lexicase

import (
	"math"
	"slices"
	"testing"

	"github.com/pounce-gp/pounce/bytecode/random"
)

func TestSpecialistsArePickedAndEqualsShare(t *testing.T) {
	// Slots 0 and 1 are equal. Slot 3 has the best mean but is best at nothing; slot 4 is within the tolerance of slot 2.
	errors := [][]float32{{0, 9}, {0, 9}, {9, 0}, {2, 2}, {9.25, 0.25}, nil, {float32(math.NaN()), float32(math.Inf(-1))}}
	table := NewTable(len(errors), 2)
	for slot, own := range errors {
		table.Set(slot, own)
	}
	table.tolerances = []float32{0.5, 0.5}
	var pool Pool
	pool.Fill(table, 0, len(errors))
	for c := range 2 {
		pool.Arrange(new(Sieve), c)
	}
	const picks = 40_000
	r, s, got := random.New(3), new(Sieve), make([]float64, len(errors))
	for range picks {
		got[pool.Draw(pool.Filter(s, &r), &r)] += 1.0 / picks
	}
	near := func(a, b float64) bool { return math.Abs(a-b) < 0.01 }
	if want := []float64{0.25, 0.25, 0.25, 0, 0.25, 0, 0}; !slices.EqualFunc(got, want, near) {
		t.Errorf("got %.3f, want %.3f", got, want)
	}
}

func TestToleranceIsTheMedianAbsoluteDeviation(t *testing.T) {
	if got := new(Sieve).spread([]float32{9, 1, 2, worst, 4, 100, 1, 6}); got != 3 {
		t.Errorf("got %g, want 3", got)
	}
}
