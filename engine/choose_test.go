package engine

import (
	"maps"
	"slices"
	"testing"
	"time"
)

// runRace returns the share of time that is lost against always choosing the better way.
func runRace(heats int, costs func(heat int) (inLanes, singly cost)) (lost cost) {
	var (
		r           race
		spent, best cost
	)
	for heat := range heats {
		measured, singly := costs(heat)
		best += min(measured, singly)
		inLanes := r.wantsLanes()
		if !inLanes {
			measured = singly
		}
		r.record(inLanes, measured)
		spent += measured
	}
	return spent/best - 1
}

func TestRaceFindsTheFasterWay(t *testing.T) {
	const heats = 50_000
	for name, c := range map[string]struct {
		costs    func(heat int) (inLanes, singly cost)
		mostLost cost
	}{
		"the jit wins": {func(int) (cost, cost) { return 100, 1000 }, 0.006},
		"the VM wins":  {func(int) (cost, cost) { return 300, 100 }, 0.02},
		"the VM has a lucky trial": {func(heat int) (cost, cost) {
			if heat == firstGap {
				return 100, 10
			}
			return 100, 1000
		}, 0.01},
		"lanes begin to fault": {func(heat int) (cost, cost) { return cost(100 + 500*(heat/(heats/2))), 300 }, 0.03},
	} {
		if lost := runRace(heats, c.costs); lost > c.mostLost {
			t.Errorf("%s: %.1f%% of the time is lost", name, 100*lost)
		}
	}
}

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
