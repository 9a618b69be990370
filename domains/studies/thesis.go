package studies

import (
	"fmt"
	"slices"

	"github.com/pounce-gp/pounce/domains/pursuit"
	"github.com/pounce-gp/pounce/domains/rendezvous"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/study"
)

func size(r *study.Run) float64        { return float64(r.Size) }
func trainHits(r *study.Run) float64   { return float64(r.Train.Hits) }
func testFitness(r *study.Run) float64 { return r.Test.Fitness }
func testExtra(r *study.Run) float64   { return r.Test.Extra }
func testHits(r *study.Run) float64    { return float64(r.Test.Hits) }

var (
	captures       = study.Column{Name: "test captures", Of: testHits}
	huntFitness    = study.Column{Name: "test fitness", Of: testFitness}
	pursuitColumns = []study.Column{
		{Name: "size", Of: size}, {Name: "training captures", Decimals: 1, Of: trainHits},
		huntFitness, {Name: "test cycles", Decimals: 1, Minimise: true, Of: testExtra}, captures,
	}
	meetings          = study.Column{Name: "test meetings", Of: testHits}
	rendezvousColumns = []study.Column{
		{Name: "size", Of: size}, {Name: "training meetings", Decimals: 1, Of: trainHits},
		{Name: "test success", Decimals: 3, Of: testFitness}, {Name: "test efficiency", Decimals: 3, Of: testExtra}, meetings,
	}
)

func thesis(name, chapter string, tables []study.Table, conclusions ...study.Conclusion) *study.Study {
	return &study.Study{
		Name: name, About: "Qureshi's thesis, chapter " + chapter,
		Experiments: func() []*engine.Experiment { return slices.Concat(pursuit.Experiments(), rendezvous.Experiments()) },
		Runs:        10, QuickRuns: 3, Quick: []string{"population=300", "generations=30"},
		Tables: tables, Conclusions: conclusions,
	}
}

func evolved(experiment string, published ...float64) study.Row {
	return study.Row{Name: experiment, Experiment: experiment, Published: published}
}

func variant(experiment, name string, set []string, published ...float64) study.Row {
	return study.Row{Name: experiment + " " + name, Experiment: experiment, Set: set, Published: published}
}

var grow = []string{"creation=grow"}

// randomSearch repeats a table as section 4.2.6 does: as many individuals, of about the
// published size of the evolved ones, each scored on the whole training set.
func randomSearch(name string, creation []string, of *study.Table, published ...[]float64) study.Table {
	t := study.Table{
		Name: name, Title: "Table 7.2: the best that random search finds in all its runs",
		Optional: true, BestRun: true, Columns: of.Columns,
	}
	for i, row := range of.Rows {
		set := append([]string{"selection=none", "sample=0", fmt.Sprintf("match-size=%.0f", row.Published[0])}, creation...)
		t.Rows = append(t.Rows, variant(row.Experiment, "random", set, published[i]...))
	}
	return t
}

// beats is the claim that each row of one table does better than the same row of another.
func beats(text string, by study.Column, better, worse *study.Table) study.Conclusion {
	c := study.Conclusion{Text: text, By: by}
	for i, row := range better.Rows {
		c.Pairs = append(c.Pairs, [2]string{row.Name, worse.Rows[i].Name})
	}
	return c
}

func pursuitStudy() *study.Study {
	teams := study.Table{Name: "evolved", Title: "Tables 4.5 to 4.17: the best of each run, on 60 training and 2,000 test cases", Columns: pursuitColumns, Rows: []study.Row{
		evolved("pursuit-1a", 290.6, 6.9, 6773.691, 48.492, 123.3),
		evolved("pursuit-1b", 626.2, 43.6, 11660.257, 40.197, 1186.4),
		evolved("pursuit-2", 321.4, 22.1, 8801.499, 45.026, 446.4),
		evolved("pursuit-3a", 416, 13.2, 7589.990, 47.128, 248.8),
		evolved("pursuit-3b", 379.2, 17.3, 7964.304, 46.172, 319.9),
		evolved("pursuit-3c", 528.8, 30.8, 9866.707, 43.501, 705.3),
		evolved("pursuit-4a", 320.1, 39, 11525.573, 38.767, 1049.6),
		evolved("pursuit-4b", 667.7, 43.5, 11050.7, 41.549, 1082.3),
	}}
	sampling := study.Table{Name: "sampling", Title: "Tables 4.18 to 4.20: other ways to score experiment 4a, of which the first is 4s", Optional: true, Columns: pursuitColumns, Rows: []study.Row{
		variant("pursuit-4a", "unsampled", []string{"sample=0", "generations=250"}, 282.7, 30.2, 9660.545, 42.896, 688.1),
		variant("pursuit-4a", "halfway", []string{"generations=250"}, 266.6, 31.8, 10378.405, 41.174, 812),
		variant("pursuit-4a", "not rescored", []string{"rescore=false"}, 292.1, 31.2, 10822.129, 40.056, 906.9),
	}}
	random := randomSearch("random", grow, &teams,
		[]float64{362, 0, 6096.149, 49.677, 31}, []float64{702, 0, 3581.799, 50, 0}, []float64{232, 0, 5600.924, 50, 1},
		[]float64{530, 1, 5076.779, 50, 0}, []float64{276, 0, 4865.211, 50, 3}, []float64{504, 0, 3982.094, 50, 0},
		[]float64{263, 1, 5639.412, 49.968, 2}, []float64{593, 0, 3242.517, 50, 0})
	return thesis("pursuit", "4: pursuit", []study.Table{teams, sampling, random},
		study.Conclusion{Text: "Heterogeneous teams beat homogeneous ones", By: captures, Pairs: [][2]string{{"pursuit-1b", "pursuit-1a"}}},
		study.Conclusion{Text: "Identity helps clones", By: captures, Pairs: [][2]string{{"pursuit-2", "pursuit-1a"}}},
		study.Conclusion{Text: "The more distinct programs a team has, the better it does", By: captures, Pairs: [][2]string{
			{"pursuit-3a", "pursuit-1a"}, {"pursuit-3b", "pursuit-1a"}, {"pursuit-3c", "pursuit-3a"}, {"pursuit-3c", "pursuit-3b"}, {"pursuit-1b", "pursuit-3c"},
		}},
		study.Conclusion{Text: "IfCellOccupied helps clones", By: captures, Pairs: [][2]string{{"pursuit-4a", "pursuit-1a"}}},
		study.Conclusion{Text: "Sampling generalises better than full evaluation", By: captures, Pairs: [][2]string{{"pursuit-4a halfway", "pursuit-4a unsampled"}}},
		study.Conclusion{Text: "Rescoring each generation's best finds better teams", By: captures, Pairs: [][2]string{{"pursuit-4a", "pursuit-4a not rescored"}}},
		beats("GP beats random search", huntFitness, &teams, &random),
	)
}

// vehicles returns a table of one experiment, and that of its random search, which
// is cheap enough to be run always. Grow seldom makes a vehicle's program large
// enough, and full trees have few sizes.
func vehicles(name, number string, row study.Row, random ...float64) (gp, search study.Table) {
	gp = study.Table{
		Name: name, Title: "Table " + number + ": the best of each run, on 100 training and 1,000 test cases",
		Columns: rendezvousColumns, Rows: []study.Row{row},
	}
	search = randomSearch(name+"-random", []string{"creation=ptc2", "init-size=200"}, &gp, random)
	search.Optional = false
	return gp, search
}

func communicationStudy() *study.Study {
	gp, random := vehicles("vehicles", "5.4", evolved("rendezvous-5", 83.1, 81.3, 0.97726, 0.24632, 804.3), 85, 32, 0.84272, 0.09478, 323)
	return thesis("communication", "5: communication", []study.Table{gp, random}, beats("GP beats random search", meetings, &gp, &random))
}

func socialisationStudy() *study.Study {
	gp, random := vehicles("vehicles", "6.1", evolved("rendezvous-6", 121, 93, 0.994467, 0.286863, 938.2), 112, 34, 0.94, 0.15826, 501)
	hunters := study.Table{Name: "predators", Title: "Tables 6.3 and 6.4: the best of each run, on 60 training and 2,000 test cases", Columns: pursuitColumns, Rows: []study.Row{
		evolved("pursuit-7a", 279.4, 39.8, 11371.071, 39.906, 1031.7),
		evolved("pursuit-7b", 435.5, 55.3, 13486.505, 36.602, 1513.6),
	}}
	strangers := study.Table{Name: "strangers", Title: "A control that the thesis lacks: the best newcomers of the first generation", Columns: pursuitColumns}
	for _, row := range hunters.Rows {
		strangers.Rows = append(strangers.Rows, variant(row.Experiment, "unevolved", []string{"generations=1"}))
	}
	randomHunters := randomSearch("predators-random", grow, &hunters, []float64{317, 23, 9577.629, 43.775, 567}, []float64{350, 17, 7175.066, 46.878, 352})
	return thesis("socialisation", "6: socialisation, among partners that Pounce evolved", []study.Table{gp, random, hunters, strangers, randomHunters},
		beats("A new vehicle learns its partner's language better than random search does", meetings, &gp, &random),
		beats("New predators learn to hunt with the society", captures, &hunters, &strangers),
		beats("New predators do better than those of random search", captures, &hunters, &randomHunters),
	)
}
