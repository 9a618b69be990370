package regression_test

import (
	"fmt"
	"testing"

	"github.com/pounce-gp/pounce/codegen/block"
	"github.com/pounce-gp/pounce/codegen/vm"
	"github.com/pounce-gp/pounce/domains/regression"
	"github.com/pounce-gp/pounce/engine"
)

// BenchmarkKernel gives the time of each kernel for 8 rows.
func BenchmarkKernel(b *testing.B) {
	const steps = 16
	table := must(vm.TableOf[regression.Sums, float32]())
	_, inputs, target := regression.FriedmanRows(block.Rows)
	data, m := must(regression.NewData(inputs, target)), block.NewMachine(table)
	if err := m.UseJIT(); err != nil {
		b.Skip(err)
	}
	for i, k := range table.Kernels {
		if k.Run == nil {
			continue
		}
		operands := []block.Ref{m.Column(data.Inputs()[0]), m.Column(data.Inputs()[1])}[:min(k.Inputs, 2)]
		if k.Sums > 0 {
			operands = []block.Ref{m.Sums(k.Sums), operands[0], operands[1], m.Scalar(1)}
		} else {
			operands = append(operands, m.Block())
		}
		var tape block.Tape
		for range steps {
			m.Add(&tape, block.Kernel(i), operands...)
		}
		b.Run(k.Name, func(b *testing.B) {
			for b.Loop() {
				m.Run(&tape, 0, block.Rows)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*steps*block.Rows), "ns/row")
		})
	}
}

func BenchmarkFriedman(b *testing.B) {
	for _, name := range []string{"friedman-100", "friedman-10000", "friedman-10000-nine"} {
		for _, cache := range []engine.CacheMode{engine.CacheOff, engine.CacheOn, engine.CacheAuto} {
			b.Run(fmt.Sprint(name, "/", cache), func(b *testing.B) {
				e := must(engine.Find(regression.Experiments(), name))
				e.Settings.Workers, e.Settings.Cache = 1, cache
				var r *engine.Result
				for b.Loop() {
					r = must(engine.Run(b.Context(), e))
				}
				b.ReportMetric(float64(r.Nodes)/float64(r.Nodes-r.Usage.Spared), "nodes/computed")
			})
		}
	}
}
