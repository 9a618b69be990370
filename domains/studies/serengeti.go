package studies

import (
	"slices"

	"github.com/pounce-gp/pounce/domains/serengeti"
	"github.com/pounce-gp/pounce/engine/study"
)

var (
	averageGrade = study.Column{Name: "average", Decimals: 2, Minimise: true, Of: func(r *study.Run) float64 { return r.Average }}
	bestGrade    = study.Column{Name: "best", Decimals: 2, Minimise: true, Of: func(r *study.Run) float64 { return r.Best }}
)

func serengetiStudy() *study.Study {
	const late = " (late)"
	return &study.Study{
		Name: "serengeti", About: "Luke and Spector, Evolving Teamwork and Coordination with Genetic Programming (1996)",
		Experiments: serengeti.Experiments, Runs: 100, QuickRuns: 5, Quick: []string{"generations=11"},
		Tables: []study.Table{{
			Name: "text", Title: "Tables 4 and 5 under the text's rules: grades in the last generation, where lower is better",
			Columns: []study.Column{averageGrade, bestGrade}, Rows: hunts(""),
		}, {
			Name: "late-kill", Title: "The same with a kill checked only after the gazelle moves, a rule that was fitted to table 4", Optional: true,
			Columns: []study.Column{averageGrade, bestGrade}, Rows: hunts(late, "late-kill=true"),
		}},
		Conclusions: slices.Concat(teamwork("", ""), teamwork("With the late kill: ", late)),
	}
}

func hunts(suffix string, set ...string) []study.Row {
	row := func(name string, average, best float64) study.Row {
		return study.Row{Name: name + suffix, Experiment: "serengeti-" + name, Set: set, Published: []float64{average, best}}
	}
	return []study.Row{
		row("restricted-deictic", 1.65, 0.13), row("restricted-named", 1.33, 0.03), row("restricted-none", 2.20, 0.49),
		row("free-deictic", 2.03, 0.23), row("free-named", 1.79, 0.07), row("free-none", 2.23, 0.50),
		row("clones-deictic", 1.52, 0.20), row("clones-named", 1.93, 0.22), row("clones-none", 2.18, 0.45),
		row("one-lion", 7.39, 5.43), row("one-random", 7.87, 6.74), row("four-random", 4.41, 2.57),
	}
}

func teamwork(prefix, suffix string) []study.Conclusion {
	claim := func(text string, rows ...string) study.Conclusion {
		c := study.Conclusion{Text: prefix + text, By: averageGrade}
		for pair := range slices.Chunk(rows, 2) {
			c.Pairs = append(c.Pairs, [2]string{pair[0] + suffix, pair[1] + suffix})
		}
		return c
	}
	return []study.Conclusion{
		claim("Deictic sensing beats none",
			"restricted-deictic", "restricted-none", "free-deictic", "free-none", "clones-deictic", "clones-none"),
		claim("Distinct lions do better with names than with deictic sensing", "restricted-named", "restricted-deictic", "free-named", "free-deictic"),
		claim("With names, distinct lions beat clones", "restricted-named", "clones-named", "free-named", "clones-named"),
		claim("Clones do best with deictic sensing", "clones-deictic", "clones-named", "clones-deictic", "clones-none"),
		claim("With deictic sensing, clones beat distinct lions", "clones-deictic", "restricted-deictic", "clones-deictic", "free-deictic"),
		claim("With sensing, restricted breeding beats free", "restricted-deictic", "free-deictic", "restricted-named", "free-named"),
		claim("Evolved teams beat the controls",
			"free-none", "four-random", "four-random", "one-lion", "one-lion", "one-random"),
	}
}
