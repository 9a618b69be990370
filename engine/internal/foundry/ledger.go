package foundry

import (
	"time"

	"github.com/pounce-gp/pounce/codegen/vm"
	"github.com/pounce-gp/pounce/engine/internal/timing"
)

type cost = timing.Cost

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

// MayRepayBuild says whether programs are dear enough to be counted one by one.
// While the cost of an episode is unknown, their number must tell.
func MayRepayBuild(programs, cases int, episode timing.Cost) bool {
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
		l.perBuild, l.perNode = cost(p.Linking), timing.CostOf(p.Compiling, nodes)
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
