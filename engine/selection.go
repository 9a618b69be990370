package engine

import (
	"cmp"
	"slices"
	"sort"

	"github.com/pounce-gp/pounce/bytecode/random"
)

// A selector picks parents. Once prepared, workers share it.
type selector struct {
	ranks      []rank
	tournament int
	wheel      []float64 // running sums of the weights, for proportionate selection
	elites     []int32
}

func (s *selector) prepare(ranks []rank, settings *Settings, minimise bool) {
	s.ranks, s.tournament = ranks, settings.Tournament
	if s.tournament == 0 {
		s.prepareWheel(minimise)
	}
	if s.elites = s.elites[:0]; settings.Elites > 0 {
		s.findElites(settings.Elites)
	}
}

// prepareWheel weighs a fitness as it is or, if lower is better, as Koza's
// 1 / (1 + fitness). If some are negative, all are first raised to make the least 0.
func (s *selector) prepareWheel(minimise bool) {
	fitness := func(r rank) float64 {
		if minimise {
			return -r.first
		}
		return r.first
	}
	least, sum := 0.0, 0.0
	for _, r := range s.ranks {
		if r != last {
			least = min(least, fitness(r))
		}
	}
	s.wheel = s.wheel[:0]
	for _, r := range s.ranks {
		switch {
		case r == last:
		case minimise:
			sum += 1 / (1 + (fitness(r) - least))
		default:
			sum += fitness(r) - least
		}
		s.wheel = append(s.wheel, sum)
	}
}

// findElites keeps twice as many candidates as it needs, so that it sorts seldom.
func (s *selector) findElites(count int) {
	prune := func() {
		slices.SortFunc(s.elites, func(a, b int32) int {
			return cmp.Or(cmp.Compare(s.ranks[b].first, s.ranks[a].first), cmp.Compare(s.ranks[b].second, s.ranks[a].second), int(a-b))
		})
		s.elites = s.elites[:count]
	}
	for slot, r := range s.ranks {
		if slot >= 2*count && !r.beats(s.ranks[s.elites[count-1]]) {
			continue
		}
		if s.elites = append(s.elites, int32(slot)); len(s.elites) == 2*count {
			prune()
		}
	}
	prune()
}

func (s *selector) pick(r *random.Stream) int {
	if s.tournament == 0 {
		return s.spin(r)
	}
	best := r.Below(len(s.ranks))
	for range s.tournament - 1 {
		if rival := r.Below(len(s.ranks)); s.ranks[rival].beats(s.ranks[best]) {
			best = rival
		}
	}
	return best
}

func (s *selector) spin(r *random.Stream) int {
	total := s.wheel[len(s.wheel)-1]
	if total == 0 || !isFinite(total) {
		return r.Below(len(s.wheel))
	}
	target := r.Float64() * total
	return sort.Search(len(s.wheel)-1, func(i int) bool { return s.wheel[i] > target })
}
