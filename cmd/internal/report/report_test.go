package report

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/engine/scene"
)

func render(t *testing.T, p Page) string {
	t.Helper()
	html, err := p.HTML()
	if err != nil {
		t.Fatal(err)
	}
	return string(html)
}

func TestAPageIsBounded(t *testing.T) {
	long, text := strings.Repeat("n", 100_000), strings.Repeat(strings.Repeat("x", 5000)+"\n", 1000)
	var series Series
	for i := range 1_000_000 {
		series.Add(float64(i), math.Sin(float64(i)))
	}
	tree := &Node{Label: long}
	for range 15 {
		tree = &Node{Label: long, Children: []*Node{tree, tree}}
	}
	var replay Replay
	for step, more := 0, true; more; step++ {
		s := scene.Scene{Caption: long}
		for i := range 1000 {
			s.Disc(float64(step), float64(i)/3, 1, scene.Red)
		}
		more = replay.Record(&s)
	}
	p := Page{Title: long, Settings: text, Replays: []Replay{replay}, Graphs: []Graph{{Title: long, Series: []Series{series}}}}
	for range 1000 {
		p.Listings = append(p.Listings, Listing{Heading: long, Tree: tree, Code: text})
	}
	html := render(t, p)
	if len(html) > 3<<20 {
		t.Errorf("the page has %d bytes", len(html))
	}
	if !strings.Contains(html, "Only the first 32 of 1000 trees") {
		t.Error("the page does not say what it leaves out")
	}
}

func TestAStillWorldCostsOneFrame(t *testing.T) {
	var s scene.Scene
	s.Disc(1, 2, 3, scene.Red)
	s.Disc(math.NaN(), 2, 3, scene.Red)
	var replay Replay
	for replay.Record(&s) {
	}
	if len(replay.Spans) != 1 || replay.Spans[0].Frames != [2]int{0, maxFrames - 1} {
		t.Errorf("got the spans %+v", replay.Spans)
	}
}

func TestTicksAreRound(t *testing.T) {
	for limits, want := range map[[2]float64]string{{1, 24}: "[5 10 15 20]", {1, 500}: "[100 200 300 400 500]", {-0.3, 1}: "[0 0.5 1]"} {
		var values []float64
		for _, tick := range roundTicks(limits[0], limits[1]) {
			values = append(values, tick.Value)
		}
		if fmt.Sprint(values) != want {
			t.Errorf("from %g to %g the ticks are %v, want %s", limits[0], limits[1], values, want)
		}
	}
}

func TestAnyValuesCanBeDrawn(t *testing.T) {
	for _, c := range []struct {
		values []float64
		want   string
	}{
		{nil, "no finite values"},
		{[]float64{math.NaN(), math.Inf(1), math.MaxFloat64}, "no finite values"},
		{[]float64{0}, "<svg"},
		{[]float64{1e30, 1e30}, "<svg"},
		{[]float64{1, 1 + 1e-15}, "<svg"},
		{[]float64{0, 5e-324}, "<svg"},
		{[]float64{1e-30, 2e-30}, "<svg"},
		{[]float64{-1e99, math.NaN(), 1e99}, "<svg"},
		{[]float64{1e-90, 1e90}, "log scale"},
	} {
		t.Run(fmt.Sprint(c.values), func(t *testing.T) {
			html := render(t, Page{Graphs: []Graph{{Series: []Series{{X: c.values, Y: c.values}}}}})
			if _, body, _ := strings.Cut(html, "<body>"); !strings.Contains(body, c.want) || strings.Contains(body, "NaN") {
				t.Errorf("want %q and no NaN in %s", c.want, body)
			}
		})
	}
}
