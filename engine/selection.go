package engine

import (
	"cmp"
	"slices"
	"sort"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine/internal/ordinal"
)

// A Selection is a way to choose parents.
type Selection string

// The selections.
const (
	// ByTournament takes the best of a few, or with a tournament of 0 selects in proportion to fitness.
	ByTournament Selection = "tournament"
	// DoubleTournament prefers the smaller of two such winners.
	DoubleTournament Selection = "double"
	// Lexicase filters the population by one case after another, within a tolerance for each.
	Lexicase Selection = "lexicase"
	// NSGA2 lets parents and children compete on both fitness and size.
	NSGA2 Selection = "nsga2"
	// RandomSearch has no parents: it creates every generation as it does the first.
	RandomSearch Selection = "none"
)

// A selector plans children. Once prepared, workers share it.
type selector struct {
	*Settings
	menu     menu
	custom   bool // whether the experiment has a Variator
	demes    []deme
	parents  *population
	migrants int
	wheel    []float64 // running sums of each deme's weights, for proportionate selection
	grades   []uint8   // nil unless the population is graded
}

// prepare readies the selector for the current population.
func (v *evolution) prepare() {
	s := &v.selector
	s.parents, s.migrants = v.current, s.Settings.migrants(v.generations)
	if s.proportionate() && s.wheel == nil {
		s.wheel = make([]float64, s.Population)
	}
	if s.graded() {
		v.grade()
	}
	v.gang.Do(len(s.demes), func(_, i int) {
		d := &s.demes[i]
		if s.proportionate() {
			s.prepareWheel(d.span, v.Measures.Minimise)
		}
		if s.Elites > 0 && !s.overlaps() {
			s.findElites(d)
		}
	})
}

func (s *Settings) proportionate() bool { return s.Tournament == 0 && s.Selection != Lexicase }

// prepareWheel weighs a fitness as it is or, if lower is better, as Koza's
// 1 / (1 + fitness). If some are negative, all are first raised to make the least 0.
func (s *selector) prepareWheel(d span, minimise bool) {
	fitness := func(first uint64) float64 {
		if minimise {
			return -ordinal.Float(first)
		}
		return ordinal.Float(first)
	}
	least, sum, firsts := 0.0, 0.0, s.parents.firsts[d.from:d.to]
	for _, first := range firsts {
		if first != last.first {
			least = min(least, fitness(first))
		}
	}
	for i, first := range firsts {
		switch {
		case first == last.first:
		case minimise:
			sum += 1 / (1 + (fitness(first) - least))
		default:
			sum += fitness(first) - least
		}
		s.wheel[d.from+i] = sum
	}
}

// findElites keeps twice as many candidates as it needs, so that it sorts seldom.
func (s *selector) findElites(d *deme) {
	prune := func() {
		slices.SortFunc(d.elites, func(a, b int32) int {
			return cmp.Or(int(s.outranks(int(b), int(a)))-int(s.outranks(int(a), int(b))), int(a-b))
		})
		d.elites = d.elites[:s.Elites]
	}
	d.elites = d.elites[:0]
	for slot := d.from; slot < d.to; slot++ {
		if slot-d.from >= 2*s.Elites && s.outranks(slot, int(d.elites[s.Elites-1])) == 0 {
			continue
		}
		if d.elites = append(d.elites, int32(slot)); len(d.elites) == 2*s.Elites {
			prune()
		}
	}
	prune()
}

// home returns the deme of a generation's nth child, and how many it has had before.
// A steady state takes the demes in turn, so that they all advance together.
func (s *selector) home(nth int) (*deme, int) {
	if s.SteadyState {
		return &s.demes[nth%len(s.demes)], nth / len(s.demes)
	}
	d := &s.demes[s.demeOf(nth)]
	return d, nth - d.from
}

// plan chooses the operator and parents of a generation's nth child.
func (s *selector) plan(w *worker, nth int, r *random.Stream) plan {
	if s.Selection == RandomSearch {
		return newPlan(Creation, 0, 0)
	}
	d, nth := s.home(nth)
	if nth < len(d.elites) {
		return newPlan(Elitism, int(d.elites[nth]), int(d.elites[nth]))
	}
	operator := s.operator(r)
	if nth -= len(d.elites); nth < s.migrants {
		operator, d = Migration, d.neighbours[r.Below(len(d.neighbours))]
	}
	mother := s.pick(w, d, r)
	if !operator.mates() {
		return newPlan(operator, mother, mother)
	}
	return newPlan(operator, mother, s.pick(w, d, r))
}

func (s *selector) operator(r *random.Stream) Operator {
	operator := s.menu.draw(r)
	if s.custom && !operator.copies() {
		return Variation
	}
	return operator
}

// sizePressure is the percentage of double tournaments that the smaller wins, as Luke and Panait advise.
const sizePressure = 70

func (s *selector) pick(w *worker, d *deme, r *random.Stream) int {
	switch s.Selection {
	case Lexicase:
		return s.pickByCases(&w.sieve, d, r)
	case NSGA2: // survivors are in order of merit
		best := d.len()
		for range s.Tournament {
			best = min(best, r.Below(d.len()))
		}
		return d.from + best
	case DoubleTournament:
		smaller, larger := s.fittest(d.span, r), s.fittest(d.span, r)
		if s.parents.sizes[larger] < s.parents.sizes[smaller] {
			smaller, larger = larger, smaller
		}
		if float64(r.Float64()*100) < sizePressure {
			return smaller
		}
		return larger
	default:
		return s.fittest(d.span, r)
	}
}

func spin(wheel []float64, r *random.Stream) int {
	total := wheel[len(wheel)-1]
	if total == 0 || !isFinite(total) {
		return r.Below(len(wheel))
	}
	target := float64(r.Float64() * total)
	return sort.Search(len(wheel)-1, func(i int) bool { return wheel[i] > target })
}
