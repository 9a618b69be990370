package engine

import (
	"context"
	"fmt"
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
