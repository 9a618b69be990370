package study

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/pounce-gp/pounce/engine"
)

// File is the results in a study's folder: a line of JSON with the [Header], and
// then one for each [Run] as it ends. A last line that is cut short is ignored.
const File = "study.jsonl"

const version = 1

// A Header says what a folder's runs belong to.
type Header struct {
	Version int    `json:"version"`
	Study   string `json:"study"`
	// Set is the settings, as KEY=VALUE, that were changed in every row.
	Set []string `json:"set"`
}

// A Run is one row with one seed.
type Run struct {
	Row string `json:"row"`
	// Number counts from 0, and is added to the experiment's seed.
	Number  int     `json:"number"`
	Seconds float64 `json:"seconds"`
	// Average and Best are the fitness in the last generation.
	Average float64 `json:"average"`
	Best    float64 `json:"best"`
	// These describe the best of the run. Size leaves out any fixed members.
	Program string       `json:"program"`
	Size    int          `json:"size"`
	Train   engine.Score `json:"train"`
	Test    engine.Score `json:"test"`

	Curves Curves `json:"curves"`
}

// Curves have a value for each generation.
type Curves struct {
	// Average and Best are the generation's fitness, and Size its mean size.
	Average []float32 `json:"average"`
	Best    []float32 `json:"best"`
	Size    []float32 `json:"size"`
	// Hits are those of the run's best so far, in training.
	Hits []float32 `json:"hits"`
}

func (c *Curves) all() [4]*[]float32 { return [...]*[]float32{&c.Average, &c.Best, &c.Size, &c.Hits} }

func (c *Curves) add(p engine.Progress) {
	values := [...]float64{p.Average, p.Best.Fitness, p.MeanSize, float64(p.Train.Hits)}
	for i, curve := range c.all() {
		*curve = append(*curve, float32(values[i]))
	}
}

// Results are the runs that have ended.
type Results struct {
	Header
	// Rows has each row's runs in order of their numbers.
	Rows map[string][]Run
}

// MeanCurves returns the mean of a row's runs. One that ended early keeps its last values.
func (r *Results) MeanCurves(row string) Curves {
	var mean Curves
	runs, length := r.Rows[row], 0
	for i := range runs {
		length = max(length, len(runs[i].Curves.Average))
	}
	for k, curve := range mean.all() {
		for generation := range length {
			sum := 0.0
			for i := range runs {
				own := *runs[i].Curves.all()[k]
				sum += float64(own[min(generation, len(own)-1)])
			}
			*curve = append(*curve, float32(sum/float64(len(runs))))
		}
	}
	return mean
}

func (r *Results) find(row string, number int) (at int, found bool) {
	return slices.BinarySearchFunc(r.Rows[row], number, func(run Run, n int) int { return cmp.Compare(run.Number, n) })
}

func (r *Results) insert(run *Run) {
	if at, found := r.find(run.Row, run.Number); !found {
		r.Rows[run.Row] = slices.Insert(r.Rows[run.Row], at, *run)
	}
}

// Load reads the results in a study's folder.
func Load(dir string) (*Results, error) {
	path := filepath.Join(dir, File)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r, err := parse(wholeLines(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

func wholeLines(text []byte) []byte { return text[:bytes.LastIndexByte(text, '\n')+1] }

func parse(text []byte) (*Results, error) {
	r := &Results{Rows: map[string][]Run{}}
	header, text, _ := bytes.Cut(text, []byte("\n"))
	if err := json.Unmarshal(header, &r.Header); err != nil {
		return nil, fmt.Errorf("line 1 is damaged: %w", err)
	}
	if r.Version != version {
		return nil, fmt.Errorf("it has format version %d, and this Pounce reads version %d", r.Version, version)
	}
	number := 1
	for line := range bytes.Lines(text) {
		var run Run
		number++
		err := json.Unmarshal(line, &run)
		for _, curve := range run.Curves.all() {
			if err == nil && len(*curve) == 0 {
				err = errors.New("a curve is missing")
			}
		}
		if err != nil {
			return nil, fmt.Errorf("line %d is damaged (delete it to do that run again): %w", number, err)
		}
		r.insert(&run)
	}
	return r, nil
}

// A Folder is results that are being added to, by one process at a time.
type Folder struct {
	*Results
	file *os.File
	lock *flock.Flock
}

// Open makes a study's folder, or goes on with one that has the same settings.
func Open(dir, study string, set []string) (_ *Folder, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	f := &Folder{lock: flock.New(filepath.Join(dir, "lock"))}
	if locked, err := f.lock.TryLock(); err != nil || !locked {
		return nil, cmp.Or(err, fmt.Errorf("another process is working in %s", dir))
	}
	if f.file, err = os.OpenFile(filepath.Join(dir, File), os.O_RDWR|os.O_CREATE, 0o666); err != nil {
		return nil, errors.Join(err, f.lock.Unlock())
	}
	if err := f.read(Header{version, study, set}); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", f.file.Name(), err), f.Close())
	}
	return f, nil
}

func (f *Folder) read(want Header) error {
	var all bytes.Buffer
	_, err := all.ReadFrom(f.file)
	if err != nil {
		return err
	}
	if all.Len() == 0 {
		f.Results = &Results{want, map[string][]Run{}}
		return json.NewEncoder(f.file).Encode(want)
	}
	text := wholeLines(all.Bytes())
	if f.Results, err = parse(text); err != nil {
		return err
	}
	if f.Study != want.Study || !slices.Equal(f.Set, want.Set) {
		return fmt.Errorf("it holds the study %q with the settings %q, not %q with %q; choose another folder", f.Study, f.Set, want.Study, want.Set)
	}
	_, err = f.file.Seek(int64(len(text)), 0)
	return errors.Join(err, f.file.Truncate(int64(len(text))))
}

func (f *Folder) add(run *Run) error {
	if err := json.NewEncoder(f.file).Encode(run); err != nil {
		return fmt.Errorf("cannot save a run of %s: %w", run.Row, err)
	}
	f.insert(run)
	return nil
}

// Close leaves the results on the disk.
func (f *Folder) Close() error { return errors.Join(f.file.Sync(), f.file.Close(), f.lock.Unlock()) }
