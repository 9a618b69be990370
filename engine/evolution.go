package engine

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/engine/internal/arena"
	"github.com/pounce-gp/pounce/engine/internal/gang"
	"github.com/pounce-gp/pounce/engine/internal/lexicase"
)

// An evolution is the state of a run between generations.
type evolution struct {
	*Experiment
	grammar  *bytecode.Grammar
	seeds    []bytecode.Program
	sampler  sampler
	selector selector
	budget   budget
	crew     crew
	gang     *gang.Gang
	workers  []*worker
	// demeMembers has the member of the team that each deme breeds, in co-evolution.
	demeMembers []int

	pool arena.Pool
	// current is the last complete generation, and next the one being made.
	current, next *population
	litter        *population // for a steady state
	register      *register   // nil unless births are reported
	sums          []float64   // of each brood's fitness
	counts        []int32     // for sorting plans
	// lost is whether a generation that was not completed has used up the current one.
	lost bool
	// measured is whether the current generation has had its errors since birth, which a resumed one has not.
	measured bool

	dataHash string // once it is needed
	started  time.Time
	pace     time.Duration // of the last generation
	outcome
	bestProgram bytecode.Program // the champion's
}

// An outcome is what a run has achieved, apart from its population.
type outcome struct {
	generations        int // that are complete
	individuals, nodes int64
	latest             tally
	champion           contender
	front              front
	earlier            Usage // before the run was resumed
}

func newEvolution(e *Experiment, o *options) (_ *evolution, err error) {
	defer catch(&err)
	s := &e.Settings
	if err := cmp.Or(s.Check(), e.checkCases()); err != nil {
		return nil, err
	}
	// Declaring the options writes their variables, which another run may be reading.
	if o.checkpoints != nil || o.saved != nil {
		if err := e.checkNames(); err != nil {
			return nil, err
		}
	}
	grammar, err := e.Grammar()
	if err != nil {
		return nil, err
	}
	v := &evolution{Experiment: e, grammar: grammar, started: time.Now(), sampler: newSampler(e)}
	v.selector = selector{Settings: s, menu: s.menu(), demes: newDemes(s)}
	v.selector.custom = e.NewVariator != nil
	if v.demeMembers, err = e.assignDemes(grammar); err != nil {
		return nil, err
	}
	if s.DynamicSubset > 0 && !v.sampler.samplesTraining() {
		return nil, errors.New("dynamic-subset needs a sample that is smaller than the training set")
	}
	if err := v.checkChallenge(o); err != nil {
		return nil, err
	}
	for number := range s.workers(broods(s.Population)) {
		w, err := newWorker(number, grammar, e)
		if err != nil {
			return nil, err
		}
		v.workers = append(v.workers, w)
	}
	if err := v.parseSeeds(); err != nil {
		return nil, err
	}
	if o.births != nil {
		v.register = &register{Arena: arena.New(&v.pool, len(v.workers))}
	}
	if err := v.admit(); err != nil {
		return nil, err
	}
	if v.crew, err = newCrew(e, grammar, len(v.workers), v.budget.caches, o); err != nil {
		return nil, err
	}
	v.allocate()
	v.gang = gang.New(len(v.workers))
	return v, nil
}

func (v *evolution) parseSeeds() error {
	for i, text := range v.Seeds {
		seed, err := v.grammar.Parse(text)
		if err == nil {
			v.workers[0].fixed.impose(seed)
			err = v.Settings.limits().Check(v.grammar, seed)
		}
		if err != nil {
			return fmt.Errorf("seed program %d: %w", i+1, err)
		}
		v.seeds = append(v.seeds, seed)
	}
	return nil
}

func (v *evolution) allocate() {
	s := &v.Settings
	v.current, v.sums = v.newPopulation(s.Population), make([]float64, broods(s.Population))
	if s.Selection == NSGA2 {
		v.next = v.newPopulation(2 * s.Population)
	} else {
		v.next = v.newPopulation(s.Population)
	}
	if s.Selection == Lexicase {
		v.current.errors = lexicase.NewTable(s.Population, v.lexicaseCases())
		if v.next.errors = v.current.errors; v.measuresAtBirth() {
			v.next.errors = lexicase.NewTable(s.Population, v.lexicaseCases())
		}
	}
	if s.SteadyState {
		v.litter = v.newPopulation(broods(min(s.Litter, s.Population)) * broodSize)
	}
	if v.register != nil {
		v.register.entries = make([]entry, s.Population)
	}
}

func (v *evolution) close() error {
	v.gang.Dismiss()
	return v.crew.close()
}

// intact reports whether there is a complete generation.
func (v *evolution) intact() bool { return v.generations > 0 && !v.lost }
