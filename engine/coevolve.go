package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/engine/internal/ordinal"
)

// In co-evolution each member of the team that is not fixed has a deme, which breeds
// that member alone. A child plays beside the other demes' best of the last generation.
// Those are found in the population, so a checkpoint needs nothing more.

// assignDemes returns the member that each deme breeds, or nil without co-evolution.
func (e *Experiment) assignDemes(g *bytecode.Grammar) (members []int, _ error) {
	s := &e.Settings
	if !s.Coevolve {
		if slices.ContainsFunc(e.Rivals, e.evolves) {
			return nil, errors.New("a team with rivals needs coevolve=true, unless the rivals are fixed")
		}
		return nil, nil
	}
	for member := range g.Members() {
		if e.evolves(member) {
			members = append(members, member)
		}
	}
	switch {
	case s.Demes != len(members):
		return nil, fmt.Errorf("coevolve needs a deme for each member that evolves, so demes must be %d, not %d", len(members), s.Demes)
	case s.SteadyState || s.Tournament == 0 || s.Selection != ByTournament && s.Selection != DoubleTournament:
		return nil, errors.New("coevolve needs tournament or double selection, a tournament of at least 1, and no steady state")
	case s.Screen > 0 && slices.ContainsFunc(e.Rivals, e.evolves):
		return nil, errors.New("screen would give up the best of the rivals, so it cannot be used in a contest")
	case s.MaxTotal < min(g.Trees()*s.MaxTree, maxTotal):
		return nil, errors.New("coevolve joins members from different demes, so limit them with max-tree and not max-total")
	case !slices.ContainsFunc(members, func(member int) bool { return !slices.Contains(e.Rivals, member) }):
		return nil, errors.New("a member that is not a rival must evolve too")
	}
	return members, nil
}

func (e *Experiment) evolves(member int) bool {
	_, fixed := e.Fixed[member]
	return !fixed
}

// contested reports whether rivals evolve, so that scores from different generations cannot be compared.
func (v *evolution) contested() bool { return slices.ContainsFunc(v.Rivals, v.evolves) }

// isRival reports whether a generation's nth child wants the team's fitness to be bad.
func (v *evolution) isRival(nth int) bool {
	return slices.Contains(v.Rivals, v.demeMembers[v.Settings.demeOf(nth)])
}

func (r rank) reversed() rank {
	if r == last {
		return last
	}
	return rank{first: ordinal.Of(-ordinal.Float(r.first))}
}

// castDemes returns, for each deme, the other members as the best of their own demes have them.
func (v *evolution) castDemes() []cast {
	team, view := slices.Clone(v.workers[0].fixed.given), v.workers[0].mother
	for i, member := range v.demeMembers {
		d := v.selector.demes[i].span
		best := d.from
		for slot := d.from; slot < d.to; slot++ {
			if v.current.rank(slot).beats(v.current.rank(best)) {
				best = slot
			}
		}
		v.current.program(view, best)
		copy(v.grammar.Member(team, member), v.grammar.Member(view, member).Clone())
	}
	casts := make([]cast, len(v.demeMembers))
	for i, member := range v.demeMembers {
		others := slices.Clone(team)
		clear(v.grammar.Member(others, member))
		casts[i] = newCast(others)
	}
	return casts
}

// recast gives a child's mother new team-mates, and leaves only her own member to be bred.
func (n *nursery) recast(child int, to *cast) {
	c := &n.couples[child]
	c.mother.trees(n.mother)
	to.impose(n.mother)
	n.standIn = n.standIn[:0].appendProgram(n.mother)
	n.cast, c.mother, c.size = to, n.standIn, n.grammar.Size(n.mother...)
}
