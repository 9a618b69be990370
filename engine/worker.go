package engine

import (
	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine/internal/lexicase"
	"github.com/pounce-gp/pounce/engine/internal/pareto"
)

// A worker is the scratch memory of one goroutine, and what it has seen.
type worker struct {
	number int
	nursery
	sieve        lexicase.Sieve
	measurements measurements
	pareto       pareto.Sorter

	plans    [broodSize]plan
	sizes    [broodSize]int
	children [broodSize]record
	programs [broodSize]bytecode.Program
	streams  [broodSize]random.Stream
	scores   [broodSize]Score
	batch    Batch
	hopefuls hopefuls

	tally tally // of this generation
	front front // of the whole run, unless generations see samples
}

func newWorker(number int, grammar *bytecode.Grammar, e *Experiment) (w *worker, err error) {
	w = &worker{number: number}
	views := make(bytecode.Program, broodSize*grammar.Trees())
	for i := range w.programs {
		w.programs[i] = views[i*grammar.Trees():][:grammar.Trees():grammar.Trees()]
	}
	w.nursery, err = newNursery(grammar, e)
	return w, err
}

// A tally sums up some individuals.
type tally struct {
	individuals, nodes int64
	finite             int64 // how many have a finite fitness
	fitness            float64
	best               contender // the first born with the best rank
}

// offer must come before the contender is counted.
func (t *tally) offer(c *contender) {
	if t.individuals == 0 || c.rank.beats(t.best.rank) || c.rank == t.best.rank && c.id < t.best.id {
		own := append(t.best.record[:0], c.record...)
		t.best, t.best.record = *c, own
	}
}

// view returns a batch of individuals that exist already.
func (w *worker) view(p *population, slots span, cases Cases) *Batch {
	for i := range slots.len() {
		p.program(w.programs[i], slots.from+i)
	}
	w.batch = Batch{Programs: w.programs[:slots.len()], Cases: cases, Scores: w.scores[:slots.len()]}
	return &w.batch
}
