package engine

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
)

func saveFinal(to *bytes.Buffer) Option {
	return Checkpoints(func(s *State) (err error) {
		if s.Final {
			to.Reset()
			_, err = s.WriteTo(to)
		}
		return err
	})
}

func savedState(t testing.TB, settings string) []byte {
	var saved bytes.Buffer
	mustRun(t, curveExperiment(t, settings), saveFinal(&saved))
	return saved.Bytes()
}

func TestResumingAfterEveryGenerationChangesNothing(t *testing.T) {
	for _, scheme := range schemes {
		var want, got []Birth
		whole := mustRun(t, curveExperiment(t, scheme), recordBirths(&want))
		var saved bytes.Buffer
		var r *Result
		for done := range whole.Generations + 1 { // the last has nothing left to do
			opts := []Option{saveFinal(&saved), recordBirths(&got)}
			if done > 0 {
				opts = append(opts, Restore(&saved))
			}
			r = mustRun(t, curveExperiment(t, fmt.Sprintf("%s generations=%d workers=%d", scheme, min(done+1, whole.Generations), 1+done%3)), opts...)
		}
		if !reflect.DeepEqual(achievement(r), achievement(whole)) {
			t.Errorf("%s: resumed, it gives\n%+v\nand not\n%+v", scheme, r, whole)
		}
		if !slices.EqualFunc(got, want, func(a, b Birth) bool { return a.ID == b.ID && a.Mother == b.Mother && a.Father == b.Father }) {
			t.Errorf("%s: resumed, it has other births", scheme)
		}
	}
}

// cancelAtBatch returns a context that is cancelled as the nth batch after the first generation begins.
func cancelAtBatch(t *testing.T, e *Experiment, n int64) (context.Context, Option) {
	ctx, cancel := context.WithCancel(t.Context())
	t.Cleanup(cancel)
	var armed atomic.Bool
	var batches atomic.Int64
	e.Problem = &curve{onBatch: func(*Batch) {
		if armed.Load() && batches.Add(1) == n {
			cancel()
		}
	}}
	return ctx, Observe(func(Progress) { armed.Store(true) })
}

func TestInterruptionSavesTheLastCompleteGeneration(t *testing.T) {
	for _, scheme := range schemes {
		want := achievement(mustRun(t, curveExperiment(t, scheme)))
		for _, batch := range []int64{1, 8, 15, 22} {
			var saved bytes.Buffer
			e := curveExperiment(t, scheme)
			ctx, arm := cancelAtBatch(t, e, batch)
			if r, err := Run(ctx, e, arm, saveFinal(&saved)); err != nil || r.Stop != Interrupted {
				t.Fatalf("%s: %+v, %v", scheme, r, err)
			}
			if got := achievement(mustRun(t, curveExperiment(t, scheme), Restore(&saved))); !reflect.DeepEqual(got, want) {
				t.Errorf("%s, interrupted at batch %d: got\n%+v, want\n%+v", scheme, batch, got, want)
			}
		}
	}
}

type hashedCases struct {
	abscissas
	hash string
}

func (h hashedCases) Fingerprint() []byte { return []byte(h.hash) }

func TestChangedExperimentIsRefused(t *testing.T) {
	saved := savedState(t, tiny)
	for want, change := range map[string]func(*Experiment){
		`tournament was "7", and is now "3"`: func(e *Experiment) { e.Settings.Tournament = 3 },
		`it was "curve"`:                     func(e *Experiment) { e.Name = "other" },
		"primitives":                         func(e *Experiment) { e.Trees = []bytecode.TreeSpec{{Primitives: []string{"add", "x"}}} },
		"or team":                            func(e *Experiment) { e.Team = []int{0, 0} },
		"training data":                      func(e *Experiment) { e.TrainingCases = hashedCases{make(abscissas, 12), "new"} },
		"code or data":                       func(e *Experiment) { e.TrainingCases = e.DrawCases(12, 5) },
	} {
		e := curveExperiment(t, tiny)
		change(e)
		if _, err := Run(t.Context(), e, Restore(bytes.NewReader(saved))); !errors.Is(err, ErrChanged) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

const tiny = "population=5 generations=2 selection=nsga2 ties workers=1 memory=8MiB"

func TestEveryCutAndEveryChangedByteIsFound(t *testing.T) {
	saved, e := savedState(t, tiny), curveExperiment(t, tiny)
	for at := range saved {
		altered := slices.Clone(saved)
		altered[at] ^= 1 << (at % 8)
		for _, damaged := range [][]byte{altered, saved[:at], append(slices.Clip(saved), saved[at])} {
			if _, err := Run(t.Context(), e, Restore(bytes.NewReader(damaged))); !errors.Is(err, ErrDamaged) {
				t.Fatalf("damage at byte %d gives %v", at, err)
			}
		}
	}
}

// reseal gives a state's frames the right checksums, so that a fuzzer gets past them.
func reseal(state []byte) {
	var sum uint32
	for rest := state[min(len(stateMagic), len(state)):]; len(rest) >= 4; {
		end := 4 + int(binary.LittleEndian.Uint32(rest))
		if end+4 > len(rest) {
			return
		}
		sum = crc32.Update(sum, crc32.IEEETable, rest[4:end])
		binary.LittleEndian.PutUint32(rest[end:], sum)
		rest = rest[end+4:]
	}
}

func TestLaterVersionIsNamed(t *testing.T) {
	saved := savedState(t, tiny)
	saved[len(stateMagic)+lengthBytes] = 99
	reseal(saved)
	if _, err := ReadHeader(bytes.NewReader(saved)); err == nil || errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), "version 99") {
		t.Error(err)
	}
}

func FuzzRestore(f *testing.F) {
	f.Add(savedState(f, tiny))
	f.Fuzz(func(t *testing.T, state []byte) {
		state = slices.Clone(state)
		reseal(state)
		e := curveExperiment(t, tiny+" generations=4")
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r, err := Run(t.Context(), e, Restore(bytes.NewReader(state)))
		if runtime.ReadMemStats(&after); int64(after.TotalAlloc-before.TotalAlloc) > e.Settings.Memory {
			t.Fatalf("it allocated %d bytes", after.TotalAlloc-before.TotalAlloc)
		}
		if err != nil {
			return
		}
		if _, err := e.ReadPrograms(strings.NewReader(r.Text)); err != nil && !strings.Contains(r.Text, "NaN") && !strings.Contains(r.Text, "Inf") {
			t.Fatalf("the best program %s: %v", r.Text, err)
		}
	})
}

func TestOptionsThatReportAddUp(t *testing.T) {
	var saved [2]bytes.Buffer
	var births [2][]Birth
	surveyed := 0
	mustRun(t, curveExperiment(t, tiny), Survey(3, func(programs []bytecode.Program, _ Cases) { surveyed = len(programs) }),
		saveFinal(&saved[0]), recordBirths(&births[0]), saveFinal(&saved[1]), recordBirths(&births[1]))
	if surveyed != 3 || saved[0].Len() == 0 || saved[1].Len() == 0 || len(births[0]) != 10 || len(births[1]) != 10 {
		t.Errorf("%d are surveyed, %d and %d bytes saved, and %d and %d born", surveyed, saved[0].Len(), saved[1].Len(), len(births[0]), len(births[1]))
	}
}

func TestALargeFixedMemberCanBeResumed(t *testing.T) {
	member := "-1.17549435e-38"
	for range 15 {
		member = "(add " + member + " " + member + ")"
	}
	fixed := func() *Experiment {
		e := curveExperiment(t, "population=1 generations=1 training=1 max-depth=15")
		e.Team, e.Fixed = []int{0, 1, 2}, map[int]string{1: member, 2: member}
		return e
	}
	var saved bytes.Buffer
	if want, got := mustRun(t, fixed(), saveFinal(&saved)), mustRun(t, fixed(), Restore(&saved)); got.Digest != want.Digest {
		t.Errorf("resumed to %s, want %s", got.Digest, want.Digest)
	}
}
