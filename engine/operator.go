package engine

import (
	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
)

// An Operator is how an individual came to be.
type Operator uint8

// The operators.
const (
	Creation Operator = iota
	Seeding
	Elitism
	Migration
	Reproduction
	Crossover
	UniformCrossover
	SubtreeMutation
	PointMutation
	ConstantMutation
	InsertMutation
	HoistMutation
	ShrinkMutation
	Variation // by the experiment's [Variator]
)

var operators = [...]struct {
	name  string
	tweak bytecode.Tweak
}{
	Creation: {name: "creation"}, Seeding: {name: "seed"}, Elitism: {name: "elite"}, Migration: {name: "migration"},
	Reproduction: {name: "reproduction"}, Crossover: {name: "crossover"}, SubtreeMutation: {name: "mutation"},
	UniformCrossover: {name: "uniform-crossover"},
	PointMutation:    {"point-mutation", bytecode.Point},
	ConstantMutation: {"constant-mutation", bytecode.Perturb},
	InsertMutation:   {"insert-mutation", bytecode.Insert},
	HoistMutation:    {"hoist-mutation", bytecode.Hoist},
	ShrinkMutation:   {"shrink-mutation", bytecode.Shrink},
	Variation:        {name: "variation"},
}

func (o Operator) String() string { return operators[o].name }

func (o Operator) copies() bool { return o <= Reproduction }

func (o Operator) mates() bool { return o == Crossover || o == UniformCrossover || o == Variation }

// A menu has the running sums of the operators' percentages. Crossover takes the rest.
type menu [len(operators)]float64

func (s *Settings) menu() menu {
	m := menu{
		Reproduction: s.Reproduction, SubtreeMutation: s.Mutation, PointMutation: s.PointMutation, ConstantMutation: s.ConstantMutation,
		InsertMutation: s.InsertMutation, HoistMutation: s.HoistMutation, ShrinkMutation: s.ShrinkMutation,
		UniformCrossover: s.UniformCrossover,
	}
	for i := range m[1:] {
		m[i+1] += m[i]
	}
	return m
}

func (m *menu) total() float64 { return m[len(m)-1] }

func (m *menu) draw(r *random.Stream) Operator {
	roll := float64(r.Float64() * 100)
	if roll >= m.total() {
		return Crossover
	}
	operator := Reproduction
	for roll >= m[operator] {
		operator++
	}
	return operator
}

// A plan is a child's operator and the slots of its parents. The mother of a
// child that needs no father stands for both.
type plan uint64

const slotBits = 30

func newPlan(operator Operator, mother, father int) plan {
	return plan(operator)<<(2*slotBits) | plan(father)<<slotBits | plan(mother)
}

func (p plan) operator() Operator { return Operator(p >> (2 * slotBits)) }
func (p plan) father() int        { return int(p >> slotBits & (1<<slotBits - 1)) }
func (p plan) mother() int        { return int(p & (1<<slotBits - 1)) }
