package plugins

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A toolchain builds as the host was built. The go command only compiles the
// standard library, once. The compiler and linker are then run directly, which
// is quicker and leaves nothing of a plugin in Go's own cache.
type toolchain struct {
	env        []string
	flags      []string // of the go command
	instrument []string // of the compiler and the linker too

	tools, cCompiler string
	imports          map[string]string // the result of importsOf for each list of packages
}

// hostVersion leaves out the names of experiments.
func hostVersion() string {
	release, _, _ := strings.Cut(strings.Fields(runtime.Version())[0], "-")
	return release
}

func findToolchain(ctx context.Context, work string) (*toolchain, error) {
	info, ok := debug.ReadBuildInfo()
	switch {
	case !slices.Contains([]string{"linux", "darwin", "freebsd"}, runtime.GOOS):
		return nil, fmt.Errorf("there are no Go plugins on %s", runtime.GOOS)
	case !ok || !version.IsValid(hostVersion()):
		return nil, errors.New("this program does not say which release of Go built it, and how")
	case !slices.Contains(info.Settings, debug.BuildSetting{Key: "CGO_ENABLED", Value: "1"}):
		return nil, errors.New("this program was built without cgo")
	}
	t := &toolchain{
		// The host's release is used if it is on the machine, and is never downloaded.
		env:     append(os.Environ(), "GOTOOLCHAIN="+hostVersion(), "GOPROXY=off", "GOWORK=off", "GOFLAGS=-buildvcs=false", "GOEXPERIMENT="),
		imports: map[string]string{},
	}
	t.env = append(t.env, "GOGC=400", "GOMEMLIMIT=1GiB") // the compiler spends a quarter of its time collecting otherwise
	for _, setting := range info.Settings {
		t.adopt(setting)
	}
	out, err := t.run(ctx, work, "go", "env", "GOTOOLDIR", "CC")
	if err != nil {
		return nil, fmt.Errorf("%s, which built this program, is not at hand: %w", hostVersion(), err)
	}
	t.tools, t.cCompiler, _ = strings.Cut(strings.TrimSpace(out), "\n")
	return t, nil
}

func (t *toolchain) adopt(s debug.BuildSetting) {
	switch {
	case s.Key == "-race" || s.Key == "-msan" || s.Key == "-asan":
		t.flags, t.instrument = append(t.flags, s.Key), append(t.instrument, s.Key)
	case s.Key == "-trimpath" || s.Key == "-tags" || s.Key == "-pgo",
		(s.Key == "-gcflags" || s.Key == "-asmflags") && strings.HasPrefix(s.Value, "all="):
		t.flags = append(t.flags, s.Key+"="+s.Value)
	case strings.HasPrefix(s.Key, "GO") || strings.HasPrefix(s.Key, "CGO_"):
		t.env = append(t.env, s.Key+"="+s.Value)
	}
}

// importsOf returns the compiler's list of the files of all that a source file depends on.
func (t *toolchain) importsOf(ctx context.Context, work string, source []byte) (string, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ImportsOnly)
	if err != nil {
		return "", err
	}
	packages := []string{"runtime", "runtime/cgo", "math"} // the linker may add these by itself
	for _, flag := range t.instrument {
		packages = append(packages, "runtime/"+flag[1:])
	}
	for _, spec := range file.Imports {
		packages = append(packages, strings.Trim(spec.Path.Value, `"`))
	}
	packages = slices.Compact(slices.Sorted(slices.Values(packages)))
	key := strings.Join(packages, " ")
	if t.imports[key] == "" {
		list := []string{"list", "-buildmode=plugin", "-deps", "-export", "-f", "{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}"}
		t.imports[key], err = t.run(ctx, work, "go", slices.Concat(list, t.flags, packages)...)
	}
	return t.imports[key], err
}

// build writes a plugin, whose name no other may have.
func (t *toolchain) build(ctx context.Context, work, name string, source []byte, imports, output string) (compiling, linking time.Duration, err error) {
	start := time.Now()
	err = errors.Join(os.WriteFile(filepath.Join(work, "plugin.go"), source, 0o600), os.WriteFile(filepath.Join(work, "imports"), []byte(imports), 0o600))
	if err != nil {
		return 0, 0, err
	}
	common := append([]string{"-importcfg", "imports"}, t.instrument...)
	threads := 1 // the compiler refuses more with instrumentation
	if len(t.instrument) == 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	_, err = t.run(ctx, work, filepath.Join(t.tools, "compile"), slices.Concat(common,
		[]string{"-p", name, "-dynlink", "-complete", "-dwarf=false", "-c", strconv.Itoa(threads), "-trimpath", work, "-pack", "-o", "plugin.a", "plugin.go"})...)
	if compiling = time.Since(start); err != nil {
		return 0, 0, err
	}
	_, err = t.run(ctx, work, filepath.Join(t.tools, "link"), slices.Concat(common,
		[]string{"-buildmode=plugin", "-pluginpath", name, "-w", "-extld", t.cCompiler, "-o", output, "plugin.a"})...)
	return compiling, time.Since(start) - compiling, err
}

// run returns a command's output. Its temporary files go in the folder that it runs in.
func (t *toolchain) run(ctx context.Context, work, name string, args ...string) (string, error) {
	const mostComplaint = 1000
	var out, complaint bytes.Buffer
	command := exec.CommandContext(ctx, name, args...)
	command.Dir, command.Stdout, command.Stderr, command.WaitDelay = work, &out, &complaint, 100*time.Millisecond
	command.Env = append(slices.Clip(t.env), "TMPDIR="+work, "GOTMPDIR="+work)
	switch err := command.Run(); {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil:
		said := strings.TrimSpace(strings.ToValidUTF8(string(append(complaint.Next(mostComplaint), out.Next(mostComplaint)...)), ""))
		return "", fmt.Errorf("%s: %w %s", filepath.Base(name), err, said)
	}
	return out.String(), nil
}
