package checkpoint_test

import (
	"bytes"
	"errors"
	"slices"
	"syscall"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/checkpoint"
)

func run(t testing.TB, generations int, opts ...engine.Option) (*engine.Result, error) {
	e := &engine.Experiment{Name: "count", Problem: counting{}, Team: []int{0, 1}, Settings: engine.Defaults()}
	s := &e.Settings
	s.Population, s.Generations, s.Selection, s.Demes, s.InitDepth, s.Workers = 12, generations, engine.NSGA2, 2, 2, 1
	s.Training, s.Sample, s.Testing, s.Creation = 1, 0, 0, bytecode.Grow
	return engine.Run(t.Context(), e, opts...)
}

func saved(t testing.TB) []byte {
	var file bytes.Buffer
	_, err := run(t, 3, engine.Checkpoints(func(s *engine.State) error {
		file.Reset()
		return checkpoint.Write(&file, s)
	}))
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestResumeEndsAsAnUndisturbedRun(t *testing.T) {
	file := saved(t)
	if h, err := checkpoint.ReadHeader(bytes.NewReader(file)); err != nil || h.Experiment != "count" || h.Generations != 3 ||
		!slices.Contains(h.Settings, engine.Setting{Name: "population", Value: "12"}) {
		t.Errorf("the header is %+v, %v", h, err)
	}
	want, _ := run(t, 8)
	if got, err := run(t, 8, checkpoint.Resume(bytes.NewReader(file))); err != nil || got.Digest != want.Digest {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestDamageIsFoundOrHarmless(t *testing.T) {
	file := saved(t)
	want, _ := run(t, 3)
	for at := range file {
		if _, err := run(t, 3, checkpoint.Resume(bytes.NewReader(file[:at]))); !errors.Is(err, engine.ErrDamaged) {
			t.Fatalf("a cut at byte %d gives %v", at, err)
		}
		// A few bits, such as the size of the window, do not alter what is decompressed.
		altered := slices.Clone(file)
		altered[at] ^= 1 << (at % 8)
		if r, err := run(t, 3, checkpoint.Resume(bytes.NewReader(altered))); !errors.Is(err, engine.ErrDamaged) && (err != nil || r.Digest != want.Digest) {
			t.Fatalf("a change at byte %d gives %+v, %v", at, r, err)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestFailedWriteIsReported(t *testing.T) {
	_, err := run(t, 2, engine.Checkpoints(func(s *engine.State) error { return checkpoint.Write(fullDisk{}, s) }))
	if !errors.Is(err, syscall.ENOSPC) {
		t.Error(err)
	}
}

func FuzzResume(f *testing.F) {
	f.Add(saved(f))
	f.Fuzz(func(t *testing.T, file []byte) {
		if r, err := run(t, 4, checkpoint.Resume(bytes.NewReader(file))); err == nil && r.Generations != 4 {
			t.Errorf("it ran to generation %d", r.Generations)
		}
	})
}
