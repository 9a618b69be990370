package engine

import (
	"fmt"
	"math/bits"
	"time"

	"github.com/pounce-gp/pounce/codegen/vm"
)

// This file is all that chooses among the back ends under [Auto]. It may rest
// on timing, since they all give the same bits.

// A cost is the nanoseconds for one of something: an episode, or a node to compile.
type cost float64

func costOf(d time.Duration, count int) cost { return cost(d) / cost(max(count, 1)) }

// follow moves an average towards a new measurement. One that was held up by
// another process counts for no more than twice the average.
func (c *cost) follow(measured cost) {
	if *c == 0 {
		*c = measured
	}
	*c += (min(measured, 2**c) - *c) / 8
}

// A race chooses between playing cases in lanes and singly. The jit leads at
// first. Now and then the other way gets one heat as a trial, and leads if it wins.
type race struct {
	singlyLeads bool
	leader      cost
	won, lost   cost // in the trial that last changed the lead
	heats, gap  int  // since the last trial, and between trials
}

const (
	firstGap = 256
	leastGap = 8
	// trialShare is the share of the time that trials which lose may waste.
	trialShare = 0.005
	// winningRatio keeps noise from changing the lead.
	winningRatio = 0.8
)

// races has a race for each order of magnitude of the cases, since few fill few lanes.
type races [9]race

func (r *races) over(cases int) *race { return &r[min(bits.Len(uint(cases-1)), len(r)-1)] }

func (r *race) wantsLanes() bool {
	if r.gap == 0 {
		r.gap = firstGap
	}
	return r.singlyLeads == (r.heats >= r.gap)
}

// record takes the cost of a heat's episodes, and reports whether the lead has changed.
func (r *race) record(inLanes bool, measured cost) bool {
	if inLanes != r.singlyLeads {
		r.heats++
		r.leader.follow(measured)
		return false
	}
	if measured < winningRatio*r.leader {
		// The win may be luck, so it is measured afresh and the next trial comes soon.
		*r = race{singlyLeads: !r.singlyLeads, won: measured, lost: r.leader, gap: leastGap}
		return true
	}
	r.heats, r.gap = 0, max(leastGap, int(min((measured/(r.leader+1)-1)/trialShare, cost(8*r.gap))))
	return false
}

// verdict says why the jit does not lead, or is nil if it does.
func (r *race) verdict(cases int) error {
	if !r.singlyLeads {
		return nil
	}
	return fmt.Errorf("on %d cases at a time it took %v an episode, against %v without it", cases, time.Duration(r.lost), time.Duration(r.won))
}

// A ledger has the measured costs that say when a plugin pays.
type ledger struct {
	// Recent episodes and their time, on the VM and in plugins.
	vm, plugin account
	// A build costs perBuild, and perNode for each node.
	perBuild, perNode cost
}

type account struct{ time, episodes cost }

// firstLedger has cautious guesses, which stand until a build has been timed.
var firstLedger = ledger{perBuild: cost(300 * time.Millisecond), perNode: cost(80 * time.Microsecond)}

const (
	// guessedSaving is the share of the VM's time that a plugin is taken to save, until one has run.
	guessedSaving = 0.5
	// accountSpan is about how much of the latest time an account covers.
	accountSpan = cost(time.Second)
	// leastTimedNodes is the smallest build whose time says more about its nodes than about the domain.
	leastTimedNodes = 2000
	// leastWatchedTime is the least for a program's cases at which it could ever repay a build.
	leastWatchedTime = cost(200 * time.Microsecond)
)

// mayRepayBuild says whether programs are dear enough to be counted one by one.
// While the cost of an episode is unknown, their number must tell.
func mayRepayBuild(programs, cases int, episode cost) bool {
	if episode == 0 {
		return cases >= 32 && programs <= 1<<16
	}
	return episode*cost(cases) >= leastWatchedTime
}

// reviewAfter is the time on the VM between calls of worthBuilding, which keeps their cost under 1%.
func reviewAfter(programs int) time.Duration {
	return 10*time.Millisecond + time.Duration(programs)*10*time.Microsecond
}

func (l *ledger) recordPlay(inPlugin bool, episodes int, took time.Duration) {
	a := &l.vm
	if inPlugin {
		a = &l.plugin
	}
	if a.time > accountSpan {
		a.time, a.episodes = a.time/2, a.episodes/2
	}
	a.time, a.episodes = a.time+cost(took), a.episodes+cost(episodes)
}

func (l *ledger) recordBuild(p *vm.Plugin, nodes int) {
	switch {
	case p.Linking == 0: // it was built before
	case nodes < leastTimedNodes:
		l.perBuild = cost(p.Linking + p.Compiling)
	default:
		l.perBuild, l.perNode = cost(p.Linking), costOf(p.Compiling, nodes)
	}
}

// worthBuilding returns the programs that repay their own nodes, if together they repay a build.
func (l *ledger) worthBuilding(waiting map[string]*prospect, workers int) map[string]*prospect {
	episode, saving := l.vm.time/l.vm.episodes, cost(guessedSaving)
	if l.plugin.episodes > 0 {
		saving = max(1-l.plugin.time/l.plugin.episodes/episode, 0)
	}
	// What the workers play during a build is not sped up by it.
	price := 1 + saving*cost(workers)
	hot, profit := map[string]*prospect{}, -price*l.perBuild
	for key, p := range waiting {
		// A program that has lasted is taken to last as long again.
		if gain := saving*episode*cost(p.left+p.earlier) - price*l.perNode*cost(p.nodes); gain > 0 {
			hot[key], profit = p, profit+gain
		}
	}
	if profit <= 0 {
		return nil
	}
	return hot
}
