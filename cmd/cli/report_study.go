package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/pounce-gp/pounce/cmd/internal/report"
	"github.com/pounce-gp/pounce/domains/studies"
	"github.com/pounce-gp/pounce/engine/study"
)

// addStudy adds the parts of a folder that 'pounce reproduce' made.
func (r *reporter) addStudy() error {
	results, err := study.Load(r.folder.Dir)
	if err != nil {
		return err
	}
	s, err := studies.Find(results.Study)
	if err != nil {
		return err
	}
	outcome, err := s.Report(results, math.MaxInt)
	if err != nil {
		return err
	}
	r.Title, r.About = "The "+s.Name+" study", s.About+"\n"+study.Legend
	r.Tables = []report.Table{{Title: "Conclusions", Rows: outcome.Findings("\n"), Prose: true}}
	if len(results.Set) > 0 {
		r.note("These runs differ from the paper's: %s.", strings.Join(results.Set, ", "))
	}
	runs, verdicts := 0, map[study.Verdict]int{}
	for _, row := range results.Rows {
		runs += len(row)
	}
	for _, finding := range outcome.Conclusions {
		verdicts[finding.Verdict]++
	}
	r.figure("Runs", humanize.Comma(int64(runs)))
	r.figure("Conclusions that hold", fmt.Sprint(verdicts[study.Holds]))
	r.figure("Not shown", fmt.Sprint(verdicts[study.NotShown]))
	r.figure("Failed", fmt.Sprint(verdicts[study.Fails]))
	r.figure("Untested", fmt.Sprint(verdicts[study.Untested]))
	for _, measured := range outcome.Tables {
		table := &s.Tables[slices.IndexFunc(s.Tables, func(t study.Table) bool { return t.Name == measured.Name })]
		r.Tables = append(r.Tables, report.Table{Title: measured.Title, Rows: measured.Cells()})
		graphs := comparisons(&measured)
		for _, figure := range studies.Figures(table) {
			e, err := s.Experiment(&figure.Rows[0], results.Set)
			if err != nil {
				return err
			}
			graphs = append(graphs, meanCurves(results, figure, e.Measures.FitnessName(), e.Measures.Hits)...)
		}
		if len(graphs) > 0 {
			graphs[0].Heading = table.Title
		}
		r.Graphs = append(r.Graphs, graphs...)
	}
	return nil
}

// comparisons sets the published figures of each column beside ours.
func comparisons(t *study.TableReport) (graphs []report.Graph) {
	// The two dots of a row stand a little apart, so that neither hides the other.
	const apart = 0.12
	for column, name := range t.Columns {
		graph := report.Graph{Title: "Published and measured: " + name, Y: name, Linear: true}
		measured, published := report.Series{Name: "mean, with its 95% interval", Dots: true}, report.Series{Name: "published", Dots: true}
		if t.BestRun {
			measured.Name = "best run"
		}
		for i, row := range t.Rows {
			estimate, margin := row.Measured[column], 0.0
			if estimate.Margin != nil {
				margin = *estimate.Margin
			}
			graph.Categories, measured.Margins = append(graph.Categories, row.Name), append(measured.Margins, margin)
			measured.Add(float64(i)+apart, estimate.Mean)
			if column < len(row.Published) {
				published.Add(float64(i)-apart, row.Published[column])
			}
		}
		if graph.Series = []report.Series{measured, published}; len(published.X) > 0 {
			graphs = append(graphs, graph)
		}
	}
	return graphs
}

// meanCurves draws the mean of each row's runs. A figure that is only part of a table has fitness alone.
func meanCurves(results *study.Results, figure studies.Figure, fitness, hits string) []report.Graph {
	graphs := []report.Graph{
		{Title: "Population's mean", Y: fitness}, {Title: "Generation's best", Y: fitness},
		{Title: "Best so far, in training", Y: hits}, {Title: "Mean size", Y: "nodes"},
	}
	if figure.Title != "" {
		graphs = graphs[:2]
		graphs[0].Title, graphs[1].Title = figure.Title+": population's mean", figure.Title+": generation's best"
	}
	for _, row := range figure.Rows {
		if len(results.Rows[row.Name]) == 0 {
			continue
		}
		mean := results.MeanCurves(row.Name)
		for i, curve := range [][]float32{mean.Average, mean.Best, mean.Hits, mean.Size}[:len(graphs)] {
			series := smoothed(row.Name, curve)
			graphs[i].X, graphs[i].Linear, graphs[i].Series = "generation", true, append(graphs[i].Series, series)
		}
	}
	return slices.DeleteFunc(graphs, func(g report.Graph) bool { return len(g.Series) == 0 })
}

// smoothed averages a long curve over blocks of generations. Each generation has
// its own sample, whose luck would otherwise hide one row's curve under another's.
func smoothed(name string, curve []float32) report.Series {
	const mostPoints = 64
	series, before := report.Series{Name: name}, 0
	for block := range slices.Chunk(curve, 1+len(curve)/mostPoints) {
		sum := 0.0
		for _, value := range block {
			sum += float64(value)
		}
		series.Add(float64(before)+float64(len(block)+1)/2, sum/float64(len(block)))
		before += len(block)
	}
	return series
}
