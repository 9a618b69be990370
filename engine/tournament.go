package engine

import (
	"math/bits"
	"slices"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine/internal/huge"
)

// No branch in a tournament depends on a rank, so that the CPU never guesses
// wrong and has the cache misses of many entrants under way at once.

// A ballot draws the entrants of one tournament. It is the state of a
// multiplicative generator, whose high bits are good and cost one instruction.
type ballot uint64

func newBallot(r *random.Stream) ballot { return ballot(r.Uint64() | 1) }

// draw returns a number below a limit, and the ballot for the next.
func (b ballot) draw(limit int) (int, ballot) {
	const multiplier = 0xf1357aea2e62a9c5
	n, _ := bits.Mul64(uint64(b), uint64(limit))
	return int(n), b * multiplier
}

// outranks returns 1 if one slot is better than another, and otherwise 0.
func (s *selector) outranks(a, b int) uint64 {
	var borrow uint64
	p := s.parents
	if s.Parsimony {
		_, borrow = bits.Sub64(uint64(p.sizes[a]), uint64(p.sizes[b]), 0)
	}
	if p.seconds != nil {
		_, borrow = bits.Sub64(p.seconds[b], p.seconds[a], borrow)
	}
	_, borrow = bits.Sub64(p.firsts[b], p.firsts[a], borrow)
	return borrow
}

// fittest returns the first drawn of a tournament's best entrants.
func (s *selector) fittest(d span, r *random.Stream) int {
	if s.Tournament == 0 {
		return d.from + spin(s.wheel[d.from:d.to], r)
	}
	b, p := newBallot(r), s.parents
	plain := !s.Parsimony && p.seconds == nil
	if s.grades != nil {
		if best, alone := byGrade(s.grades[d.from:d.to], s.Tournament, b); alone || plain && s.grades[d.from+best]%2 == 1 {
			return d.from + best
		}
	}
	switch {
	case plain:
		return d.from + byFirst(p.firsts[d.from:d.to], s.Tournament, b)
	case !s.Parsimony:
		return d.from + byBoth(p.firsts[d.from:d.to], p.seconds[d.from:d.to], s.Tournament, b)
	}
	best, b := b.draw(d.len())
	for range s.Tournament - 1 {
		var rival int
		rival, b = b.draw(d.len())
		best ^= (best ^ rival) & -int(s.outranks(d.from+rival, d.from+best))
	}
	return d.from + best
}

// weakest holds a tournament that the worst wins.
func (s *selector) weakest(d span, r *random.Stream) int {
	worst, b := newBallot(r).draw(d.len())
	for range s.Tournament - 1 {
		var rival int
		rival, b = b.draw(d.len())
		worst ^= (worst ^ rival) & -int(s.outranks(d.from+worst, d.from+rival))
	}
	return d.from + worst
}

// Inlined, the winner would feed a load, and the compiler would then keep a branch.
//
//go:noinline
func byFirst(firsts []uint64, entrants int, b ballot) (best int) {
	best, b = b.draw(len(firsts))
	top := firsts[best]
	for range entrants - 1 {
		var rival int
		rival, b = b.draw(len(firsts))
		if first := firsts[rival]; first > top {
			best, top = rival, first
		}
	}
	return best
}

func byBoth(firsts, seconds []uint64, entrants int, b ballot) (best int) {
	best, b = b.draw(len(firsts))
	top := rank{firsts[best], seconds[best]}
	for range entrants - 1 {
		var rival int
		rival, b = b.draw(len(firsts))
		r := rank{firsts[rival], seconds[rival]}
		_, borrow := bits.Sub64(top.second, r.second, 0)
		_, borrow = bits.Sub64(top.first, r.first, borrow)
		best ^= (best ^ rival) & -int(borrow)
		top = rank{top.first ^ (top.first^r.first)&-borrow, top.second ^ (top.second^r.second)&-borrow}
	}
	return best
}

// byGrade returns the first entrant with the best grade, and whether no other has it.
//
//go:noinline
func byGrade(grades []uint8, entrants int, b ballot) (best int, alone bool) {
	const turnShift, gradeShift = 32, 48
	const turns = 1<<gradeShift - 1<<turnShift
	var earliest, latest uint64
	for turn := uint64(0); turn < uint64(entrants)<<turnShift; turn += 1 << turnShift {
		var slot int
		slot, b = b.draw(len(grades))
		entry := uint64(grades[slot])<<gradeShift | turn | uint64(slot)
		earliest, latest = max(earliest, entry^turns), max(latest, entry)
	}
	return int(uint32(earliest)), earliest^turns == latest
}

const (
	// gradedAbove is the size of a deme whose ranks no longer fit the CPU's second cache.
	gradedAbove = 1 << 16
	marks       = 128
)

func (s *Settings) graded() bool {
	return s.Population/s.Demes > gradedAbove && !s.overlaps() && s.Selection != Lexicase && s.Tournament > 1
}

// grade sums up each fitness in a byte, so that most tournaments are settled in
// an eighth of the memory, with the same winner. Marks are quantiles of the
// fitness. An odd grade is exactly on a mark, and an even one is between two.
func (v *evolution) grade() {
	s, firsts := &v.selector, v.current.firsts
	if s.grades == nil {
		s.grades = huge.Make[uint8](len(firsts))
	}
	const samplesPerMark = 8
	sample := make([]uint64, marks*samplesPerMark)
	for i := range sample {
		sample[i] = firsts[i*(len(firsts)/len(sample))]
	}
	slices.Sort(sample)
	var scale [marks]uint64
	for i := range scale {
		scale[i] = sample[(i+1)*samplesPerMark-1]
	}
	scale[marks-1] = ^uint64(0)
	v.gang.Do(len(firsts)/gradedAbove+1, func(_, task int) {
		piece := span{0, len(firsts)}.piece(task, gradedAbove)
		gradeOn(&scale, firsts[piece.from:piece.to], s.grades[piece.from:piece.to])
	})
}

func gradeOn(scale *[marks]uint64, firsts []uint64, grades []uint8) {
	for i, first := range firsts {
		// step adds to a count of marks below the fitness, if there are that many more.
		step := func(below, more uint64) uint64 {
			_, less := bits.Sub64(scale[(below+more-1)%marks], first, 0)
			return below + more*less
		}
		below := step(step(step(step(step(step(step(0, 64), 32), 16), 8), 4), 2), 1)
		_, between := bits.Sub64(first, scale[below%marks], 0)
		grades[i] = uint8(2*below + 1 - between)
	}
}
