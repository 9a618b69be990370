package timing

import "testing"

// runRace returns the share of time that is lost against always choosing the better way.
func runRace(heats int, costs func(heat int) (inLanes, singly Cost)) (lost Cost) {
	var (
		r           Race
		spent, best Cost
	)
	for heat := range heats {
		measured, singly := costs(heat)
		best += min(measured, singly)
		inLanes := r.WantsLanes()
		if !inLanes {
			measured = singly
		}
		r.Record(inLanes, measured)
		spent += measured
	}
	return spent/best - 1
}

func TestRaceFindsTheFasterWay(t *testing.T) {
	const heats = 50_000
	for name, c := range map[string]struct {
		costs    func(heat int) (inLanes, singly Cost)
		mostLost Cost
	}{
		"the jit wins": {func(int) (Cost, Cost) { return 100, 1000 }, 0.006},
		"the VM wins":  {func(int) (Cost, Cost) { return 300, 100 }, 0.02},
		"the VM has a lucky trial": {func(heat int) (Cost, Cost) {
			if heat == firstGap {
				return 100, 10
			}
			return 100, 1000
		}, 0.01},
		"lanes begin to fault": {func(heat int) (Cost, Cost) { return Cost(100 + 500*(heat/(heats/2))), 300 }, 0.03},
	} {
		if lost := runRace(heats, c.costs); lost > c.mostLost {
			t.Errorf("%s: %.1f%% of the time is lost", name, 100*lost)
		}
	}
}
