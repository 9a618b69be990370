package bench

import "fmt"

// A Table is what a row whose programs see every case adds to a [Result].
type Table struct {
	Cases int `json:"cases"`
	// RecordedGPops is what the peer Recorded did in a second, on one core of an AMD EPYC (Zen 3).
	Recorded      string  `json:"recorded_peer"`
	RecordedGPops float64 `json:"recorded_gpops"`
}

// Work is a contender's median speed on a [Table]. A GPop is one node on one case.
type Work struct {
	// Nominal counts every node of every individual, and Computed those that no cache spared.
	Nominal  float64 `json:"gpops_per_cpu_second"`
	Computed float64 `json:"computed_gpops_per_cpu_second"`
	// Error is that of the run's best program.
	Error float64 `json:"train_error"`
}

// measure fills in the work of a result's contenders.
func (t *Table) measure(r *Result) {
	r.Table = t
	for i := range r.Contenders {
		var nominal, computed, errors []float64
		for _, s := range r.Contenders[i].Samples {
			perNode := float64(t.Cases) / s.CPUSeconds
			nominal = append(nominal, s.Individuals*s.MeanSize*perNode)
			computed, errors = append(computed, s.NodesComputed*perNode), append(errors, s.Error)
		}
		if len(nominal) > 0 {
			r.Contenders[i].Work = &Work{spread(nominal).Median, spread(computed).Median, spread(errors).Median}
		}
	}
}

func init() {
	special = append(special, Row{
		Name: "multiplexer-11", Default: true, Table: &Table{2048, "lil-gp", 10e9},
		Prepare: func(*Workshop) ([]string, []Contender, error) { return []string{"run", "multiplexer-11"}, nil, nil },
	})
	// Operon's figures are the better of its interpreter's and its JIT's.
	for _, cell := range []struct {
		rows, generations int
		arithmetic, nine  float64
	}{{100, 50, 0.54e9, 0.48e9}, {1000, 50, 3.5e9, 2.2e9}, {10_000, 50, 7.8e9, 3.7e9}, {100_000, 10, 15.4e9, 3.3e9}} {
		special = append(special,
			friedmanRow(cell.rows, cell.generations, false, cell.arithmetic), friedmanRow(cell.rows, cell.generations, true, cell.nine))
	}
}

func friedmanRow(rows, generations int, hasNine bool, recorded float64) Row {
	name := fmt.Sprint("friedman-", rows)
	if hasNine {
		name += "-nine"
	}
	return Row{
		Name: name, Default: rows == 1000, Generations: generations, Table: &Table{rows, "Operon", recorded},
		Prepare: func(w *Workshop) ([]string, []Contender, error) {
			peers, err := w.operon(rows, hasNine)
			return []string{"run", name}, peers, err
		},
	}
}
