package engine

import (
	"errors"

	"github.com/pounce-gp/pounce/bytecode/random"
)

// All runs share their training and test sets, as the thesis's do.
const (
	trainingSeed = 1001
	// TestingSeed draws the cases of the generality test.
	TestingSeed = 2002
)

// DrawCases returns the random cases that a seed gives.
func (e *Experiment) DrawCases(count int, seed uint64) Cases {
	r := random.New(seed)
	return e.Problem.DrawCases(count, &r)
}

// TestCases returns the cases of the generality test, or nil if there is none.
func (e *Experiment) TestCases() Cases {
	if e.TestingCases == nil && e.Settings.Testing > 0 {
		return e.DrawCases(e.Settings.Testing, TestingSeed)
	}
	return e.TestingCases
}

func (e *Experiment) checkCases() error {
	if e.TrainingCases != nil && e.TrainingCases.Len() == 0 || e.TestingCases != nil && e.TestingCases.Len() == 0 {
		return errors.New("TrainingCases and TestingCases need a case at least, or else must be nil")
	}
	return nil
}

// A sampler chooses the cases of each generation.
type sampler struct {
	problem  Problem
	size     int
	shared   bool
	training Cases // nil if cases are always drawn anew
}

func newSampler(e *Experiment) sampler {
	s := sampler{problem: e.Problem, size: e.Settings.Sample, shared: e.Settings.Shared, training: e.TrainingCases}
	switch {
	case s.training != nil || e.Settings.Training == 0:
	case e.DrawTraining != nil:
		s.training = e.DrawTraining(e.Settings.Training, new(random.New(trainingSeed)))
	default:
		s.training = e.DrawCases(e.Settings.Training, trainingSeed)
	}
	return s
}

// samplesTraining reports whether a generation sees only a part of the training set.
func (s *sampler) samplesTraining() bool {
	return s.training != nil && s.size > 0 && s.size < s.training.Len()
}

// cases returns how many an individual is scored on.
func (s *sampler) cases() int {
	if s.varies() {
		return s.size
	}
	return s.training.Len()
}

// varies reports whether the cases change from one generation to the next.
func (s *sampler) varies() bool { return s.training == nil || s.samplesTraining() }

// sample returns nil if each individual is to draw its own cases. It depends on
// the stream alone, and not on earlier generations.
func (s *sampler) sample(r random.Stream) Cases {
	switch {
	case s.samplesTraining():
		return s.training.Subset(distinct(s.size, s.training.Len(), &r))
	case s.training != nil:
		return s.training
	case s.shared:
		return s.problem.DrawCases(s.size, &r)
	}
	return nil
}

// distinct draws count different numbers below a limit, by Floyd's method.
func distinct(count, limit int, r *random.Stream) []int {
	drawn, taken := make([]int, 0, count), make(map[int]bool, count)
	for top := limit - count; top < limit; top++ {
		n := r.Below(top + 1)
		if taken[n] {
			n = top
		}
		drawn, taken[n] = append(drawn, n), true
	}
	return drawn
}
