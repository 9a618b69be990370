package foundry

import (
	"maps"
	"slices"
	"testing"
	"time"
)

func TestWhatIsWorthBuilding(t *testing.T) {
	// An episode takes 1 µs. With one worker a build then needs 900,000 episodes, and each node 240 more.
	l := firstLedger
	l.recordPlay(false, 1000, time.Millisecond)
	for name, c := range map[string]struct {
		waiting map[string]*prospect
		workers int
		want    []string
	}{
		"too few episodes":       {map[string]*prospect{"a": {nodes: 100, left: 920_000}}, 1, nil},
		"just enough":            {map[string]*prospect{"a": {nodes: 100, left: 930_000}}, 1, []string{"a"}},
		"done before the build":  {map[string]*prospect{"a": {nodes: 100, left: 930_000}}, 8, nil},
		"one that keeps playing": {map[string]*prospect{"a": {nodes: 100, left: 100, earlier: 930_000}}, 1, []string{"a"}},
		"two share a build": {
			map[string]*prospect{"a": {nodes: 9, left: 500_000}, "b": {nodes: 9, left: 500_000}, "large": {nodes: 3000, left: 500_000}}, 1, []string{"a", "b"},
		},
	} {
		if got := slices.Sorted(maps.Keys(l.worthBuilding(c.waiting, c.workers))); !slices.Equal(got, c.want) {
			t.Errorf("%s: %q are built, want %q", name, got, c.want)
		}
	}
}
