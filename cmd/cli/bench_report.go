package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pounce-gp/pounce/bench"
)

const benchLegend = `Medians over the seeds, with their range. ind/s is individuals per CPU second, and "clock" per second on the clock.
GGPops/s is 10⁹ nodes times cases per CPU second: nominal, and computed after the cache. Ratios are to the line
with 1, by individuals and by nominal GPops; a ! marks mean sizes that are more than a third apart.`

func printRow(r bench.Result, withLegend bool) error {
	table := newTable()
	line := func(cells ...string) { fmt.Fprintln(table, inert(strings.TrimRight(strings.Join(cells, "\t"), "\t"))) }
	if withLegend {
		line(benchLegend)
	}
	line()
	cells := throughputCells
	if r.Target != nil {
		cells = raceCells
		line(r.Row, "CPU seconds", fmt.Sprintf("reached test R² %.4g", *r.Target), "final R²", "ratio")
	} else {
		line(r.Row, "ind/s", "clock", "nominal", "computed", "size", r.Fitness, "ratio", "by GPops")
	}
	for _, e := range r.Contenders {
		if e.Failure == "" {
			line(append([]string{"  " + e.Name}, cells(e, e.Name == r.Against)...)...)
		}
	}
	for _, e := range r.Contenders {
		if e.Failure != "" {
			line("  " + e.Name + " did not run: " + e.Failure)
		}
	}
	if r.Doubt != "" {
		line("  " + r.Doubt)
	}
	return table.Flush()
}

func throughputCells(e bench.Entry, isYardstick bool) []string {
	giga := func(gpops bench.Spread) string {
		if gpops.Median == 0 {
			return "-"
		}
		return threeDigits(gpops.Median / 1e9)
	}
	size := fmt.Sprintf("%.0f", e.MeanSize)
	if e.SizesDiffer {
		size += " !"
	}
	cells := []string{withRange(e.Rate, brief), brief(e.ClockRate.Median), giga(e.Nominal), giga(e.Computed), size, fitnessCell(e)}
	if isYardstick {
		return append(cells, "1", "1")
	}
	return append(cells, withRange(e.Ratio, threeDigits), threeDigits(e.NodeRatio.Median))
}

func raceCells(e bench.Entry, isYardstick bool) []string {
	reached := slices.DeleteFunc(slices.Clone(e.Samples), func(s bench.Sample) bool { return s.Missed })
	ratio := withRange(e.Ratio, threeDigits)
	if isYardstick {
		ratio = "1"
	}
	return []string{withRange(e.CPUSeconds, threeDigits), fmt.Sprintf("%d of %d", len(reached), len(e.Samples)), fitnessCell(e), ratio}
}

func fitnessCell(e bench.Entry) string {
	if e.Fitness == nil {
		return "-"
	}
	return fmt.Sprintf("%.4g", e.Fitness.Median)
}

func threeDigits(x float64) string {
	if x >= 100 {
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.3g", x)
}

func withRange(s bench.Spread, format func(float64) string) string {
	if s.Least == s.Most {
		return format(s.Median)
	}
	return fmt.Sprintf("%s (%s to %s)", format(s.Median), format(s.Least), format(s.Most))
}
