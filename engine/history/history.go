// Package history records every individual of a run in SQLite: its program, its
// score, the operator that made it and its parents. docs/runs.md has the schema.
//
// The database always holds whole generations, even if the process is killed,
// and can be queried while the run goes on. A resumed run replaces whatever was
// recorded after its checkpoint.
package history

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	_ "modernc.org/sqlite" // a driver in pure Go

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/engine"
)

const version = 1

const schema = `
CREATE TABLE individuals (
	id         INTEGER PRIMARY KEY,
	generation INTEGER NOT NULL,
	operator   TEXT NOT NULL,
	mother     INTEGER REFERENCES individuals,
	father     INTEGER REFERENCES individuals,
	fitness    REAL,
	extra      REAL,
	hits       INTEGER NOT NULL,
	size       INTEGER NOT NULL,
	program    TEXT NOT NULL
);
CREATE TABLE champions (
	id      INTEGER PRIMARY KEY REFERENCES individuals,
	fitness REAL,
	extra   REAL,
	hits    INTEGER NOT NULL
);
CREATE VIEW winner AS SELECT * FROM individuals WHERE id = (SELECT max(id) FROM champions);
`

// commitEvery keeps fast generations from waiting for the disk.
const commitEvery = time.Second

// A Recorder writes the history of one run.
type Recorder struct {
	// OnFailure, which is optional, is called if the history cannot be written, in
	// place of ending the run with the error. Sync and Close then return it.
	OnFailure func()

	path       string
	db         *sql.DB
	grammar    *bytecode.Grammar
	population int64

	tx        *sql.Tx // nil if all is committed
	insert    *sql.Stmt
	began     time.Time
	rewound   bool
	unsettled bool  // a generation is partly recorded
	first     int64 // the first individual of the latest generation
	champion  string
	err       error // the first failure, after which nothing is written
}

// Open opens the history at a path, or creates it. A run that starts from its
// first generation replaces what it holds.
func Open(path string, e *engine.Experiment) (*Recorder, error) {
	grammar, err := e.Grammar()
	if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// As a URL, a path keeps any ? or % in it.
	address := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
		RawQuery: "_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)",
	}
	r := &Recorder{path: path, grammar: grammar, population: int64(e.Settings.Population)}
	if r.db, err = sql.Open("sqlite", address.String()); err != nil {
		return nil, r.fail(err)
	}
	r.db.SetMaxOpenConns(1)
	if err := r.prepare(); err != nil {
		return nil, errors.Join(r.fail(err), r.db.Close())
	}
	return r, nil
}

func (r *Recorder) prepare() error {
	var found int
	switch err := r.db.QueryRow("PRAGMA user_version").Scan(&found); {
	case err != nil || found == version:
		return err
	case found != 0:
		return fmt.Errorf("it has version %d, and this Pounce writes version %d", found, version)
	}
	_, err := r.db.Exec(fmt.Sprintf("BEGIN; %s PRAGMA user_version = %d; COMMIT", schema, version))
	return err
}

// Options returns what to give [engine.Run] to have it recorded.
func (r *Recorder) Options() []engine.Option {
	return []engine.Option{
		engine.Births(func(b *engine.Birth) error {
			err := r.attempt(func() error { return r.record(b) })
			if err != nil && r.OnFailure != nil {
				r.OnFailure()
				return nil
			}
			return err
		}),
		// A failure here shows at the next birth.
		engine.Observe(func(p engine.Progress) { _ = r.attempt(func() error { return r.settle(p) }) }),
	}
}

func (r *Recorder) attempt(write func() error) error {
	if r.err != nil {
		return r.err
	}
	return r.fail(write())
}

func (r *Recorder) fail(err error) error {
	if err != nil && r.err == nil {
		r.err = fmt.Errorf("cannot record the history in %s: %w", r.path, err)
	}
	return r.err
}

func (r *Recorder) record(b *engine.Birth) (err error) {
	if r.tx == nil {
		if err := r.begin(); err != nil {
			return err
		}
	}
	if !r.rewound {
		if err := r.rewind(b.ID); err != nil {
			return err
		}
	}
	if !r.unsettled {
		r.unsettled, r.first = true, b.ID
	}
	parent := func(id int64) sql.NullInt64 { return sql.NullInt64{Int64: id, Valid: id != engine.NoParent} }
	_, err = r.insert.Exec(b.ID, b.Generation+1, b.Operator.String(), parent(b.Mother), parent(b.Father),
		finite(b.Score.Fitness), finite(b.Score.Extra), b.Score.Hits, b.Size, r.grammar.Format(b.Program))
	return err
}

// finite makes NULL of a number that is not, so that it sorts as no score at all.
func finite(x float64) sql.NullFloat64 { return sql.NullFloat64{Float64: x, Valid: x-x == 0} }

func (r *Recorder) begin() (err error) {
	if r.tx, err = r.db.Begin(); err != nil {
		return err
	}
	r.began = time.Now()
	r.insert, err = r.tx.Prepare("INSERT INTO individuals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
	return err
}

// rewind forgets the individuals from one on, as they are about to be born again.
func (r *Recorder) rewind(from int64) error {
	for _, table := range []string{"champions", "individuals"} {
		if _, err := r.tx.Exec("DELETE FROM "+table+" WHERE id >= ?", from); err != nil {
			return err
		}
	}
	r.rewound = true
	return r.tx.QueryRow("SELECT coalesce((SELECT program FROM winner), '')").Scan(&r.champion)
}

// settle ends a generation, and notes the run's new best if it has one.
func (r *Recorder) settle(p engine.Progress) error {
	if !r.unsettled {
		return nil
	}
	if text := r.grammar.Format(p.Program); text != r.champion {
		r.champion = text
		_, err := r.tx.Exec("INSERT INTO champions SELECT id, ?, ?, ? FROM individuals WHERE id >= ? AND program = ? ORDER BY id LIMIT 1",
			finite(p.Train.Fitness), finite(p.Train.Extra), p.Train.Hits, r.first, text)
		if err != nil {
			return err
		}
	}
	if r.unsettled = false; time.Since(r.began) < commitEvery {
		return nil
	}
	return r.commit()
}

func (r *Recorder) commit() error {
	if r.tx == nil || r.unsettled {
		return nil
	}
	tx := r.tx
	r.tx = nil
	return tx.Commit()
}

// Truncate forgets all but the first generations. A resumed run that makes a
// generation has no need of it.
func (r *Recorder) Truncate(generations int) error {
	return r.attempt(func() error {
		if r.tx == nil {
			if err := r.begin(); err != nil {
				return err
			}
		}
		return r.rewind(int64(generations) * r.population)
	})
}

// Sync puts every generation so far on the disk. Call it before saving a
// checkpoint, so that a resumed history has no gap.
func (r *Recorder) Sync() error { return r.attempt(r.commit) }

// Close syncs and closes the database.
func (r *Recorder) Close() error {
	err := r.Sync()
	if r.tx != nil {
		_ = r.tx.Rollback() // after a failure SQLite may have done so itself
	}
	return errors.Join(err, r.db.Close())
}
