package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/pounce-gp/pounce/cmd/internal/report"
	"github.com/pounce-gp/pounce/cmd/internal/runfolder"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/study"
)

func init() { register(reportCommand) }

const reportFile = "report.html"

func reportCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "report RUN",
		Short: "Write a web page with a run's graphs, best program and replays",
		Long: `Write report.html into a run's folder, and print its path.

The page is one file that needs no network. RUN may come from run, fit or reproduce.`,
		Example: "  pounce run pursuit-1b --time 10s --out hunt\n  pounce report hunt",
		Args:    arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			r := &reporter{folder: &runfolder.Folder{Dir: args[0]}}
			if err := r.gather(a); err != nil {
				return err
			}
			html, err := r.HTML()
			if err != nil {
				return err
			}
			if err := r.folder.Write(reportFile, html); err != nil {
				return err
			}
			for _, note := range r.Notes {
				notice("%s", note)
			}
			_, err = fmt.Println(r.folder.Path(reportFile))
			return err
		},
	}
}

// A reporter fills a page from a folder.
type reporter struct {
	report.Page
	folder *runfolder.Folder
	// fields is all of summary.json, some of whose names are the domain's.
	fields map[string]json.RawMessage
	result struct {
		Generations, Individuals int64
		Size                     int
		Seconds                  float64
		Backends                 map[engine.Backend]int64
		Front                    []frontMember
	}
}

func (r *reporter) gather(a *app) (err error) {
	if r.folder.Has(study.File) {
		return r.addStudy()
	}
	if r.folder, err = runfolder.Open(r.folder.Dir); err != nil {
		return err
	}
	settings, err := r.folder.Read(runfolder.Settings)
	if err != nil {
		return err
	}
	r.Title, r.Settings = r.folder.Experiment, string(settings)
	if err := r.readSummary(); err != nil {
		return err
	}
	if r.folder.Command == "fit" {
		err = r.addFit()
	} else {
		err = r.addExperiment(a)
	}
	if err != nil {
		return err
	}
	r.addEffort()
	return r.addProgress()
}

func (r *reporter) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

func (r *reporter) figure(name, value string) {
	r.Figures = append(r.Figures, report.Figure{Name: name, Value: value})
}

// number returns a field of the summary, if it is there and finite.
func (r *reporter) number(field string) (float64, bool) {
	var value *float64
	if json.Unmarshal(r.fields[field], &value) != nil || value == nil {
		return 0, false
	}
	return *value, true
}

func (r *reporter) readSummary() error {
	if !r.folder.Has(runfolder.SummaryJSON) {
		r.note("This run has not ended, so the report has only what it has saved so far.")
		return nil
	}
	text, err := r.folder.Read(runfolder.SummaryJSON)
	if err != nil {
		return err
	}
	if err := cmp.Or(json.Unmarshal(text, &r.fields), json.Unmarshal(text, &r.result)); err != nil {
		return fmt.Errorf("%s is damaged: %w", r.folder.Path(runfolder.SummaryJSON), err)
	}
	return nil
}

// addProgress draws fitness and size over the generations.
func (r *reporter) addProgress() error {
	c, err := r.folder.Curves(report.MaxPoints)
	if len(c.Generation) == 0 {
		return err
	}
	series := func(name string, y []float64) report.Series { return report.Series{Name: name, X: c.Generation, Y: y} }
	r.Graphs = append(r.Graphs,
		report.Graph{Title: "Fitness", X: "generation", Y: c.Fitness, Series: []report.Series{
			series("best so far", c.Champion), series("generation's best", c.Best), series("generation's mean", c.Average),
		}},
		report.Graph{Title: "Size", X: "generation", Y: "nodes", Linear: true, Series: []report.Series{series("generation's mean", c.MeanSize)}},
	)
	return nil
}

func (r *reporter) addEffort() {
	if r.fields == nil {
		return
	}
	r.figure("Nodes in the best", humanize.Comma(int64(r.result.Size)))
	r.figure("Generations", humanize.Comma(r.result.Generations))
	r.figure("Individuals", brief(float64(r.result.Individuals)))
	r.figure("Time", time.Duration(r.result.Seconds*float64(time.Second)).Round(10*time.Millisecond).String())
	executions := r.result.Backends
	total := executions[engine.JIT] + executions[engine.Plugin] + executions[engine.VM]
	for _, backend := range []engine.Backend{engine.JIT, engine.Plugin, engine.VM} {
		if n := executions[backend]; n > 0 {
			r.Backends = append(r.Backends, report.Share{Name: string(backend), Percent: percent(n, total), Fraction: float64(n) / float64(total)})
		}
	}
}
