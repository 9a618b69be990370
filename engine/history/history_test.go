package history_test

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/domains/rendezvous"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/checkpoint"
	"github.com/pounce-gp/pounce/engine/history"
)

func record(t *testing.T, path string, generations int, opts ...engine.Option) *engine.Result {
	t.Helper()
	e := rendezvous.Experiments()[0]
	e.Settings.Population, e.Settings.Generations = 100, generations
	recorder, err := history.Open(path, e)
	if err != nil {
		t.Fatal(err)
	}
	result, err := engine.Run(t.Context(), e, append(recorder.Options(), opts...)...)
	if err != nil {
		t.Fatal(err)
	}
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	return result
}

func ask(t *testing.T, path, query string) (answer string) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if err := db.QueryRow(query).Scan(&answer); err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	return answer
}

func TestHistoryTracesTheWinner(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history.sqlite")
	result := record(t, path, 8)
	for query, want := range map[string]string{
		"SELECT count(*) || ' ' || min(generation) || ' ' || max(generation) FROM individuals": "800 1 8",
		"SELECT program FROM winner": result.Text,
		"SELECT count(*) FROM individuals c JOIN individuals m ON m.id = c.mother AND m.generation = c.generation - 1": "700",
		"SELECT count(*) FROM individuals WHERE (operator = 'crossover') != (father IS NOT NULL)":                      "0",
	} {
		if got := ask(t, path, query); got != want {
			t.Errorf("%s\n got %s\nwant %s", query, got, want)
		}
	}

	manual, err := os.ReadFile("../../docs/runs.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range strings.Split(string(manual), "```sql\n")[1:] {
		query, _, _ := strings.Cut(block, ";")
		if ask(t, path, "SELECT count(*) FROM ("+query+")") == "0" {
			t.Errorf("the manual's query finds nothing:\n%s", query)
		}
	}
}

func TestResumingReplacesWhatFollowedTheCheckpoint(t *testing.T) {
	straight, resumed := filepath.Join(t.TempDir(), "straight"), filepath.Join(t.TempDir(), "resumed")
	record(t, straight, 6)
	var saved bytes.Buffer
	record(t, resumed, 9, engine.Checkpoints(func(s *engine.State) error {
		if s.Generations != 3 {
			return nil
		}
		return checkpoint.Write(&saved, s)
	}))
	record(t, resumed, 6, checkpoint.Resume(&saved))
	const all = `SELECT group_concat(json_array(id, generation, operator, mother, father, i.fitness, program, c.fitness))
		FROM individuals i LEFT JOIN champions c USING (id)`
	if ask(t, straight, all) != ask(t, resumed, all) {
		t.Error("the resumed history differs")
	}
}

func TestAnyPathIsAFileName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "50% #1 & é.sqlite")
	record(t, path, 1)
	if _, err := os.Stat(path); err != nil {
		t.Error(err)
	}
}

func TestTruncateKeepsTheFirstGenerations(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history.sqlite")
	want := record(t, filepath.Join(t.TempDir(), "short"), 2).Text
	record(t, path, 9)
	e := rendezvous.Experiments()[0]
	e.Settings.Population = 100
	recorder, err := history.Open(path, e)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(recorder.Truncate(2), recorder.Close()); err != nil {
		t.Fatal(err)
	}
	if got := ask(t, path, "SELECT count(*) || ' ' || (SELECT program FROM winner) FROM individuals"); got != "200 "+want {
		t.Errorf("got %s, want 200 %s", got, want)
	}
}
