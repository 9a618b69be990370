package study

import "slices"

// A Report is a study's results beside its published figures.
type Report struct {
	Study       string        `json:"study"`
	About       string        `json:"about"`
	Set         []string      `json:"set"`
	Tables      []TableReport `json:"tables"`
	Conclusions []Finding     `json:"conclusions"`
}

// A TableReport has the rows of a table that have runs.
type TableReport struct {
	Name    string      `json:"name"`
	Title   string      `json:"title"`
	BestRun bool        `json:"best_run"`
	Columns []string    `json:"columns"`
	Rows    []RowReport `json:"rows"`

	decimals []int
}

// A RowReport has a figure for each column.
type RowReport struct {
	Name      string     `json:"name"`
	Runs      int        `json:"runs"`
	Published []float64  `json:"published"`
	Measured  []Estimate `json:"measured"`
}

// A Verdict is what the runs say about a claim, with 95% confidence.
type Verdict string

// The verdicts.
const (
	Holds Verdict = "holds"
	// NotShown means that chance could explain the difference.
	NotShown Verdict = "not shown"
	// Untested means that a row has fewer than two runs.
	Untested Verdict = "untested"
	// Fails means that the opposite is shown.
	Fails Verdict = "fails"
)

var strongestFirst = []Verdict{Holds, NotShown, Untested, Fails}

// A Finding is a conclusion with the weakest of its comparisons' verdicts.
type Finding struct {
	Text        string       `json:"text"`
	By          string       `json:"by"`
	Verdict     Verdict      `json:"verdict"`
	Comparisons []Comparison `json:"comparisons"`

	decimals int
}

// A Comparison is how far the row that is said to be better leads the other.
type Comparison struct {
	Better  string   `json:"better"`
	Worse   string   `json:"worse"`
	Lead    Estimate `json:"lead"`
	Verdict Verdict  `json:"verdict"`
}

// Report sums up the first runs of each row, leaving out tables that have none.
func (s *Study) Report(results *Results, runs int) (*Report, error) {
	first := func(row string) []Run {
		count, _ := results.find(row, runs)
		return results.Rows[row][:count]
	}
	report := &Report{Study: s.Name, About: s.About, Set: results.Set}
	for _, table := range s.Tables {
		t := TableReport{Name: table.Name, Title: table.Title, BestRun: table.BestRun}
		for _, c := range table.Columns {
			t.Columns, t.decimals = append(t.Columns, c.Name), append(t.decimals, c.Decimals)
		}
		for _, row := range table.Rows {
			if len(first(row.Name)) == 0 {
				continue
			}
			r, err := s.reportRow(&table, &row, first(row.Name))
			if err != nil {
				return nil, err
			}
			t.Rows = append(t.Rows, r)
		}
		if len(t.Rows) > 0 {
			report.Tables = append(report.Tables, t)
		}
	}
	for _, c := range s.Conclusions {
		report.Conclusions = append(report.Conclusions, c.test(first))
	}
	return report, nil
}

func (s *Study) reportRow(table *Table, row *Row, runs []Run) (RowReport, error) {
	r := RowReport{Name: row.Name, Runs: len(runs), Published: row.Published}
	if table.BestRun {
		e, err := s.Experiment(row, nil)
		if err != nil {
			return r, err
		}
		fitness := Column{Minimise: e.Measures.Minimise, Of: func(r *Run) float64 { return r.Train.Fitness }}
		merits := fitness.merits(runs)
		runs = runs[slices.Index(merits, slices.Max(merits)):][:1]
	}
	for _, c := range table.Columns {
		r.Measured = append(r.Measured, estimate(c.values(runs)))
	}
	return r, nil
}

func (c *Column) values(runs []Run) []float64 {
	values := make([]float64, len(runs))
	for i := range runs {
		values[i] = c.Of(&runs[i])
	}
	return values
}

// merits are values of which the greater is the better.
func (c *Column) merits(runs []Run) []float64 {
	values := c.values(runs)
	for i := 0; c.Minimise && i < len(values); i++ {
		values[i] = -values[i]
	}
	return values
}

func (c *Conclusion) test(runsOf func(row string) []Run) Finding {
	f := Finding{Text: c.Text, By: c.By.Name, Verdict: Holds, decimals: c.By.Decimals}
	for _, pair := range c.Pairs {
		verdict := Untested
		if better, worse := runsOf(pair[0]), runsOf(pair[1]); len(better) > 0 && len(worse) > 0 {
			lead := difference(c.By.merits(better), c.By.merits(worse))
			verdict = judge(lead)
			f.Comparisons = append(f.Comparisons, Comparison{pair[0], pair[1], lead, verdict})
		}
		if slices.Index(strongestFirst, verdict) > slices.Index(strongestFirst, f.Verdict) {
			f.Verdict = verdict
		}
	}
	return f
}

func judge(lead Estimate) Verdict {
	switch {
	case lead.Margin == nil:
		return Untested
	case lead.Mean < -*lead.Margin:
		return Fails
	case lead.Mean > *lead.Margin:
		return Holds
	}
	return NotShown
}
