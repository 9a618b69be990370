package engine

import (
	"math"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/engine/internal/arena"
)

const (
	// NoParent is the ID of a parent that does not exist.
	NoParent = -1
	// unborn is an ID after all others.
	unborn = math.MaxInt64
)

// A Birth is an individual and where it came from.
type Birth struct {
	// ID counts the run's individuals from 0, and Generation counts from 0 too.
	ID         int64
	Generation int
	Solution
	Operator       Operator
	Mother, Father int64
}

// Births reports every individual of each complete generation, in order of ID,
// on the goroutine that called [Run]. A Birth and its program are valid only
// during the call. An error ends the run.
func Births(report func(*Birth) error) Option {
	return func(o *options) { o.births = append(o.births, report) }
}

// A register is the births of the generation under way, in order.
type register struct {
	*arena.Arena
	entries []entry
}

type entry struct {
	place          arena.Place
	mother, father int64
	score          Score
	size           uint32
	operator       Operator
}

const birthBytes = 56

// enter registers the nth child of the generation.
func (v *evolution) enter(w *worker, nth int, p plan, child *contender) {
	e := entry{v.register.Put(w.number, nth, child.record), NoParent, NoParent, child.score, uint32(child.size), p.operator()}
	if e.operator != Creation && e.operator != Seeding {
		e.mother = v.parentID(p.mother())
	}
	if e.operator.mates() {
		e.father = v.parentID(p.father())
	}
	v.register.entries[nth] = e
}

// id returns the ID of the nth child of the generation under way.
func (v *evolution) id(nth int) int64 {
	return int64(v.generations)*int64(v.Settings.Population) + int64(nth)
}

func (v *evolution) parentID(slot int) int64 {
	if ids := v.selector.parents.ids; ids != nil {
		return ids[slot]
	}
	return v.id(slot - v.Settings.Population)
}

// reportBirths reports the generation that has just been completed.
func (v *evolution) reportBirths(reports []func(*Birth) error) error {
	defer v.register.Empty()
	view := make(bytecode.Program, v.grammar.Trees())
	var b Birth
	for nth, e := range v.register.entries {
		record(v.register.At(e.place)).trees(view)
		b = Birth{v.id(nth - v.Settings.Population), v.generations - 1, Solution{view, int(e.size), e.score}, e.operator, e.mother, e.father}
		for _, report := range reports {
			if err := report(&b); err != nil {
				return err
			}
		}
	}
	return nil
}
