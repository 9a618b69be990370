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

	"github.com/pounce-gp/pounce/engine"
)

//go:embed baseline/*.c baseline/*.h baseline/Makefile
var baseline embed.FS

var baselineExperiments = regexp.MustCompile(`^(pursuit-(1a|1b|2|3a|3b|3c|4a|4b)|serengeti-(restricted|free|clones)-(deictic|named|none)|rendezvous-5)$`)

func hasBaseline(e *engine.Experiment) bool { return baselineExperiments.MatchString(e.Name) }

// baseline returns gpref, if it has the experiment.
func (w *workshop) baseline(e *engine.Experiment, run func(ctx context.Context, gpref string, seed uint64) (Sample, error)) []contender {
	if !hasBaseline(e) {
		return nil
	}
	return []contender{{"gpref", func(ctx context.Context, seed uint64) (Sample, error) {
		gpref, err := w.gpref()
		if err != nil {
			return Sample{}, err
		}
		return run(ctx, gpref, seed)
	}}}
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
