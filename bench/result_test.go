package bench

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

func runs(size float64, seconds ...float64) (samples []Sample) {
	for i, s := range seconds {
		samples = append(samples, Sample{Times: Times{s, s / 2}, Individuals: 1000, MeanSize: size, NodesComputed: 250 * size, Fitness: new(float64(i))})
	}
	return samples
}

func example() Result {
	return summarise("row/cases=10", Work{Cases: 10}, []Entry{
		{Name: "absent", IsPeer: true, Failure: "no compiler"},
		{Name: "slow peer", IsPeer: true, Samples: runs(30, 9, 9, 9, 9)},
		{Name: "peer", IsPeer: true, Samples: runs(30, 1, 8, 2, 4)},
		{Name: "jit, cache off", Samples: runs(40, 0.5, 1, 0.5, 2)},
		{Name: "small", Samples: runs(22, 1, 1, 1, 1)},
	})
}

func TestRatiosPairRunsOfOneRepeatWithTheFastestPeer(t *testing.T) {
	r := example()
	ours := r.Contenders[3]
	if r.Against != "peer" {
		t.Errorf("against %q, want peer", r.Against)
	}
	for name, pair := range map[string][2]Spread{
		"rate": {ours.Rate, {1500, 500, 2000}}, "clock": {ours.ClockRate, {3000, 1000, 4000}}, "ratio": {ours.Ratio, {3, 2, 8}},
		"nominal": {ours.Nominal, {600e3, 200e3, 800e3}}, "computed": {ours.Computed, {150e3, 50e3, 200e3}}, "fitness": {*ours.Fitness, {1.5, 0, 3}},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s is %v, want %v", name, pair[0], pair[1])
		}
	}
	if got := ours.NodeRatio.Median; got < 3.999 || got > 4.001 {
		t.Errorf("the ratio by nodes is %v, want 4", got)
	}
	if ours.SizesDiffer || !r.Contenders[4].SizesDiffer {
		t.Error("40 nodes are within a third of 30, and 22 are not")
	}
}

func TestARaceComparesTimesAlone(t *testing.T) {
	ours := runs(90, 0.5)
	ours[0].Individuals = 1
	e := summarise("fit", Work{Target: new(0.9)}, []Entry{{Name: "peer", IsPeer: true, Samples: runs(30, 4)}, {Name: "ours", Samples: ours}}).Contenders[1]
	if e.Ratio.Median != 8 || e.SizesDiffer {
		t.Errorf("got a ratio of %v and the flag %v, want 8 and none", e.Ratio.Median, e.SizesDiffer)
	}
}

func TestBenchstatNamesHaveNoSpaces(t *testing.T) {
	const want = "BenchmarkRun/row=row/cases=10/by=jit,cache-off\t1\t500000 ns/op\t800000 GPops/s\t40 nodes/op\n"
	if got := example().Benchstat(); !strings.Contains(got, want) || strings.Count(got, "\n") != 16 {
		t.Errorf("got\n%swant 16 lines, and among them\n%s", got, want)
	}
}

func TestResultsAreReadBackAsWritten(t *testing.T) {
	line, err := json.Marshal(example())
	if err != nil {
		t.Fatal(err)
	}
	if got, err := ReadResults(bytes.NewReader(bytes.Repeat(line, 2))); err != nil || !reflect.DeepEqual(got, []Result{example(), example()}) {
		t.Errorf("got %+v and %v", got, err)
	}
	for _, text := range []string{`{"version":2}`, `{"row":"old"}`, string(line[:99])} {
		if _, err := ReadResults(strings.NewReader(text)); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}

func TestARaceIsAgainstAPeerThatFinishes(t *testing.T) {
	entry := func(name string, isPeer bool, seconds float64, missed bool) Entry {
		return Entry{Name: name, IsPeer: isPeer, Samples: []Sample{{Times: Times{seconds, seconds}, Missed: missed}}}
	}
	r := summarise("fit", Work{Target: new(0.9)}, []Entry{entry("quits", true, 2, true), entry("finishes", true, 4, false), entry("ours", false, 1, false)})
	if ratio := r.Contenders[2].Ratio.Median; r.Against != "finishes" || ratio != 4 {
		t.Errorf("the ratio is %v against %s", ratio, r.Against)
	}
}

func TestEndlessResultsAreRefused(t *testing.T) {
	if _, err := ReadResults(strings.NewReader(`{"row":"` + strings.Repeat("x", 17<<20))); err == nil || !strings.Contains(err.Error(), "limit of 16 MiB") {
		t.Errorf("got %v", err)
	}
}
