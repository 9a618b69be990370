package bench

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pounce-gp/pounce/engine"
)

// lilgpParameters has Koza's breeding, as the experiments do. lil-gp does not count the first generation.
const lilgpParameters = `random_seed = %d
pop_size = %d
max_generations = %d
max_depth = %d
init.method = half_and_half
init.depth = 2-%d
breed_phases = 2
breed[1].operator = crossover, select=(tournament, size=%[6]d)
breed[1].rate = 0.9
breed[2].operator = reproduction, select=(tournament, size=%[6]d)
breed[2].rate = 0.1
output.basename = %s
output.detail = 0
output.digits = 12
app.trail = %s
app.maxtime = 600
`

// lilgp returns lil-gp, if the plan has its folder and it has the experiment.
func (w *workshop) lilgp(e *engine.Experiment) []contender {
	program, ok := map[string]struct {
		name string
		// shallower is taken from the depth of the first trees. lil-gp's grown trees may be
		// a lone terminal, which it draws again as a duplicate, so that most end up full.
		shallower int
		// fitness turns lil-gp's standardised fitness into the experiment's.
		fitness func(misses float64) float64
	}{
		"ant":            {"ant", 0, func(misses float64) float64 { return 89 - misses }},
		"multiplexer-11": {"multiplexer", 1, func(misses float64) float64 { return misses / 2048 }},
	}[e.Name]
	if !ok || w.LilGP == "" {
		return nil
	}
	return []contender{{"lil-gp", func(ctx context.Context, seed uint64) (Sample, error) {
		folder, err := filepath.Abs(w.LilGP)
		if err != nil {
			return Sample{}, err
		}
		s, base := &e.Settings, filepath.Join(w.dir, "lilgp")
		parameters := fmt.Appendf(nil, lilgpParameters, seed, s.Population, s.Generations-1, s.MaxDepth, s.InitDepth-program.shallower, s.Tournament, base, filepath.Join(folder, "santafe.trl"))
		if err := os.WriteFile(base+".in", parameters, 0o600); err != nil {
			return Sample{}, err
		}
		_, took, err := timeCommand(ctx, filepath.Join(folder, program.name), "-f", base+".in", "-q")
		if err != nil {
			return Sample{}, err
		}
		statistics, err := os.ReadFile(base + ".stt")
		if err != nil {
			return Sample{}, err
		}
		generations, meanSize, misses, err := readLilGP(string(statistics))
		return Sample{
			Times: took, Generations: generations, Individuals: float64(generations * s.Population),
			MeanSize: meanSize, Fitness: finite(program.fitness(misses)),
		}, err
	}}}
}

// readLilGP reads the figures of the whole run from the last line of lil-gp's statistics.
func readLilGP(statistics string) (generations int, meanSize, misses float64, _ error) {
	const columns, generationColumn, bestColumn, sizeColumn = 20, 0, 12, 14
	statistics = strings.TrimSpace(statistics)
	fields := strings.Fields(statistics[strings.LastIndexByte(statistics, '\n')+1:])
	if len(fields) != columns {
		return 0, 0, 0, fmt.Errorf("its statistics have %d columns, not %d", len(fields), columns)
	}
	last, err1 := strconv.Atoi(fields[generationColumn])
	meanSize, err2 := strconv.ParseFloat(fields[sizeColumn], 64)
	// The adjusted fitness is 1 / (1 + misses).
	adjusted, err3 := strconv.ParseFloat(fields[bestColumn], 64)
	return last + 1, meanSize, math.Round(1/adjusted - 1), errors.Join(err1, err2, err3)
}
