package lanemath

import (
	"math"
	"testing"
)

func TestAForkIsTheDrawsThatItsParentSkips(t *testing.T) {
	parent, plain := Rand(7), Rand(7)
	fork := parent.Fork()
	for i := range 1 << 16 {
		if got, want := fork.Uint32(), plain.Uint32(); got != want {
			t.Fatalf("draw %d of the fork is %d, want %d", i, got, want)
		}
	}
	if parent != plain {
		t.Errorf("the parent is at %d, want %d", parent, plain)
	}
}

func TestDirectionsAreUnitVectorsAllRoundTheCircle(t *testing.T) {
	const draws, sectors = 1 << 20, 16
	var counts [sectors]int
	r := Rand(1)
	for range draws {
		x, y := r.Direction()
		if length := math.Hypot(float64(x), float64(y)); math.Abs(length-1) > 1e-5 {
			t.Fatalf("(%g, %g) has length %g", x, y, length)
		}
		counts[int((math.Atan2(float64(y), float64(x))/math.Pi+1)/2*sectors)%sectors]++
	}
	for sector, count := range counts {
		if share := float64(count) * sectors / draws; math.Abs(share-1) > 0.02 {
			t.Errorf("sector %d has %.3f times its share", sector, share)
		}
	}
}
