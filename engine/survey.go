package engine

import "github.com/pounce-gp/pounce/bytecode"

// Survey hands over copies of at most count programs, spread evenly over a run's
// last generation, and cases like those that they were scored on. It must come
// after any [Checkpoints] option.
func Survey(count int, report func([]bytecode.Program, Cases)) Option {
	return func(o *options) {
		earlier := o.checkpoints
		o.checkpoints = func(s *State) error {
			if s.Final {
				report(s.evolution.survey(count))
			}
			if earlier == nil {
				return nil
			}
			return earlier(s)
		}
	}
}

func (v *evolution) survey(count int) (programs []bytecode.Program, cases Cases) {
	view, size := make(bytecode.Program, v.grammar.Trees()), v.Settings.Population
	for i := range min(count, size) {
		v.current.program(view, int(int64(i)*int64(size)/int64(min(count, size))))
		programs = append(programs, view.Clone())
	}
	if cases = v.sampler.sample(v.streams().Fork(sampleStream)); cases == nil {
		cases = v.DrawCases(v.Settings.Sample, trainingSeed)
	}
	return programs, cases
}
