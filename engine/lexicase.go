package engine

import (
	"context"
	"math"
	"slices"

	"github.com/pounce-gp/pounce/bytecode/random"
)

const (
	// lexicaseEntrants is the most individuals that one choice looks at, which keeps a generation linear in time.
	lexicaseEntrants = 1024
	// lexicaseBytes bounds the table of errors, down to leastLexicaseCases.
	lexicaseBytes      = 256 << 20
	leastLexicaseCases = 16
	// spreadSample is about how many errors a case's tolerance is estimated from.
	spreadSample = 128
)

// lexicaseCases returns the most cases that the table of errors may have.
func (s *Settings) lexicaseCases() int {
	return min(s.LexicaseCases, max(leastLexicaseCases, lexicaseBytes/4/s.Population))
}

// An errorTable is each individual's error on each of some cases, for La Cava's
// semi-dynamic epsilon-lexicase selection.
type errorTable struct {
	byCase     [][]float32
	tolerances []float32
	hashes     []uint64 // of each individual's errors
}

// A lexicasePool is a deme's slots, grouped by their errors. No case can tell the
// members of a group apart, so only its leader is filtered.
type lexicasePool struct {
	leaders []int32
	members []int32 // one group after another
	groups  []span  // in members, for each slot of the deme that is a leader
}

// A sieve is a worker's scratch memory for lexicase selection.
type sieve struct {
	errors       [broodSize][]float32
	perCase      [broodSize][]Score
	order, alive []int32
	values       []float32
}

// scoresEachCase marks a problem whose evaluators fill in PerCase, and not Errors.
func (*Episodes[C, W]) scoresEachCase() {}

// measureErrors fills the table for the current population, on some of the cases that its children will face.
func (v *evolution) measureErrors(ctx context.Context, g *season) error {
	t, cases, r := &v.selector.errors, g.cases, g.streams.Fork(lexicaseStream)
	if cases == nil {
		cases = v.Problem.DrawCases(v.Settings.Sample, &r)
	}
	if most := v.Settings.lexicaseCases(); cases.Len() > most {
		cases = cases.Subset(distinct(most, cases.Len(), &r))
	}
	all := span{0, v.Settings.Population}
	for len(t.byCase) < cases.Len() {
		t.byCase, t.tolerances = append(t.byCase, make([]float32, all.to)), append(t.tolerances, 0)
	}
	t.hashes = resized(t.hashes, all.to)
	err := v.gang.each(broods(all.to), func(worker, brood int) error {
		return v.measureBrood(ctx, v.workers[worker], all.piece(brood, broodSize), cases)
	})
	if err != nil {
		return err
	}
	demes := v.selector.demes
	v.gang.do(len(demes)+len(t.byCase), func(worker, task int) {
		if c := task - len(demes); c >= 0 {
			t.tolerances[c] = v.workers[worker].sieve.spread(t.byCase[c])
		} else {
			demes[task].pools.group(demes[task].span, t.hashes)
		}
	})
	return nil
}

// resized returns a slice of a length, with any contents.
func resized[T any](s []T, length int) []T { return slices.Grow(s[:0], length)[:length] }

// measureBrood spares those that rank last, such as the given up: their errors are infinite.
func (v *evolution) measureBrood(ctx context.Context, w *worker, slots span, cases Cases) error {
	t, s, b := &v.selector.errors, &w.sieve, w.view(v.current, span{}, cases)
	_, fromScores := v.Problem.(interface{ scoresEachCase() })
	count := 0
	for slot := slots.from; slot < slots.to; slot++ {
		if v.current.rank(slot) == last {
			continue
		}
		v.current.program(w.programs[count], slot)
		if s.errors[count] = resized(s.errors[count], cases.Len()); fromScores {
			s.perCase[count] = resized(s.perCase[count], cases.Len())
		}
		count++
	}
	if b.Programs, b.Scores = w.programs[:count], w.scores[:count]; fromScores {
		b.PerCase = s.perCase[:count]
	} else {
		b.Errors = s.errors[:count]
	}
	if count > 0 {
		if err := v.crew[w.number].Evaluate(ctx, b); err != nil {
			return err
		}
	}
	for slot, i := slots.from, 0; slot < slots.to; slot++ {
		measured, hash := v.current.rank(slot) != last, uint64(0)
		for c := range cases.Len() {
			e := float32(math.Inf(1))
			if measured && fromScores {
				e = v.errorOf(s.perCase[i][c])
			} else if measured {
				e = s.errors[i][c]
			}
			if !isFinite(float64(e)) {
				e = float32(math.Inf(1))
			}
			t.byCase[c][slot] = e
			mixer := random.New(hash ^ uint64(math.Float32bits(e)))
			hash = mixer.Uint64()
		}
		if t.hashes[slot] = hash; measured {
			i++
		}
	}
	return nil
}

// errorOf returns the error of one case. If hits come first they are all alike, so that
// parents are told apart by what they fail and not by how well they do what all can.
func (e *Experiment) errorOf(s Score) float32 {
	if e.Settings.HitsFirst && s.Hits > 0 {
		return -math.MaxFloat32
	}
	return float32(-merit(e.Measures.rank(s).first))
}

// spread returns the median absolute deviation of the finite errors.
func (s *sieve) spread(errors []float32) float32 {
	s.values = s.values[:0]
	for i := 0; i < len(errors); i += 1 + len(errors)/spreadSample {
		if isFinite(float64(errors[i])) {
			s.values = append(s.values, errors[i])
		}
	}
	if len(s.values) == 0 {
		return 0
	}
	slices.Sort(s.values)
	// The half that is nearest to the median is a run of the sorted values.
	half := len(s.values) / 2
	median, deviation := s.values[half], float32(math.MaxFloat32)
	for i, high := range s.values[half:] {
		deviation = min(deviation, max(median-s.values[i], high-median))
	}
	return deviation
}

func (p *lexicasePool) group(d span, hashes []uint64) {
	items := make([]keyed, d.len())
	for i := range items {
		items[i] = keyed{hashes[d.from+i], int32(d.from + i)}
	}
	items, _ = sortKeyed(items, nil)
	p.leaders, p.members, p.groups = p.leaders[:0], p.members[:0], resized(p.groups, d.len())
	var group *span
	for i, item := range items {
		if i == 0 || item.key != items[i-1].key {
			p.leaders, group = append(p.leaders, item.slot), &p.groups[int(item.slot)-d.from]
			group.from = i
		}
		p.members, group.to = append(p.members, item.slot), i+1
	}
}

// pickByCases is lexicase selection. Errors say nothing of a measure that breaks
// ties, so where there is one, those that the cases leave hold a tournament.
func (s *selector) pickByCases(sieve *sieve, d *deme, r *random.Stream) int {
	left := s.errors.filter(sieve, d, r)
	best := d.draw(left, r)
	for i := 1; i < s.Tournament && s.parents.seconds != nil; i++ {
		if rival := d.draw(left, r); s.outranks(rival, best) == 1 {
			best = rival
		}
	}
	return best
}

// filter returns the leaders that are left after the cases, taken in a random order.
func (t *errorTable) filter(s *sieve, d *deme, r *random.Stream) []int32 {
	p := &d.pools
	s.alive = resized(s.alive, min(len(p.leaders), lexicaseEntrants))
	// Leaders are in the order of their hashes, so a run of them is a random sample.
	wrapped := copy(s.alive, p.leaders[r.Below(len(p.leaders)):])
	copy(s.alive[wrapped:], p.leaders)
	alive := s.alive
	s.order, s.values = resized(s.order, len(t.byCase)), resized(s.values, len(alive))
	for i := range s.order {
		s.order[i] = int32(i)
	}
	for left := len(s.order); left > 0 && len(alive) > 1; left-- {
		i := r.Below(left)
		c := s.order[i]
		s.order[i] = s.order[left-1]
		alive = sift(alive, s.values, t.byCase[c], t.tolerances[c])
	}
	return alive
}

// draw returns any member of some leaders' groups.
func (d *deme) draw(leaders []int32, r *random.Stream) int {
	var chosen span
	p, seen := &d.pools, 0
	for _, leader := range leaders {
		group := p.groups[int(leader)-d.from]
		if seen += group.len(); r.Below(seen) < group.len() {
			chosen = group
		}
	}
	return int(p.members[chosen.from+r.Below(chosen.len())])
}

// sift keeps the slots whose error is within a tolerance of the least.
func sift(alive []int32, values, errors []float32, tolerance float32) []int32 {
	least := errors[alive[0]]
	for i, slot := range alive {
		if values[i] = errors[slot]; values[i] < least {
			least = values[i]
		}
	}
	kept, limit := 0, least+tolerance
	for i, slot := range alive {
		alive[kept] = slot
		step := 0
		if values[i] <= limit {
			step = 1
		}
		kept += step
	}
	return alive[:kept]
}
