package studies

import (
	"context"
	"errors"
	"reflect"
	"testing"

	"github.com/pounce-gp/pounce/engine/domaintest"
	"github.com/pounce-gp/pounce/engine/study"
)

func TestEveryRowRunsAndEveryConclusionIsTested(t *testing.T) {
	for _, s := range All() {
		report, _ := conduct(t, s, t.TempDir(), study.Plan{Runs: 2}, "population=4", "generations=1", "training=12", "testing=2")
		for _, table := range report.Tables {
			for _, row := range table.Rows {
				if row.Runs != 2 || row.Published != nil && len(row.Published) != len(row.Measured) {
					t.Errorf("%s has the row %+v", s.Name, row)
				}
			}
		}
		for _, finding := range report.Conclusions {
			if finding.Verdict == study.Untested {
				t.Errorf("%s does not test %q", s.Name, finding.Text)
			}
		}
	}
}

func conduct(t *testing.T, s *study.Study, dir string, plan study.Plan, set ...string) (*study.Report, *study.Results) {
	folder, err := study.Open(dir, s.Name, set)
	domaintest.Must(t, err)
	plan.Tables = s.Tables
	domaintest.Must(t, errors.Join(s.Conduct(t.Context(), &plan, folder), folder.Close()))
	results, err := study.Load(dir)
	domaintest.Must(t, err)
	report, err := s.Report(results, plan.Runs)
	domaintest.Must(t, err)
	return report, results
}

func TestInterruptionsAndCoresChangeNothing(t *testing.T) {
	s, dir, set := communicationStudy(), t.TempDir(), []string{"population=40", "generations=3", "testing=50"}
	want, whole := conduct(t, s, t.TempDir(), study.Plan{Runs: 3, Workers: 1}, set...)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	folder, err := study.Open(dir, s.Name, set)
	domaintest.Must(t, err)
	err = s.Conduct(ctx, &study.Plan{Tables: s.Tables, Runs: 3, Workers: 1, Progress: func(p study.Progress) {
		if p.Done > 2.5 {
			cancel()
		}
	}}, folder)
	if domaintest.Must(t, folder.Close()); !errors.Is(err, context.Canceled) {
		t.Fatalf("an interrupted study gives %v", err)
	}
	earlier := 0
	got, resumed := conduct(t, s, dir, study.Plan{Runs: 3, Workers: 3, Progress: func(p study.Progress) { earlier = p.Earlier }}, set...)
	if earlier != 2 || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(resumed.MeanCurves("rendezvous-5"), whole.MeanCurves("rendezvous-5")) {
		t.Errorf("after keeping %d runs it gives\n%s\nwant\n%s", earlier, got.Text(), want.Text())
	}
}
