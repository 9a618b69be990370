package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pounce-gp/pounce/domains/regression"
	"github.com/pounce-gp/pounce/domains/regression/fit"
	"github.com/pounce-gp/pounce/engine"
)

// operonSize is Operon's default limit. One of its variables carries a weight, and is three of our nodes.
const operonSize = 50

// On fewRows, Operon's JIT takes five times as long as its interpreter, and on fewer still longer.
const fewRows = 1000

// An operonMode is one way to run Operon.
type operonMode struct {
	name  string
	flags []string
}

// operonRuns returns Operon's interpreter and its JIT, if the plan has its path and the experiment is Friedman's.
func (w *workshop) operonRuns(e *engine.Experiment) (peers []contender, _ error) {
	if w.Operon == "" || !strings.HasPrefix(e.Name, "friedman-") {
		return nil, nil
	}
	s, functions := &e.Settings, regression.Arithmetic
	if strings.HasSuffix(e.Name, "-nine") {
		functions = regression.NineFunctions
	}
	data, err := w.operonData(friedman(s.Training), fit.Data{})
	population := strconv.Itoa(s.Population)
	// Operon does not count the first generation.
	flags := slices.Concat(data, []string{"--population-size", population, "--pool-size", population, "--generations", strconv.Itoa(s.Generations - 1), "--iterations", "0"})
	modes := []operonMode{{"Operon", nil}}
	if s.Training > fewRows {
		modes = append(modes, operonMode{"Operon, jit", []string{"--jit"}})
	}
	for _, mode := range modes {
		peers = append(peers, contender{mode.name, func(ctx context.Context, seed uint64) (Sample, error) {
			trace, err := w.operon(ctx, functions, seed, slices.Concat(flags, mode.flags))
			if err != nil {
				return Sample{}, err
			}
			last := trace[len(trace)-1]
			last.Fitness = finite(last.trainError)
			return last.uncached(), nil
		}})
	}
	return peers, err
}

func friedman(rows int) fit.Data {
	names, inputs, target := regression.FriedmanRows(rows)
	data := fit.Data{Names: names, Inputs: make([][]float64, len(inputs)), Target: target}
	for i, column := range inputs {
		for _, x := range column {
			data.Inputs[i] = append(data.Inputs[i], float64(x))
		}
	}
	return data
}

// writeCSV writes the rows of some tables under the names X1, X2 and so on, and Y.
func writeCSV(path string, tables ...fit.Data) error {
	var text []byte
	for i := range tables[0].Inputs {
		text = fmt.Appendf(text, "X%d,", i+1)
	}
	text = append(text, "Y\n"...)
	for _, data := range tables {
		for row, y := range data.Target {
			for _, column := range data.Inputs {
				text = append(strconv.AppendFloat(text, column[row], 'g', -1, 64), ',')
			}
			text = append(strconv.AppendFloat(text, y, 'g', -1, 64), '\n')
		}
	}
	return os.WriteFile(path, text, 0o600)
}

// operonData writes the one file that Operon reads, and returns the flags that describe it.
func (w *workshop) operonData(train, test fit.Data) ([]string, error) {
	path, rows := filepath.Join(w.dir, "operon.csv"), len(train.Target)
	flags := []string{"--dataset", path, "--target", "Y", "--train", fmt.Sprint("0:", rows)}
	if len(test.Target) > 0 {
		flags = append(flags, "--test", fmt.Sprint(rows, ":", rows+len(test.Target)))
	}
	return flags, writeCSV(path, train, test)
}

// An operonStep is a run of Operon as far as one generation. Errors are 1 - R².
type operonStep struct {
	Sample
	trainError, testError float64
}

func (w *workshop) operon(ctx context.Context, functions []string, seed uint64, flags []string) ([]operonStep, error) {
	output, took, err := timeCommand(ctx, w.Operon, slices.Concat(flags, seedFlag(seed), []string{
		"--enable-symbols", strings.Join(functions, ","), "--maxlength", strconv.Itoa(operonSize), "--threads", "1",
		"--female-selector", "tournament:5", "--male-selector", "tournament:5", "--evaluations", "1000000000000",
	})...)
	if err != nil {
		return nil, err
	}
	return readOperon(string(output), min(1, took.CPUSeconds/took.Seconds))
}

// readOperon reads the table that operon_gp prints, a line a generation. Times are by its own
// clock, which leaves out reading the file, and busy is the share of them that it had the CPU.
func readOperon(output string, busy float64) (trace []operonStep, _ error) {
	var header []string
	var sizes float64
	for line := range strings.Lines(output) {
		fields := strings.Fields(line)
		if slices.Contains(fields, "avg_len") {
			header = fields
			continue
		}
		values := map[string]float64{}
		for i := 0; i < len(fields) && len(fields) == len(header); i++ {
			if value, err := strconv.ParseFloat(fields[i], 64); err == nil {
				values[header[i]] = value
			}
		}
		if elapsed := values["elapsed"]; values["eval_cnt"] > 0 && values["avg_len"] > 0 {
			sizes += values["avg_len"]
			generations := len(trace) + 1
			// It prints three digits, which say more of the error than of R².
			trace = append(trace, operonStep{Sample{
				Times:       Times{max(shortestRun, elapsed*busy), max(shortestRun, elapsed)},
				Generations: generations, Individuals: values["eval_cnt"], MeanSize: sizes / float64(generations),
			}, values["nmse_tr"], values["nmse_te"]})
		}
	}
	if len(trace) == 0 {
		return nil, errors.New("its output has no avg_len and eval_cnt; give the path of operon_gp")
	}
	return trace, nil
}
