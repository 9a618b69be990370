// Package vary breeds formulas with the help of their derivatives.
//
// A blind change to a tuned formula nearly always ruins it. So most children
// here come from drawing many changes at random and keeping the one that the
// parent's derivatives say will do best. Every child is tidied, within the
// limits and free of poles, and depends only on its parents and its random stream.
package vary

import (
	"math"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/domains/regression/fit/internal/draft"
	"github.com/pounce-gp/pounce/domains/regression/fit/internal/tune"
	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// A Space is the formulas that may be bred. Add and mul must be among its functions.
type Space struct {
	Functions         []formula.Func
	MaxSize, MaxDepth int
	// Box is the range of each column.
	Box []formula.Interval
}

// A Variator makes children for one goroutine.
type Variator struct {
	Space
	unary, binary []formula.Func // the latter besides arithmetic

	pad     *draft.Pad
	codec   *draft.Codec
	tuner   *tune.Tuner
	breeder *bytecode.Breeder
	genome  bytecode.Tree

	// These belong to the child being made.
	r       *random.Stream
	parents [2]draft.ID
	// daring lets a feature oscillate wildly.
	daring bool
}

// New returns a variator, which uses the pad that the tuner works on.
func New(space Space, pad *draft.Pad, tuner *tune.Tuner, codec *draft.Codec, breeder *bytecode.Breeder) *Variator {
	v := &Variator{Space: space, pad: pad, codec: codec, tuner: tuner, breeder: breeder}
	pad.Allowed = draft.SetOf(space.Functions...)
	for _, fn := range space.Functions {
		switch {
		case fn.Arity() == 2 && !slices.Contains([]formula.Func{formula.Add, formula.Sub, formula.Mul, formula.Div}, fn):
			v.binary = append(v.binary, fn)
		case fn.Arity() == 1 && fn != formula.Neg:
			v.unary = append(v.unary, fn)
		}
	}
	return v
}

// tries is how often a child is attempted before a stand-in takes its place.
const tries = 8

// Create appends a small random formula.
func (v *Variator) Create(out bytecode.Tree, r *random.Stream) bytecode.Tree {
	v.r, v.parents = r, [2]draft.ID{draft.None, draft.None}
	for range tries {
		v.pad.Wipe()
		child := v.feature()
		for range r.Below(4) {
			child = v.combine(child, v.feature())
		}
		if child = v.settle(child); v.fits(child) {
			return v.codec.Append(out, v.pad, child)
		}
	}
	return v.codec.Append(out, v.pad, v.column())
}

// The percentages of children that each change makes. Swapping makes the rest.
const (
	growing   = 35
	refilling = 25
	pruning   = 10
	cutting   = 10
	crossing  = 10
)

// Vary appends a child of the mother, which may have a part of the father.
func (v *Variator) Vary(out, mother, father bytecode.Tree, r *random.Stream) bytecode.Tree {
	v.r = r
	for range tries {
		v.pad.Wipe()
		root := v.codec.Read(v.pad, mother)
		v.parents = [2]draft.ID{root, v.codec.Read(v.pad, father)}
		var child draft.ID
		switch roll := r.Below(100); {
		case roll < growing:
			child = v.grow(root)
		case roll < growing+refilling:
			child = v.refill(root)
		case roll < growing+refilling+pruning:
			child = v.prune(root)
		case roll < growing+refilling+pruning+cutting:
			child = v.cut(root)
		case roll < growing+refilling+pruning+cutting+crossing:
			v.genome, _ = v.breeder.Cross(v.genome[:0], mother, father, 0, r)
			child = v.codec.Read(v.pad, v.genome)
		default:
			child = v.swap(root)
		}
		child = v.settle(child)
		for i := 0; i < maxPrunings && child != draft.None && v.pad.Size(child) > v.MaxSize; i++ {
			child = v.settle(v.prune(child))
		}
		if v.fits(child) && !v.pad.Equal(child, root) {
			return v.codec.Append(out, v.pad, child)
		}
	}
	return v.Create(out, r)
}

// maxPrunings is how often a child is pruned to bring it within the size limit.
const maxPrunings = 3

// settle tidies a child, and drops the slope and offset that linear scaling will supply.
func (v *Variator) settle(child draft.ID) draft.ID {
	if child != draft.None {
		_, child, _ = v.pad.Tidy(child)
	}
	return child
}

func (v *Variator) fits(child draft.ID) bool {
	return child != draft.None && v.pad.Size(child) <= v.MaxSize &&
		(v.pad.Size(child) <= v.MaxDepth || v.pad.Depth(child) <= v.MaxDepth) && v.tuner.Safe(child)
}

func (v *Variator) chance(p float64) bool { return v.r.Float64() < p }

func (v *Variator) between(low, high float64) float64 {
	return low + float64(v.r.Float64()*(high-low))
}

// magnitude draws a number between two powers of two, about evenly on a logarithmic scale.
func (v *Variator) magnitude(low, high int) float64 {
	return math.Ldexp(v.between(1, 2), low+v.r.Below(high-low))
}

func (v *Variator) sign() float64 { return float64(2*v.r.Below(2) - 1) }

func (v *Variator) part(root draft.ID) draft.ID {
	return v.pad.Part(root, v.r.Below(v.pad.Size(root)))
}

func pick[T any](v *Variator, from []T) T { return from[v.r.Below(len(from))] }
