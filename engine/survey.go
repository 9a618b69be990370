package engine

import "github.com/pounce-gp/pounce/bytecode"

// Survey hands over copies of at most count programs, spread evenly over a run's last
// generation, and cases like those that they were scored on. A run without a digest has none.
func Survey(count int, report func([]bytecode.Program, Cases)) Option {
	return func(o *options) { o.surveys = append(o.surveys, func(v *evolution) { report(v.survey(count)) }) }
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
