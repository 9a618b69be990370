package study

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
)

// Legend explains the figures of a report.
const Legend = "± gives a 95% confidence interval. A lead is how much better the first row does than the second."

// Text lays a report out for a terminal.
func (r *Report) Text() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n%s", r.About, r.changes())
	for _, t := range r.Tables {
		fmt.Fprintf(&b, "\n%s\n\n", t.Title)
		columns := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
		for _, cells := range t.Cells() {
			fmt.Fprintf(columns, "  %s\n", strings.Join(cells, "\t"))
		}
		_ = columns.Flush() // a builder cannot fail
	}
	b.WriteString("\nConclusions\n\n")
	for _, f := range r.Conclusions {
		fmt.Fprintf(&b, "  %-10s %s\n", f.Verdict, f.Text)
		for _, evidence := range f.evidence() {
			fmt.Fprintf(&b, "%15s%s\n", "", evidence)
		}
	}
	return b.String() + "\n" + Legend + "\n"
}

// Markdown lays a report out as tables.
func (r *Report) Markdown() string {
	var b strings.Builder
	table := func(title string, rows [][]string) {
		fmt.Fprintf(&b, "\n**%s**\n\n", title)
		for i, cells := range rows {
			if fmt.Fprintf(&b, "| %s |\n", strings.Join(cells, " | ")); i == 0 {
				fmt.Fprintf(&b, "%s|\n", strings.Repeat("|---", len(cells)))
			}
		}
	}
	b.WriteString(r.changes())
	for _, t := range r.Tables {
		table(t.Title, t.Cells())
	}
	table("Conclusions", r.Findings("<br>"))
	return strings.TrimPrefix(b.String(), "\n") + "\n" + Legend + "\n"
}

// Findings returns a heading and then a row for each conclusion, with a separator between the lines of its evidence.
func (r *Report) Findings(separator string) [][]string {
	rows := [][]string{{"Conclusion", "Verdict", "Evidence"}}
	for _, f := range r.Conclusions {
		rows = append(rows, []string{f.Text, string(f.Verdict), strings.Join(f.evidence(), separator)})
	}
	return rows
}

func (r *Report) changes() string {
	if len(r.Set) == 0 {
		return ""
	}
	return fmt.Sprintf("These runs differ from the published ones: %s.\n", strings.Join(r.Set, ", "))
}

// Cells returns a heading, and then for each row its published line and its measured one.
func (t *TableReport) Cells() [][]string {
	lines := [][]string{slices.Concat([]string{"", ""}, t.Columns)}
	for _, row := range t.Rows {
		measured := []string{row.Name, fmt.Sprintf("mean of %d", row.Runs)}
		if t.BestRun {
			measured[1] = fmt.Sprintf("best of %d", row.Runs)
		}
		for i, e := range row.Measured {
			measured = append(measured, e.format(t.decimals[i]))
		}
		if row.Published != nil {
			published := []string{row.Name, "published"}
			for i, x := range row.Published {
				published = append(published, Estimate{Mean: x}.format(t.decimals[i]))
			}
			lines, measured[0] = append(lines, published), ""
		}
		lines = append(lines, measured)
	}
	return lines
}

func (f *Finding) evidence() []string {
	var lines []string
	for _, c := range f.Comparisons {
		lines = append(lines, fmt.Sprintf("%s leads %s by %s in %s", c.Better, c.Worse, c.Lead.format(f.decimals), f.By))
	}
	return lines
}

func (e Estimate) format(decimals int) string {
	text := strconv.FormatFloat(e.Mean, 'f', decimals, 64)
	if strings.Trim(text, "-0.") == "" {
		text = strings.TrimPrefix(text, "-")
	}
	if e.Margin != nil {
		text += " ± " + strconv.FormatFloat(*e.Margin, 'f', decimals, 64)
	}
	return text
}
