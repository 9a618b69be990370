package engine

import "testing"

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
