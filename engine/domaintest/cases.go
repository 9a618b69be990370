package domaintest

import (
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/engine"
)

// RefusesCases requires each bad line, after a comment and a good one, to give
// an error with its line number and the given words.
func RefusesCases(t *testing.T, e *engine.Experiment, good string, bad map[string]string) {
	t.Helper()
	for line, want := range bad {
		_, err := e.ReadCases(strings.NewReader("# cases\n" + good + "\r\n\n" + line))
		if err == nil || !strings.HasPrefix(err.Error(), "line 4: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives the error %v, want line 4 and %q", line, err, want)
		}
	}
}

// FuzzCases requires every case that is accepted to be playable, and to score
// the same on every back end.
func FuzzCases(f *testing.F, e *engine.Experiment, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	programs := RandomPrograms(f, e, 1, 3)
	f.Fuzz(func(t *testing.T, text string) {
		cases, err := e.ReadCases(strings.NewReader(text))
		if err != nil {
			return
		}
		var scores []engine.Score
		for _, backend := range Backends() {
			result, err := Evaluate(t, *e, backend, programs, cases)
			Must(t, err)
			scores = append(scores, result.Scores[0])
		}
		if first := scores[0]; first != scores[len(scores)-1] { // NaN fails too
			t.Errorf("the back ends give %v", scores)
		}
	})
}
