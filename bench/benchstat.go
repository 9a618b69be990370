package bench

import (
	"fmt"
	"strings"
)

// Benchstat returns a line for each run, in the format of Go's benchmarks. The time of an
// operation is the CPU time of an individual or, in a race, of the run.
func (r Result) Benchstat() string {
	var text strings.Builder
	spaceless := strings.NewReplacer(", ", ",", " ", "-")
	for _, e := range r.Contenders {
		for _, s := range e.Samples {
			fmt.Fprintf(&text, "BenchmarkRun/row=%s/by=%s\t1\t%.6g ns/op", spaceless.Replace(r.Row), spaceless.Replace(e.Name), 1e9/r.speed(s))
			if r.Target == nil {
				fmt.Fprintf(&text, "\t%.6g GPops/s\t%.6g nodes/op", r.gpops(s.nodes(), s), s.MeanSize)
			}
			text.WriteByte('\n')
		}
	}
	return text.String()
}
