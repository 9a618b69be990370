package bench

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pounce-gp/pounce/domains/regression"
)

// operon returns Operon's interpreter and its JIT on Friedman's problem, if the plan has its path.
func (w *Workshop) operon(rows int, hasNine bool) ([]Contender, error) {
	if w.Operon == "" {
		return nil, nil
	}
	data, functions := filepath.Join(w.Dir, "friedman.csv"), regression.Arithmetic
	if hasNine {
		functions = regression.NineFunctions
	}
	contender := func(name string, own ...string) Contender {
		return Contender{name, func(ctx context.Context, t Trial) (Sample, error) {
			population := strconv.Itoa(cmp.Or(t.Population, 1000))
			output, seconds, err := timed(ctx, w.Operon, append([]string{
				"--dataset", data, "--target", "Y", "--train", fmt.Sprint("0:", rows), "--enable-symbols", strings.Join(functions, ","),
				"--population-size", population, "--pool-size", population, "--maxlength", "50", "--iterations", "0",
				"--female-selector", "tournament:5", "--male-selector", "tournament:5", "--evaluations", "1000000000000",
				// Operon does not count the first generation.
				"--generations", strconv.Itoa(t.Generations - 1), "--seed", strconv.FormatUint(t.Seed, 10), "--threads", "1",
			}, own...)...)
			if err != nil {
				return Sample{}, err
			}
			return readOperon(string(output), seconds)
		}}
	}
	return []Contender{contender("operon"), contender("operon, jit", "--jit")}, os.WriteFile(data, friedmanCSV(rows), 0o600)
}

func friedmanCSV(rows int) []byte {
	names, inputs, target := regression.FriedmanRows(rows)
	text := bytes.NewBufferString(strings.Join(names, ",") + ",Y\n")
	for row, y := range target {
		for _, column := range inputs {
			fmt.Fprint(text, column[row], ",")
		}
		fmt.Fprintln(text, float32(y))
	}
	return text.Bytes()
}

// readOperon reads the table that operon_gp prints, a line a generation. Its own
// clock leaves out reading the file, so it is charged the lesser of the two times.
func readOperon(output string, cpuSeconds float64) (Sample, error) {
	var header []string
	var s Sample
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
		if values["eval_cnt"] > 0 && values["elapsed"] > 0 {
			s.Generations++
			s.MeanSize += (values["avg_len"] - s.MeanSize) / float64(s.Generations)
			s.Individuals, s.Error, s.CPUSeconds = values["eval_cnt"], 1-values["r2_tr"], min(cpuSeconds, values["elapsed"])
		}
	}
	if s.Generations == 0 {
		return s, errors.New("its output has no avg_len, eval_cnt and elapsed; give the path of operon_gp")
	}
	s.NodesComputed = s.Individuals * s.MeanSize
	return s, nil
}
