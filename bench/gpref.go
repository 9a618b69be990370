package bench

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:embed baseline/*.c baseline/*.h baseline/Makefile
var baseline embed.FS

// pursuitGenerations keeps the default suite near a minute: all 500 take gpref minutes.
const pursuitGenerations = 12

func init() {
	defaults := []string{"pursuit-4a", "pursuit-1b", "serengeti-restricted-named", "serengeti-clones-deictic", "rendezvous-5"}
	add := func(name string, generations int) {
		special = append(special, Row{Name: name, Default: slices.Contains(defaults, name), Generations: generations, Prepare: func(w *Workshop) ([]string, []Contender, error) {
			return []string{"run", name}, []Contender{w.baseline(name)}, nil
		}})
	}
	for _, number := range []string{"1a", "1b", "2", "3a", "3b", "3c", "4a", "4b"} {
		add("pursuit-"+number, pursuitGenerations)
	}
	for _, team := range []string{"restricted", "free", "clones"} {
		for _, sensing := range []string{"deictic", "named", "none"} {
			add("serengeti-"+team+"-"+sensing, 0)
		}
	}
	add("rendezvous-5", 0)
}

func (w *Workshop) baseline(experiment string) Contender {
	return Contender{"gpref", func(ctx context.Context, t Trial) (Sample, error) {
		gpref, err := w.gpref()
		if err != nil {
			return Sample{}, err
		}
		return sampleJSON(ctx, gpref, append([]string{"run", experiment}, t.flags()...)...)
	}}
}

func buildBaselineOnce(ctx context.Context, dir string) func() (string, error) {
	return sync.OnceValues(func() (string, error) { return BuildBaseline(ctx, dir) })
}

// BuildBaseline compiles gpref under a folder, and returns its path. It uses the
// compiler that $CC names, or else cc, with the flags of gpref's own Makefile.
func BuildBaseline(ctx context.Context, dir string) (string, error) {
	if err := os.CopyFS(dir, baseline); err != nil {
		return "", err
	}
	makefile, err := baseline.ReadFile("baseline/Makefile")
	if err != nil {
		return "", err
	}
	variable := func(name string) []string {
		return strings.Fields(string(regexp.MustCompile(`(?m)^` + name + ` *= *(.*)$`).FindSubmatch(makefile)[1]))
	}
	compiler := strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("CC")), "cc"))
	const binary = "gpref.exe" // a name that every system can run
	cmd := exec.CommandContext(ctx, compiler[0], slices.Concat(compiler[1:], variable("CFLAGS"), []string{"-o", binary}, variable("SOURCES"), []string{"-lm"})...)
	cmd.Dir = filepath.Join(dir, "baseline")
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("it needs a C compiler (set CC): %w %s", err, output)
	}
	return filepath.Abs(filepath.Join(cmd.Dir, binary))
}
