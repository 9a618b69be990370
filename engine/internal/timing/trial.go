package timing

import (
	"slices"
	"time"
)

// A Trial decides, batch by batch, whether to use a cache of subtrees.
// While the cache is on, a few batches go without it as controls, and
// are timed against the rest. If they prove faster it rests, for longer each time.
type Trial struct {
	batches int // since the last verdict
	// rest is how many batches go without the cache before the next verdict, or 0 while it is on.
	rest int
	// wins counts the verdicts for the cache since it last rested, and losses all against it.
	wins, losses  int
	with, without pace
}

// A pace is the time for a node in each of some batches.
type pace []float64

// perNode is the median, which a busy machine disturbs far less than the mean.
func (p pace) perNode() float64 {
	slices.Sort(p)
	return p[len(p)/2]
}

const (
	// A verdict needs this many controls.
	controls = 8
	// One batch in controlPeriod is a control at first, and fewer as the cache goes on winning.
	controlPeriod = 12
	mostDoublings = 4
	shortestRest  = 256
	// cheapNode is about twice what it takes to find a node in the DAG. Where
	// nodes cost less than this to compute, the cache is not even tried.
	cheapNode = float64(70 * time.Nanosecond)
	// coldAllowance is how much slower the cache may be while it fills.
	coldAllowance = 1.3
)

// NewTrial starts with a short rest, since a first generation repeats little.
func NewTrial() *Trial { return &Trial{rest: 4 * controls} }

func (t *Trial) period() int { return controlPeriod << min(t.wins, mostDoublings) }

// UseCache says what the next batch should do.
func (t *Trial) UseCache() bool { return t.rest == 0 && t.batches%t.period() != t.period()-1 }

// Record takes the time of a batch that did as UseCache said.
func (t *Trial) Record(elapsed time.Duration, nodes int) {
	side := &t.without
	if t.UseCache() {
		side = &t.with
	}
	*side = append(*side, float64(elapsed)/float64(max(nodes, 1)))
	t.batches++
	if t.rest == 0 && t.batches == controls*t.period() {
		t.judge()
	} else if t.batches == t.rest {
		if t.without.perNode() >= cheapNode {
			t.rest = 0
		}
	} else {
		return
	}
	t.batches, t.with, t.without = 0, t.with[:0], t.without[:0]
}

func (t *Trial) judge() {
	limit := t.without.perNode()
	if t.wins == 0 {
		limit *= coldAllowance
	}
	if t.with.perNode() <= limit {
		t.wins++
	} else {
		t.rest, t.wins, t.losses = shortestRest<<min(2*t.losses, mostDoublings), 0, t.losses+1
	}
}
