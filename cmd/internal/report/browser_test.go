package report

import (
	"context"
	_ "embed"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pounce-gp/pounce/engine/scene"
)

// awkward is a name that is also markup. testdata/visitor.js looks for it.
const awkward = `</script></svg><b class="leak">&amp;"é`

//go:embed testdata/visitor.js
var visitor string

// walk has agent 0 go east round a torus, talking to agent 1, who stands still.
func walk(steps int) Replay {
	r := Replay{Name: awkward, Outcome: awkward}
	for step := range steps + 1 {
		s := scene.Scene{Board: scene.Cells(10, 10), Caption: awkward}
		s.Box(3, 3, 1, 1, scene.Grey)
		s.Agent(0, float64(step), 0, 0.5, scene.Blue)
		s.Agent(1, 5, 9, 0.5, scene.Red)
		s.Message(0, 1, "%d %s", step, awkward)
		r.Record(&s)
	}
	return r
}

func TestInChromium(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on the PATH")
	}
	wide := strings.Repeat(awkward, 20)
	var boardless, empty Replay
	boardless.Record(&scene.Scene{Shapes: []scene.Shape{{Kind: scene.Agent, X: -7e5, Y: 3}}})
	empty.Record(new(scene.Scene))
	html := render(t, Page{
		Title: awkward, About: wide, Notes: []string{wide}, Figures: []Figure{{wide, wide}}, Settings: wide,
		Tables:  []Table{{Title: wide, Rows: [][]string{{wide, wide}, {"", wide}}}},
		Replays: []Replay{walk(12), walk(3), boardless, empty},
		Graphs: []Graph{{
			Heading: wide, Title: wide, X: wide, Y: wide, Categories: []string{awkward, awkward},
			Series: []Series{{Name: wide, X: []float64{0, 1}, Y: []float64{2, 3}, Margins: []float64{1, 1}}},
		}},
		Listings: []Listing{{Heading: wide, Code: wide, Tree: &Node{Label: wide, Children: []*Node{{Label: wide}}}}},
		Front:    []Formula{{Text: wide}}, Backends: []Share{{"jit", "100%", 1}},
	})
	dir := t.TempDir()
	page := url.URL{Scheme: "file", Path: filepath.Join(dir, "report.html")}
	if err := os.WriteFile(page.Path, []byte(strings.Replace(html, "<body>", "<body><script>"+visitor+"</script>", 1)), 0o666); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + filepath.Join(dir, "profile"), "--virtual-time-budget=60000", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // without which it does not start as root
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var log strings.Builder
	browser := exec.CommandContext(ctx, chromium, append(args, page.String())...)
	browser.Stderr = &log
	dom, err := browser.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &log)
	}
	if verdict := regexp.MustCompile(`data-verdict="[^"]*"`).Find(dom); string(verdict) != `data-verdict="passed"` {
		t.Errorf("the visitor found %s", verdict)
	}
}
