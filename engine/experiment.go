package engine

import (
	"flag"
	"fmt"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
)

// An Experiment is a problem, the shape of the programs that solve it, and how
// to breed them.
type Experiment struct {
	Name, About string
	Problem     Problem
	Measures    Measures

	// Trees describes a team member: its ADFs, and then its main tree, whose
	// Result may be left empty. Nil means one tree with every primitive.
	Trees []bytecode.TreeSpec
	// Team has the member that each agent runs, numbered from 0: {0, 0, 0} is
	// three clones and {0, 1, 2} a program each. Nil means one agent.
	Team []int
	// Fixed has the text of each member that does not evolve. See [Experiment.Fix].
	Fixed map[int]string
	// Rivals are the members that want the team's fitness to be bad. They need [Settings.Coevolve].
	Rivals []int
	// Seeds, in text form, fill the first slots of the first generation, in turn.
	Seeds []string
	// TrainingCases and TestingCases, if set, are used in place of drawn sets.
	TrainingCases, TestingCases Cases
	// DrawTraining, if set, draws the training set in place of the problem.
	DrawTraining func(count int, r *random.Stream) Cases

	// NewVariator, which is optional, is called for each worker. Its result takes the
	// place of creation, crossover and every mutation, for programs of one tree.
	NewVariator func(*bytecode.Grammar, *bytecode.Breeder) Variator

	Settings Settings
	// Options, which is optional, declares the domain's own settings to [Experiment.Set].
	// It is called many times, so each default must be the variable's current value.
	// Saving or resuming a run calls it too, so such a run cannot share those variables with another.
	Options func(*flag.FlagSet)
}

// A Variator is an experiment's own way to make trees. Its methods append a well-typed
// tree within the limits to out. The tree must depend on their arguments alone.
type Variator interface {
	Create(out bytecode.Tree, r *random.Stream) bytecode.Tree
	Vary(out, mother, father bytecode.Tree, r *random.Stream) bytecode.Tree
}

func (e *Experiment) team() []int {
	if len(e.Team) == 0 {
		return []int{0}
	}
	return e.Team
}

// Grammar returns the grammar of the experiment's programs, which parses and formats them.
func (e *Experiment) Grammar() (*bytecode.Grammar, error) {
	if e.Problem == nil {
		return nil, fmt.Errorf("experiment %q has no problem", e.Name)
	}
	set, result, err := e.Problem.Primitives()
	if err != nil {
		return nil, err
	}
	trees := slices.Clone(e.Trees)
	if len(trees) == 0 {
		trees = make([]bytecode.TreeSpec, 1)
	}
	main := &trees[len(trees)-1]
	if main.Result != "" && main.Result != set.Types[result] {
		return nil, fmt.Errorf("the main tree must return %s, not %s", set.Types[result], main.Result)
	}
	main.Result = set.Types[result]
	members := slices.Compact(slices.Sorted(slices.Values(e.team())))
	if members[0] != 0 || members[len(members)-1] != len(members)-1 {
		return nil, fmt.Errorf("the team %v must number its members from 0, without a gap", e.Team)
	}
	return bytecode.NewGrammar(set, trees, len(members))
}
