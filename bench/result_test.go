package bench

import "testing"

func TestRatiosPairRunsOfOneRepeat(t *testing.T) {
	runs := func(seconds ...float64) (samples []Sample) {
		for i, s := range seconds {
			samples = append(samples, Sample{Individuals: 1000, MeanSize: float64(10 * i), CPUSeconds: s})
		}
		return samples
	}
	r := summarise("row", []Entry{
		{Name: "absent", Failure: "no compiler"},
		{Name: "peer", Samples: runs(1, 8, 2, 4)},
		{Name: "ours", Samples: runs(0.5, 1, 0.5, 2)},
	})
	ours := r.Contenders[2]
	if r.Against != "peer" || ours.MeanSize != 15 {
		t.Errorf("against %q with mean size %v, want peer and 15", r.Against, ours.MeanSize)
	}
	if want := (Spread{1500, 500, 2000}); ours.Rate != want {
		t.Errorf("rate %v, want %v", ours.Rate, want)
	}
	if want := (Spread{3, 2, 8}); ours.Ratio != want {
		t.Errorf("ratio %v, want %v", ours.Ratio, want)
	}
}
