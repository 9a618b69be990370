package engine

import (
	"bytes"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

// crowded is a population whose genomes take about 5 MB, and tight is memory for less than two of them.
const (
	crowded = "population=20000 generations=3 training=1 creation=full init-depth=6 max-depth=6 tournament=2 workers=2 "
	tight   = " memory=20MiB"
)

// peakLoad runs an experiment, and returns the most pages held over the bytes of its largest generation.
func peakLoad(t *testing.T, settings string) (*Result, float64) {
	var held, generation int64
	r := mustRun(t, curveExperiment(t, settings), Checkpoints(func(s *State) error {
		var bytes int64
		for slot := range s.evolution.current.places {
			bytes += int64(len(s.evolution.current.program(s.evolution.workers[0].mother, slot)))
		}
		held, generation = s.evolution.pool.Held(), max(generation, bytes)
		return nil
	}))
	return r, float64(held) / float64(generation)
}

func TestConsumingParentsSavesMemoryAndChangesNothing(t *testing.T) {
	for _, scheme := range []string{"elites=5", "demes=4 topology=torus migration-every=1", "steady-state=true demes=2"} {
		roomy, kept := peakLoad(t, crowded+scheme)
		compact, consumed := peakLoad(t, crowded+scheme+tight)
		if !reflect.DeepEqual(achievement(roomy), achievement(compact)) {
			t.Errorf("%s: with little memory it gives\n%+v\nand not\n%+v", scheme, compact, roomy)
		}
		if kept < 1.9 || consumed > 1.5 {
			t.Errorf("%s: it holds %.2f generations, and %.2f with little memory", scheme, kept, consumed)
		}
	}
}

func TestConsumingRunIsCancelledAtOnceUnlessItIsToBeSaved(t *testing.T) {
	e := curveExperiment(t, crowded+tight)
	ctx, arm := cancelAtBatch(t, e, 300)
	r, err := Run(ctx, e, arm)
	if err != nil || r.Stop != Interrupted || r.Generations != 1 || r.Text == "" || r.Digest != "" {
		t.Fatalf("got %+v, %v", r, err)
	}

	var saved bytes.Buffer
	var told Progress
	ctx, arm = cancelAtBatch(t, e, 300)
	r, err = Run(ctx, e, arm, saveFinal(&saved), Finishing(func(p Progress) { told = p }))
	if err != nil || r.Stop != Interrupted || r.Generations != 2 || told.Generations != 1 || told.Program == nil {
		t.Fatalf("got %+v, %v, and was told %+v", r, err, told)
	}
	if got, want := mustRun(t, curveExperiment(t, crowded), Restore(&saved)), mustRun(t, curveExperiment(t, crowded)); got.Digest != want.Digest {
		t.Errorf("resumed to %s, want %s", got.Digest, want.Digest)
	}
}

func TestRefusalNamesAPopulationThatFits(t *testing.T) {
	for _, memory := range []string{"12MiB", "24MiB"} {
		settings := crowded + "generations=1 memory=" + memory
		_, err := Run(t.Context(), curveExperiment(t, settings+" population=1000000000"))
		fits := regexp.MustCompile(`needs about \d+ GiB .* at most (\d+)$`).FindStringSubmatch(fmt.Sprint(err))
		if fits == nil {
			t.Fatal(err)
		}
		if r := mustRun(t, curveExperiment(t, settings+" population="+fits[1])); r.Stop != AllGenerations {
			t.Errorf("a population of %s stops: %s", fits[1], r.Notice)
		}
	}
}

func TestGrowthShedsTheCachesAndThenStopsWithACheckpoint(t *testing.T) {
	const bloating = "population=2000 generations=500 training=1 tournament=1 mutation=99 mutation-depth=8 max-depth=100 workers=1"
	var saved bytes.Buffer
	var limits []int
	e := curveExperiment(t, bloating+" memory=7MiB")
	e.Problem = &curve{limited: func(bytes int) { limits = append(limits, bytes) }}
	r := mustRun(t, e, saveFinal(&saved))
	if r.Stop != OutOfMemory || !strings.Contains(r.Notice, "raise memory") || len(limits) == 0 || limits[len(limits)-1] != 0 {
		t.Fatalf("stopped by %s (%s) with the cache limits %v", r.Stop, r.Notice, limits)
	}
	further := fmt.Sprint(bloating, " generations=", r.Generations+1)
	if _, err := Run(t.Context(), curveExperiment(t, further+" memory=5300KiB"), Restore(bytes.NewReader(saved.Bytes()))); !strings.Contains(fmt.Sprint(err), "outgrown") {
		t.Errorf("resuming in too little memory gives %v", err)
	}
	if got, want := mustRun(t, curveExperiment(t, further), Restore(&saved)), mustRun(t, curveExperiment(t, further)); got.Digest != want.Digest {
		t.Errorf("resumed to %s, want %s", got.Digest, want.Digest)
	}
}
