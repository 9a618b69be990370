package engine

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"time"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/engine/internal/setting"
)

// Settings is how a run breeds, samples and stops. Start from [Defaults].
// [Experiment.List] describes each field.
type Settings struct {
	Seed        uint64
	Population  int
	Generations int
	Time        time.Duration
	// StopWhenSolved ends a run when a program hits every training case.
	StopWhenSolved bool
	// Patience ends a run whose best has stood for this many generations, unless it is 0.
	Patience int

	// None of these changes a result.
	Workers int
	Backend Backend
	Cache   CacheMode
	Memory  int64 // in bytes; 0 is a share of the machine's

	Selection   Selection
	Tournament  int // 0 selects in proportion to fitness
	Elites      int
	Parsimony   bool
	HitsFirst   bool
	SteadyState bool
	Litter      int

	Demes, MigrationEvery int
	Topology              Topology
	Coevolve              bool

	// These are percentages of the children. Crossover makes the rest.
	Mutation, Reproduction, UniformCrossover                                       float64
	PointMutation, ConstantMutation, InsertMutation, HoistMutation, ShrinkMutation float64
	// These are percentages too.
	FunctionBias, Seeded, Migration float64

	Creation                           bytecode.Method
	InitDepth, InitSize, MutationDepth int
	MaxDepth, MaxTree, MaxTotal        int
	Tries, MatchSize                   int
	CrossAll, FreeBreeding             bool

	// Training is the size of the fixed training set; with 0, cases are always drawn anew.
	Training, Sample, Testing int
	Shared, Rescore           bool
	DynamicSubset, Candidates int
	Screen                    int
	GiveUp                    float64 // a percentage

	Challengers, ChallengeAfter int
}

// Defaults returns settings that suit most problems.
func Defaults() Settings {
	return Settings{
		Seed: 1, Population: 1000, Generations: 100, Backend: Auto, Cache: CacheAuto,
		Selection: ByTournament, Tournament: 7, Litter: 128,
		Demes: 1, Topology: Ring, Migration: 2, MigrationEvery: 5,
		Mutation: 4, Reproduction: 1,
		InitSize: 30, InitDepth: 5, MutationDepth: 3, MaxDepth: 8, MaxTree: bytecode.MaxNodes, MaxTotal: maxTotal, Tries: 20, CrossAll: true,
		Training: 100, Sample: 10, Testing: 1000, Shared: true, Rescore: true, Candidates: 32, GiveUp: 75,
	}
}

const (
	// MaxCases is the most cases in one set.
	MaxCases      = 10_000_000
	maxPopulation = 1_000_000_000
	maxTotal      = 1 << 20
)

// A field is one of [Settings] under its name, with the values that it may have.
type field struct {
	name, about string
	value       flag.Value
}

func (s *Settings) table() []field {
	return []field{
		{"seed", "the source of all chance", setting.Number(&s.Seed, 0, math.MaxUint64)},
		{"population", "individuals in a generation", setting.Number(&s.Population, 1, maxPopulation)},
		{"generations", "the most generations, the first included", setting.Number(&s.Generations, 1, math.MaxInt32)},
		{"time", "the longest time to evolve; 0 is no limit", setting.Duration(&s.Time)},
		{"stop-when-solved", "stop when a program hits every training case", setting.Toggle(&s.StopWhenSolved)},
		{"patience", "stop when the best has stood for this many generations; 0 never does", setting.Number(&s.Patience, 0, math.MaxInt32)},
		{"workers", "goroutines; 0 is one for each core", setting.Number(&s.Workers, 0, 1024)},
		{"backend", "how programs run", setting.OneOf(&s.Backend, Auto, VM, JIT, Plugin)},
		{"cache", "keep results and use them again", setting.OneOf(&s.Cache, CacheAuto, CacheOn, CacheOff)},
		{"memory", "the most for population, caches and code; 0 is three quarters of the machine's", setting.Bytes(&s.Memory)},
		{"selection", "how parents are chosen", setting.OneOf(&s.Selection, ByTournament, DoubleTournament, Lexicase, NSGA2, RandomSearch)},
		{"tournament", "its size; 0 selects in proportion to fitness", setting.Number(&s.Tournament, 0, 1000)},
		{"elites", "how many of each deme's best pass on unchanged", setting.Number(&s.Elites, 0, maxPopulation)},
		{"parsimony", "of two that are equally fit, the smaller wins", setting.Toggle(&s.Parsimony)},
		{"hits-first", "more hits beat a better fitness, which only breaks ties", setting.Toggle(&s.HitsFirst)},
		{"steady-state", "children replace weak individuals as they are born", setting.Toggle(&s.SteadyState)},
		{"litter", "children that a steady state breeds at a time, rounded up to a multiple of 32", setting.Number(&s.Litter, 1, 1<<14)},
		{"demes", "parts of the population that breed apart", setting.Number(&s.Demes, 1, 1<<12)},
		{"topology", "which demes are neighbours", setting.OneOf(&s.Topology, Ring, Torus)},
		{"migration", "% of a deme's children that are copies from its neighbours, when they migrate", setting.Number(&s.Migration, 0, 50)},
		{"migration-every", "generations from one migration to the next", setting.Number(&s.MigrationEvery, 1, math.MaxInt32)},
		{"coevolve", "each deme breeds one member of the team, beside the best of the others", setting.Toggle(&s.Coevolve)},
		{"mutation", "% of children that get a new subtree", setting.Number(&s.Mutation, 0, 100)},
		{"point-mutation", "% of children that have one node replaced", setting.Number(&s.PointMutation, 0, 100)},
		{"constant-mutation", "% of children that have a constant moved", setting.Number(&s.ConstantMutation, 0, 100)},
		{"insert-mutation", "% of children that get a function above a node", setting.Number(&s.InsertMutation, 0, 100)},
		{"hoist-mutation", "% of children that have a subtree replaced by a part of itself", setting.Number(&s.HoistMutation, 0, 100)},
		{"shrink-mutation", "% of children that have a subtree replaced by a terminal", setting.Number(&s.ShrinkMutation, 0, 100)},
		{"uniform-crossover", "% of children that take either parent's subtree wherever the two differ", setting.Number(&s.UniformCrossover, 0, 100)},
		{"reproduction", "% of children that are copies; crossover makes the rest", setting.Number(&s.Reproduction, 0, 100)},
		{"function-bias", "% of points that are functions; 0 picks any node alike", setting.Number(&s.FunctionBias, 0, 100)},
		{"seeded", "% of the first generation that the seed programs fill; each gets a slot at least", setting.Number(&s.Seeded, 0, 100)},
		{"creation", "how the first trees are made", setting.Named(
			&s.Creation, []bytecode.Method{bytecode.Ramped, bytecode.Full, bytecode.Grow, bytecode.PTC2}, "ramped", "full", "grow", "ptc2",
		)},
		{"init-depth", "the greatest depth of a first tree", setting.Number(&s.InitDepth, 0, 20)},
		{"init-size", "the greatest size that ptc2 aims at for a first tree", setting.Number(&s.InitSize, 1, bytecode.MaxNodes)},
		{"match-size", "create only programs within 30% of this size; 0 takes any", setting.Number(&s.MatchSize, 0, maxTotal)},
		{"mutation-depth", "the greatest depth of a mutation's subtree", setting.Number(&s.MutationDepth, 0, 20)},
		{"max-depth", "the greatest depth of a tree; a lone terminal has 0", setting.Number(&s.MaxDepth, 0, bytecode.MaxDepth)},
		{"max-tree", "the most nodes in a tree", setting.Number(&s.MaxTree, 1, bytecode.MaxNodes)},
		{"max-total", "the most nodes in an individual", setting.Number(&s.MaxTotal, 1, maxTotal)},
		{"tries", "attempts to vary a tree within the limits before it is kept as it is", setting.Number(&s.Tries, 1, 1000)},
		{"cross-all", "cross every tree, and not one at random", setting.Toggle(&s.CrossAll)},
		{"free-breeding", "take a graft from any member of the father's team", setting.Toggle(&s.FreeBreeding)},
		{"training", "cases in the fixed training set; 0 draws cases anew", setting.Number(&s.Training, 0, MaxCases)},
		{"sample", "cases that an individual is scored on; 0 is the whole training set", setting.Number(&s.Sample, 0, MaxCases)},
		{"shared", "without a training set, a generation shares its cases", setting.Toggle(&s.Shared)},
		{"rescore", "score each generation's best on the whole training set to find the run's", setting.Toggle(&s.Rescore)},
		{"dynamic-subset", "sample the cases that a panel of this many parents fails; 0 samples all alike", setting.Number(&s.DynamicSubset, 0, 1000)},
		{"candidates", "cases that the panel tries for each that is sampled, and how much likelier one is if all fail it", setting.Number(&s.Candidates, 1, 1<<12)},
		{"screen", "cases that a child tries before it is given up or scored in full; 0 scores all", setting.Number(&s.Screen, 0, MaxCases)},
		{"give-up", "% of children that the screen gives up, ties apart", setting.Number(&s.GiveUp, 0, 99)},
		{"challengers", "variants of the run's best that race to replace it in each generation", setting.Number(&s.Challengers, 0, maxPopulation)},
		{"challenge-after", "generations before the first challengers", setting.Number(&s.ChallengeAfter, 0, math.MaxInt32)},
		{"testing", "cases in the generality test of the run's best", setting.Number(&s.Testing, 0, MaxCases)},
	}
}

// Check returns an error if the settings cannot be run.
func (s Settings) Check() error {
	for _, f := range s.table() {
		if err := f.value.Set(f.value.String()); err != nil {
			return fmt.Errorf("%s cannot be %q: %w", f.name, f.value, err)
		}
	}
	const rounding = 1e-9
	switch menu := s.menu(); {
	case menu.total() > 100+rounding:
		return fmt.Errorf("the mutations, uniform-crossover and reproduction (%g%%) come to %g%%, which is more than 100%%", s.Reproduction, menu.total())
	case s.Demes > s.Population:
		return fmt.Errorf("demes (%d) cannot exceed the population (%d)", s.Demes, s.Population)
	case s.Demes > 1 && s.Elites > s.Population/s.Demes:
		return fmt.Errorf("elites (%d) cannot exceed the size of a deme (%d)", s.Elites, s.Population/s.Demes)
	case s.SteadyState && (s.Selection == Lexicase || s.Selection == NSGA2 || s.Selection == RandomSearch):
		return fmt.Errorf("a steady state needs tournament or double selection, not %s; set steady-state=false", s.Selection)
	case s.overlaps() && s.Tournament == 0:
		return errors.New("a steady state and nsga2 need a tournament of at least 1")
	case s.HitsFirst && (s.Selection == NSGA2 || s.Tournament == 0):
		return errors.New("hits-first needs selection that breaks ties; nsga2 and a tournament of 0 would ignore fitness")
	case s.Elites > s.Population:
		return fmt.Errorf("elites (%d) cannot exceed the population (%d)", s.Elites, s.Population)
	case s.Screen > 0 && s.Training == 0 && !s.Shared:
		return errors.New("screen needs a training set, or cases that are shared")
	case s.Training == 0 && s.Sample == 0:
		return errors.New("training and sample cannot both be 0")
	}
	return nil
}

// overlaps reports whether an individual can outlive its generation.
func (s *Settings) overlaps() bool { return s.SteadyState || s.Selection == NSGA2 }
