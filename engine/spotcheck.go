package engine

import (
	"context"
	"fmt"
	"math"
)

// rarestSpotCheck is how many episodes the jit plays for each that the VM repeats.
// A VM that is 40 times slower then adds 0.5% to the time.
const rarestSpotCheck = 1 << 13

// A spotChecker picks the episodes of the jit that are played again on the VM:
// many at first, when a fault is likeliest to show, and then ever fewer.
type spotChecker struct {
	checks     int
	wait       int   // episodes until the next
	executions int64 // on the VM, which are no part of the run's work
}

// spotCheck compares one of the current program's scores with the VM's, if it is time to.
func (r *referee[C, W]) spotCheck(ctx context.Context, cases []C) error {
	a := &r.spotChecker
	if a.wait -= len(cases); a.wait > 0 {
		return nil
	}
	a.checks++
	a.wait = min(a.checks*a.checks, rarestSpotCheck)
	k, before := a.checks%len(cases), r.machine.Executions()
	r.fieldOnVM(r.playing)
	want, err := r.playEpisode(ctx, r.machine, &cases[k])
	if a.executions += r.machine.Executions() - before; err != nil || want.Same(r.scores[k]) {
		return err
	}
	return r.inContext(fmt.Errorf("the jit scores an episode as %+v, and the VM as %+v\n"+
		"Run pounce gen again, and check that Start sets all of the world and that a score follows from the case alone. "+
		"If this remains, it is a bug in Pounce, which the back end vm avoids", r.scores[k], want))
}

// Same reports whether two scores have the same bits, but takes any NaN for any other.
func (s Score) Same(other Score) bool {
	same := func(x, y float64) bool {
		return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
	}
	return same(s.Fitness, other.Fitness) && same(s.Extra, other.Extra) && s.Hits == other.Hits
}

// Replay starts a world from one of some cases, lets a function play it in place
// of a back end, and returns its score, which is zero if there is no Score function.
func (p *Episodes[C, W]) Replay(cases Cases, position int, play func(*W)) Score {
	var world W
	c := &cases.(CaseList[C])[position]
	p.Start(&world, c)
	if play(&world); p.Score == nil {
		return Score{}
	}
	return p.Score(&world, c)
}
