package bench

import "testing"

const operonTable = `iteration nmse_tr nmse_te avg_len eval_cnt elapsed
0 0.75 0.875 20 1000 0.25
1 0.25 0.125 40 2000 0.5
2 0.125 0.25 30 3000 1
(X1 + (2 * X2))
`

func TestOperonsTableBecomesATrace(t *testing.T) {
	trace, err := readOperon(operonTable, 0.5)
	if err != nil || len(trace) != 3 {
		t.Fatalf("got %+v and %v", trace, err)
	}
	if want := (operonStep{Sample{Times: Times{0.25, 0.5}, Generations: 2, Individuals: 2000, MeanSize: 30}, 0.25, 0.125}); trace[1] != want {
		t.Errorf("got %+v, want %+v", trace[1], want)
	}
	if s := (&race{target: 0.8}).firstToReach(trace); s.CPUSeconds != 0.25 || s.Missed || *s.Fitness != 0.75 {
		t.Errorf("got %+v, want the second generation with the last one's R²", s)
	}
	if s := (&race{target: 0.9}).firstToReach(trace); s.CPUSeconds != 0.5 || !s.Missed {
		t.Errorf("got %+v, want a miss at the end", s)
	}
}

const lilgpStatistics = `18 0 0.0024 0.0035 0.0008 164.569 11.706 158 11 4 1 0.0016 0.003558718861 0.0007 102.102 8.578 158 11 42 4 
19 0 0.0025 0.0030 0.0008 184.031 11.947 231 16 11 4 0.0017 0.003558718861 0.0007 106.198 8.747 158 11 42 4 
`

func TestLilGPsLastLineDescribesTheRun(t *testing.T) {
	if generations, size, misses, err := readLilGP(lilgpStatistics); generations != 20 || size != 106.198 || misses != 280 || err != nil {
		t.Errorf("got %v generations, size %v, %v misses and %v", generations, size, misses, err)
	}
}

func FuzzPeersOutput(f *testing.F) {
	for _, text := range []string{operonTable, lilgpStatistics, "", "usage: something else\n"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		trace, operonErr := readOperon(text, 1)
		if _, _, _, err := readLilGP(text); text == "" && (err == nil || operonErr == nil) {
			t.Errorf("%q was accepted", text)
		}
		if operonErr == nil && (len(trace) == 0 || trace[0].CPUSeconds <= 0) {
			t.Errorf("%q gave the trace %+v", text, trace)
		}
	})
}
