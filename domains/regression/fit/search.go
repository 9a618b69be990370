package fit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/vm"
	"github.com/pounce-gp/pounce/domains/regression"
	"github.com/pounce-gp/pounce/domains/regression/fit/internal/draft"
	"github.com/pounce-gp/pounce/domains/regression/formula"
	"github.com/pounce-gp/pounce/engine"
)

// A Search is [Run] in steps, for a caller that runs the engine itself: change
// the experiment's settings, run it with the options from [Search.Begin], and
// give the result to [Search.Finish].
type Search struct {
	Experiment *engine.Experiment
	// Searched and HeldOut count the rows that the search sees, and those that choose the model.
	Searched, HeldOut int
	// Notices are for the user, one line each.
	Notices []string

	options Options
	data    Data
	// sample is rows in random order: those searched, those held out, and perhaps more.
	sample Data
	// deviation is the target's, and unit a power of two near its largest value.
	deviation, unit float64

	scales         []scale
	box, scaledBox []formula.Interval
	tuning         *regression.Data
	codec          *draft.Codec
	kernels        *vm.Table[float32]
}

const (
	// leastToHoldOut is the fewest held-out rows that say anything about a formula.
	leastToHoldOut = 8
	// tunedRows are the most on which the search tunes constants, and
	// searchedRows the most on which it then scores them by default.
	tunedRows, searchedRows = 1024, 8192
	// finalRows are the most that are held out, and that the chosen formula is refitted on.
	finalRows = 16384
)

// NewSearch prepares a search. It keeps the data, which must not change.
func NewSearch(data Data, options Options) (_ *Search, err error) {
	defer formula.Catch(&err)
	if err := cmp.Or(options.Check(), data.check()); err != nil {
		return nil, err
	}
	target := spreadOf(data.Target)
	s := &Search{options: options, data: data, deviation: target.deviation, unit: target.unit(), box: formula.Box(data.Inputs)}
	s.split()
	if options.MaxSize <= scalingNodes {
		s.Notices = append(s.Notices, fmt.Sprintf("a slope and an offset take 2 nodes each, so a formula of at most %d cannot have both; a*x + b has 5", options.MaxSize))
	}
	var scaled [][]float64
	searched := s.sample.slice(0, s.Searched)
	for i, column := range s.sample.Inputs {
		scale := scaleOf(column[:min(len(column), finalRows)])
		s.scales, scaled = append(s.scales, scale), append(scaled, scale.applyTo(searched.Inputs[i]))
		s.scaledBox = append(s.scaledBox, formula.Interval{Low: scale.apply(s.box[i].Low), High: scale.apply(s.box[i].High)})
	}
	cases, err := regression.NewData(scaled, searched.Target)
	if err != nil {
		return nil, err
	}
	first := Data{Inputs: scaled, Target: searched.Target}.slice(0, tunedRows)
	if s.tuning, err = regression.NewData(first.Inputs, first.Target); err != nil {
		return nil, err
	}
	return s, s.design(cases)
}

func (s *Search) split() {
	rows, most := len(s.data.Target), s.options.SearchRows
	if s.HeldOut = min(int(s.options.Validation*float64(rows)), finalRows); s.HeldOut < leastToHoldOut {
		s.HeldOut = 0
	}
	if most == 0 && s.options.Tune {
		most = searchedRows
	}
	s.Searched = min(rows-s.HeldOut, cmp.Or(most, rows), engine.MaxCases)
	s.sample = s.data.pick(shuffledRows(s.data.Target, min(rows, max(s.Searched+s.HeldOut, finalRows))))
}

// design makes the experiment.
func (s *Search) design(cases *regression.Data) error {
	starts, err := s.adoptStarts()
	if err != nil {
		return err
	}
	s.options.Functions = slices.Compact(slices.Sorted(slices.Values(s.options.Functions)))
	e, err := s.newExperiment(cases)
	if err != nil {
		return err
	}
	e.Name, s.Experiment = "fit", e
	s.setDefaults(&e.Settings)
	grammar, err := e.Grammar()
	if err != nil {
		return err
	}
	s.codec = draft.NewCodec(grammar)
	e.Problem.(*regression.Problem).NewImprover = s.newImprover
	if s.guided() {
		e.NewVariator = s.newVariator
	}
	for i, start := range starts {
		s.seed(grammar, s.options.Starts[i], start)
	}
	return nil
}

// newExperiment returns one over the search's functions. The user's own join the kernels only if some are in use.
func (s *Search) newExperiment(cases *regression.Data) (e *engine.Experiment, err error) {
	builtIn, own := []string{}, []string{}
	for _, fn := range s.options.Functions {
		if _, isOwn := fn.Own(); isOwn {
			own = append(own, fn.String())
		} else {
			builtIn = append(builtIn, fn.String())
		}
	}
	if s.kernels, err = vm.TableOf[regression.Sums, float32](); err != nil {
		return nil, err
	}
	if e, err = regression.NewExperiment(s.data.Names, cases, builtIn); err == nil && len(own) > 0 {
		s.kernels = s.kernels.With(formula.Defined().Table)
		e.Problem.(*regression.Problem).Generated = s.kernels
		e.Trees[0].Primitives = append(e.Trees[0].Primitives, own...)
	}
	return e, err
}

// guided reports whether derivatives guide the breeding, which writes weighted sums.
func (s *Search) guided() bool {
	return s.options.Tune && s.allows(formula.Add) && s.allows(formula.Mul)
}

func (s *Search) allows(fn formula.Func) bool { return slices.Contains(s.options.Functions, fn) }

// guarded returns the box to keep poles out of, or nil if they are allowed.
func (s *Search) guarded(box []formula.Interval) []formula.Interval {
	if s.options.AllowPoles {
		return nil
	}
	return box
}

// scalingNodes is what linear scaling adds to a genome: two constants, a product and a sum.
const scalingNodes = 4

func (s *Search) setDefaults(settings *engine.Settings) {
	settings.Generations = untilDecided
	settings.Reproduction, settings.Elites = 0, 1
	// A small formula often needs no scaling, and would miss the room.
	if settings.MaxTree = s.options.MaxSize; settings.MaxTree > 5*scalingNodes {
		settings.MaxTree -= scalingNodes
	}
	settings.MaxDepth = min(settings.MaxTree, bytecode.MaxDepth)
	if s.guided() {
		settings.Population, settings.Selection, settings.Tournament = 256, engine.NSGA2, 3
		return
	}
	// Blind changes need large formulas to work on, and NSGA-II keeps them too small.
	settings.Population, settings.Selection, settings.Tournament = 1000, engine.ByTournament, 5
	// A child then follows its parents closely, while their subtrees are still in the cache.
	settings.SteadyState = true
	settings.Creation, settings.InitSize, settings.FunctionBias = bytecode.PTC2, min(50, settings.MaxTree), 90
	settings.Mutation, settings.PointMutation, settings.ConstantMutation = 10, 10, 15
	settings.InsertMutation, settings.HoistMutation, settings.ShrinkMutation = 15, 2, 5
}

const (
	// untilDecided generations become defaultGenerations unless a time is set.
	untilDecided       = math.MaxInt32
	defaultGenerations = 300
	// exactError is the share of the target's variance below which errors are float32's rounding.
	exactError = 1e-12
	// noiselessError is the share below which errors come from the digits of the file.
	noiselessError = 1e-9
	// exactStride is how often a run that is exact may stop. Until then its formula can shrink.
	exactStride = 50
)

// Begin completes the settings, and returns the options for [engine.Run].
func (s *Search) Begin() []engine.Option {
	if settings := &s.Experiment.Settings; settings.Generations == untilDecided && settings.Time == 0 {
		settings.Generations = defaultGenerations
	}
	return []engine.Option{engine.Until(func(p engine.Progress) bool {
		return p.Train.Fitness < exactError && p.Generations%exactStride == 0
	})}
}

// admits reports whether a formula in the user's units is free of poles, or may have them.
func (s *Search) admits(e *formula.Expr) bool {
	if s.options.AllowPoles {
		return true
	}
	_, safe := e.Bounds(s.box)
	return safe
}
