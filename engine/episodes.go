package engine

import (
	"errors"
	"fmt"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/codegen/excerpt"
	"github.com/pounce-gp/pounce/codegen/vm"
	"github.com/pounce-gp/pounce/engine/scene"
)

// Episodes is the [Problem] of a world that calls programs. W is the type with
// the method marked //pounce:step or //pounce:fitness, and C is a case.
//
// The functions are ordinary Go and are never lifted. Several goroutines call
// them at once, so they must not change anything that they share.
type Episodes[C, W any] struct {
	// Draw fills in random cases.
	Draw func(cases []C, r *random.Stream)
	// Start sets all of a world to the start of a case. The world is zero or
	// left over from another episode, so that its slices can be used again.
	Start func(w *W, c *C)
	// Score judges a world whose episode is over, and leaves it as it is.
	// It is not needed if W has a fitness method.
	Score func(w *W, c *C) Score
	// Parse, which is optional, reads a case from a line of text.
	Parse func(line string) (C, error)
	// Paint, which is optional, draws a world for the replay player, and leaves it as it is.
	Paint func(s *scene.Scene, w *W, c *C)
}

func (p *Episodes[C, W]) domain() (*vm.Domain[W], error) {
	d, err := vm.DomainOf[W]()
	if err != nil {
		return nil, err
	}
	if p.Draw == nil || p.Start == nil || p.Score == nil && !d.HasFitness {
		return nil, errors.New("episodes need a Draw, a Start and a Score function")
	}
	return d, nil
}

func (p *Episodes[C, W]) source() (*excerpt.Domain, error) {
	d, err := p.domain()
	if err != nil {
		return nil, err
	}
	return d.Source(), nil
}

// Source returns what package codegen/emit needs to write the programs of [Episodes] or [Tables] as Go.
func (e *Experiment) Source() (*excerpt.Domain, error) {
	quoted, ok := e.Problem.(interface {
		source() (*excerpt.Domain, error)
	})
	if !ok {
		return nil, fmt.Errorf("only the programs of a world or a table can be written as a Go package, and %s has neither", e.Name)
	}
	return quoted.source()
}

// Primitives implements [Problem].
func (p *Episodes[C, W]) Primitives() (bytecode.Set, bytecode.Type, error) {
	d, err := p.domain()
	if err != nil {
		return bytecode.Set{}, 0, err
	}
	return d.Set, d.Result, nil
}

// DrawCases implements [Problem].
func (p *Episodes[C, W]) DrawCases(count int, r *random.Stream) (drawn Cases) {
	defer func() {
		if cause := recover(); cause != nil {
			drawn = undrawn{panicked(cause), count}
		}
	}()
	cases := make(CaseList[C], count)
	p.Draw(cases, r)
	return cases
}

// undrawn stands for cases whose drawing failed. To score a program on them gives the error.
type undrawn struct {
	err   error
	count int
}

func (u undrawn) Len() int { return u.count }

func (u undrawn) Subset(positions []int) Cases { return undrawn{u.err, len(positions)} }

// ParseCases implements [Problem].
func (p *Episodes[C, W]) ParseCases(lines []string) (_ Cases, read int, err error) {
	if p.Parse == nil {
		return nil, 0, errors.New("this experiment's cases have no text form")
	}
	cases := make(CaseList[C], len(lines))
	for i, line := range lines {
		if cases[i], err = p.Parse(line); err != nil {
			return nil, i, err
		}
	}
	return cases, len(cases), nil
}

// A CaseList is the [Cases] of [Episodes].
type CaseList[C any] []C

// Len implements [Cases].
func (l CaseList[C]) Len() int { return len(l) }

// Subset implements [Cases].
func (l CaseList[C]) Subset(positions []int) Cases {
	subset := make(CaseList[C], len(positions))
	for i, position := range positions {
		subset[i] = l[position]
	}
	return subset
}

var errForeignCases = errors.New("the cases belong to another problem")

func listOf[C any](cases Cases) (CaseList[C], error) {
	switch cases := cases.(type) {
	case CaseList[C]:
		return cases, nil
	case undrawn:
		return nil, cases.err
	}
	return nil, errForeignCases
}

// hasEpisodes reports whether the problem is [Episodes], whose evaluators fill in PerCase and not Errors.
func (e *Experiment) hasEpisodes() bool {
	_, ok := e.Problem.(stage)
	return ok
}
