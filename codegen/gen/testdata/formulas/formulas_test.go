package formulas

import (
	"math"
	"testing"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/codegen/block"
)

func TestKernelsMatchGo(t *testing.T) {
	const rows = 5000
	functions, columns, r := PounceFunctions(), block.NewColumns[float32](3, rows), random.New(1)
	special := []float64{0, math.Copysign(0, -1), 1, -1, 3, -2, 1e-40, 3e38, math.Inf(1), math.Inf(-1), math.NaN()}
	for _, column := range columns[:2] {
		for i := range column {
			column[i] = float32([]float64{special[r.Below(len(special))], math.Ldexp(r.Float64()-0.5, r.Below(16))}[r.Below(2)])
		}
	}
	m := block.NewMachine(functions.Table)
	defer m.Close()
	if err := m.UseJIT(); err != nil {
		t.Log("only the VM is tested:", err)
	}
	for i, k := range functions.Table.Kernels {
		var tape block.Tape
		m.Add(&tape, block.Kernel(i), append([]block.Ref{m.Column(columns[0]), m.Column(columns[1])}[:k.Inputs], m.Column(columns[2]))...)
		m.Run(&tape, 0, rows)
		for row, got := range columns[2] {
			x, y := float64(columns[0][row]), float64(columns[1][row])
			if want := float32(functions.Exact[i](x, y)); got != want {
				t.Fatalf("%s(%g, %g) is %g, want %g", k.Name, x, y, got, want)
			}
		}
	}
}
