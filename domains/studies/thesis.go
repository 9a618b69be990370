package studies

import (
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
	pursuitColumns = []study.Column{
		{Name: "size", Of: size}, {Name: "training captures", Decimals: 1, Of: trainHits},
		{Name: "test fitness", Of: testFitness}, {Name: "test cycles", Decimals: 1, Minimise: true, Of: testExtra}, captures,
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
	return thesis("pursuit", "4: pursuit", []study.Table{teams},
		study.Conclusion{Text: "Heterogeneous teams beat homogeneous ones", By: captures, Pairs: [][2]string{{"pursuit-1b", "pursuit-1a"}}},
		study.Conclusion{Text: "Identity helps clones", By: captures, Pairs: [][2]string{{"pursuit-2", "pursuit-1a"}}},
		study.Conclusion{Text: "The more distinct programs a team has, the better it does", By: captures, Pairs: [][2]string{
			{"pursuit-3a", "pursuit-1a"}, {"pursuit-3b", "pursuit-1a"}, {"pursuit-3c", "pursuit-3a"}, {"pursuit-3c", "pursuit-3b"}, {"pursuit-1b", "pursuit-3c"},
		}},
		study.Conclusion{Text: "IfCellOccupied helps clones", By: captures, Pairs: [][2]string{{"pursuit-4a", "pursuit-1a"}}},
	)
}

func communicationStudy() *study.Study {
	return thesis("communication", "5: communication", []study.Table{{
		Name: "evolved", Title: "Table 5.4: the best of each run, on 100 training and 1,000 test cases", Columns: rendezvousColumns,
		Rows: []study.Row{evolved("rendezvous-5", 83.1, 81.3, 0.97726, 0.24632, 804.3)},
	}})
}
