package bench

import "testing"

func TestOperonsTableBecomesWork(t *testing.T) {
	const output = `iteration r2_tr avg_len eval_cnt elapsed
0 0.25 20 1000 0.25
1 0.75 40 2000 0.5
(X1 + (2 * X2))
`
	s, err := readOperon(output, 0.75)
	if want := (Sample{Generations: 2, Individuals: 2000, MeanSize: 30, CPUSeconds: 0.5, NodesComputed: 60_000, Error: 0.25}); s != want || err != nil {
		t.Fatalf("got %+v and %v, want %+v", s, err, want)
	}
	s.NodesComputed /= 4
	r := summarise("row", []Entry{{Name: "absent"}, {Name: "peer", Samples: []Sample{s}}})
	(&Table{Cases: 100}).measure(&r)
	if got, want := *r.Contenders[1].Work, (Work{12e6, 3e6, 0.25}); got != want || r.Contenders[0].Work != nil {
		t.Errorf("got %v, want %v", got, want)
	}
	if _, err := readOperon("usage: something else\n", 1); err == nil {
		t.Error("another program's output was accepted")
	}
}
