package engine

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/dustin/go-humanize"

	"github.com/pounce-gp/pounce/engine/internal/pareto"
	"github.com/pounce-gp/pounce/engine/internal/ram"
)

const (
	// memoryShare is the part of the machine, or of the limits on the process, that a run may fill by default.
	memoryShare = 0.75
	// mostCacheBytes is what the caches of all workers may hold together.
	mostCacheBytes = 256 << 20
	// processBytes allows for the program itself, its garbage and the buffers of a checkpoint.
	processBytes = 64 << 20
	// workerBytes allows for a worker's scratch memory, open pages and machine code.
	workerBytes = 4 << 20
	// A generation with more bytes of genomes than this is not kept while the next is bred.
	consumeAbove = 48 << 20
	// These are the most genomes held at once, in generations, with some slack for the ends of pages.
	keepingLoad, consumingLoad, paretoLoad, steadyLoad = 2.1, 1.35, 3.15, 4.2
	// forecastBroods is how many are bred to learn how large the children will be.
	forecastBroods = 16
	// forecastBytes ends that sooner for huge children, since it cannot be interrupted.
	forecastBytes = 1 << 20
)

func (s *Settings) memory() int64 {
	return cmp.Or(s.Memory, int64(memoryShare*float64(ram.Limit())))
}

// A budget divides a run's memory, in bytes.
type budget struct {
	total  int64
	fixed  int64 // for the process, workers and slots
	caches int64
}

// errOutOfMemory stops a run whose genomes have outgrown the budget.
var errOutOfMemory = errors.New("the population has outgrown the memory")

func (b *budget) check(genomes int64) error {
	if b.fixed+genomes > b.total {
		return b.exhausted()
	}
	return nil
}

func (b *budget) exhausted() error {
	return fmt.Errorf("%w: it needs more than the %s that it may use; raise memory, or lower max-total or max-depth in a new run",
		errOutOfMemory, bytesText(b.total))
}

func bytesText(bytes int64) string { return humanize.IBytes(uint64(bytes)) }

// individualBytes is what a run allocates for each individual, apart from its genome.
func (v *evolution) individualBytes() int64 {
	s, bytes := &v.Settings, 2*v.slotBytes()+1
	switch {
	case s.Selection == NSGA2:
		bytes += v.slotBytes() + 2*pareto.Bytes
	case s.Selection == Lexicase:
		const grouping = 56
		table := 4*int64(v.lexicaseCases()) + 8
		if bytes += table + grouping; v.measuresAtBirth() {
			bytes += table
		}
	case s.proportionate():
		bytes += 8
	case s.graded():
		bytes++
	}
	if v.register != nil {
		bytes += birthBytes
	}
	return bytes
}

func (v *evolution) canConsume() bool {
	return v.Settings.Population > orderedAbove && v.Settings.Selection != NSGA2
}

// genomeBytes returns the most that is held while generations of some bytes are bred.
func (v *evolution) genomeBytes(generation float64, consuming bool) int64 {
	load := keepingLoad
	switch {
	case consuming:
		load = consumingLoad
	case v.Settings.Selection == NSGA2:
		load = paretoLoad
	case v.Settings.SteadyState:
		load = steadyLoad
	}
	if v.register != nil {
		load++
	}
	return int64(generation * load)
}

// forecast breeds some of the generation's children without scoring them, and returns the bytes that all will need.
func (v *evolution) forecast(g *season) float64 {
	w, all := v.workers[0], span{0, v.Settings.Population}
	bytes, count := 0, 0
	for brood := 0; brood < broods(all.to) && bytes < forecastBytes; brood += 1 + broods(all.to)/forecastBroods {
		children := all.piece(brood, broodSize)
		v.plan(w, g, children)
		v.conceive(w, g, children)
		bytes, count = bytes+len(w.records), count+children.len()
	}
	return float64(bytes) / float64(count) * float64(all.to)
}

// admit sets the budget, or refuses a run whose first generations cannot fit.
func (v *evolution) admit() error {
	b, population := &v.budget, int64(v.Settings.Population)
	b.total = v.Settings.memory()
	base := min(processBytes, b.total/8) + int64(len(v.workers))*workerBytes
	b.fixed = base + population*v.individualBytes()
	generation := v.forecast(&season{streams: v.streams()})
	need := b.fixed + v.genomeBytes(generation, v.canConsume())
	if need <= b.total {
		b.caches = min(mostCacheBytes, (b.total-need)/2)
		return nil
	}
	refusal := fmt.Sprintf("a population of %d needs about %s of memory, and there is %s", population, bytesText(need), bytesText(b.total))
	// The margin allows for the error of the forecast, which would breed other slots.
	const margin = 0.95
	fitting := func(load int64) int64 {
		return int64(margin * float64(b.total-base) / float64(load-base) * float64(population))
	}
	fits := fitting(need)
	if v.canConsume() && fits <= orderedAbove {
		fits = min(orderedAbove, fitting(b.fixed+v.genomeBytes(generation, false)))
	}
	if fits < 1 {
		return fmt.Errorf("%s; raise memory", refusal)
	}
	return fmt.Errorf("%s; raise memory, or use a population of at most %d", refusal, fits)
}

// makeRoom decides whether a generation consumes its parents, sheds the caches if
// they are in the way, and fails if even that is not enough.
func (v *evolution) makeRoom(g *season) error {
	const growth = 8 // more than this in one generation is left to the check after each brood
	b, parents := &v.budget, float64(v.current.Written())
	g.consuming = v.canConsume() && parents > consumeAbove
	if b.fixed+b.caches+v.genomeBytes(growth*parents, false) <= b.total {
		return nil
	}
	generation := v.forecast(g)
	if !v.Settings.SteadyState { // whose arena also holds the dead
		generation = max(generation, parents)
	}
	if v.canConsume() && b.fixed+b.caches+v.genomeBytes(generation, false) > b.total {
		g.consuming = true
	}
	need := v.genomeBytes(generation, g.consuming)
	if spare := b.total - b.fixed - max(need, v.pool.Held()); b.caches > 0 && spare < b.caches {
		b.caches = max(0, spare/2)
		for _, evaluator := range v.crew {
			evaluator.LimitCache(int(b.caches) / len(v.crew))
		}
		debug.FreeOSMemory()
	}
	return b.check(need)
}
