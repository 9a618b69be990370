package project

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/mod/modfile"
)

const (
	cliPath = modulePath + "/cmd/cli"
	// mainFolder exists only in an overlay. It is below the domain so that it may import an internal one.
	mainFolder = "pounce_main"
	mainFile   = `package main

import (
	%q
	domain %q
)

func main() { %s }
`
	// attempts is how often a build starts again because its files were saved meanwhile.
	attempts = 4
)

// A Binary is the pounce command with the experiments of one domain.
type Binary struct {
	Path string
	// Domain is the absolute path of the domain's folder.
	Domain string
}

// A builder has a go.mod of its own, so the user's may lack what the command needs.
type builder struct {
	dir, scratch string
	cache        cache
	env          []string
	// settled is all that a binary depends on, besides the files of local packages.
	settled tree
	// inPounce says that the domain is a package of Pounce's own module.
	inPounce bool
	notify   func(string)
}

// Build generates the code of the domain in a folder and builds a binary around
// it, unless the cache has one. It has the generator run as `generator gen DIR...`.
func Build(ctx context.Context, dir, generator string, notify func(string)) (_ *Binary, err error) {
	b := &builder{notify: notify}
	if b.dir, err = existingFolder(dir); err != nil {
		return nil, err
	}
	if b.cache, err = openCache(); err != nil {
		return nil, err
	}
	if b.scratch, err = os.MkdirTemp(string(b.cache), "scratch-"); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	path, err := b.binary(ctx, dir, generator)
	if err != nil {
		return nil, fmt.Errorf("cannot build %s: %w", dir, err)
	}
	return &Binary{path, b.dir}, nil
}

func (b *builder) binary(ctx context.Context, name, generator string) (string, error) {
	if err := b.prepare(ctx); err != nil {
		return "", err
	}
	// Runs that start together take turns, so one builds and the rest find its binary.
	turn := flock.New(b.cache.marker(b.dir))
	defer turn.Close()
	for range 1 + attempts {
		before, err := b.survey(ctx)
		if err != nil {
			return "", err
		}
		if path := b.pathOf(before); use(path) {
			return path, nil
		}
		if !turn.Locked() {
			if _, err := turn.TryLockContext(ctx, 50*time.Millisecond); err != nil {
				return "", err
			}
			continue
		}
		b.notify("building " + name)
		if err := b.generate(ctx, generator, before.domains); err != nil {
			return "", err
		}
		built, err := b.compile(ctx, before)
		if err != nil {
			return "", err
		}
		after, err := b.survey(ctx)
		if err != nil {
			return "", err
		}
		if after.written.digest() == before.written.digest() {
			path := b.pathOf(after)
			return path, errors.Join(os.Rename(built, path), b.cache.trim(cacheBytes, path))
		}
	}
	return "", errors.New("its files keep changing")
}

// pathOf names a binary by all that went into it. Windows needs the extension.
func (b *builder) pathOf(s *survey) string {
	return b.cache.path(b.settled.digest() + s.written.digest() + s.generated.digest() + ".exe")
}

// settings are the variables of go env that change a binary.
var settings = strings.Fields(`GOVERSION GOROOT GOFLAGS GOWORK GOEXPERIMENT GOFIPS140 GOAMD64 GOARM64 GOARM GO386
	CGO_ENABLED CC CXX CGO_CFLAGS CGO_CPPFLAGS CGO_CXXFLAGS CGO_LDFLAGS`)

// prepare writes the builder's go.mod, and makes the go command use it.
func (b *builder) prepare(ctx context.Context) error {
	m, err := findModule(b.dir)
	if errors.Is(err, errNoModule) {
		return fmt.Errorf("%w; 'pounce attach' makes one", err)
	} else if err != nil {
		return err
	}
	b.env, b.inPounce = append(os.Environ(), "PWD="+b.dir, "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH), m.isPounce()
	text, err := b.run(ctx, "go", append([]string{"env", "-json"}, settings...)...)
	if err != nil {
		return err
	}
	var env struct{ GOFLAGS, GOWORK string }
	if err := json.Unmarshal(text, &env); err != nil {
		return err
	}
	if env.GOWORK != "" && env.GOWORK != "off" {
		if err := m.joinWorkspace(env.GOWORK); err != nil {
			return err
		}
	}
	source, err := ownSource()
	if err != nil {
		return err
	}
	if err := b.supplyPounce(m, source); err != nil {
		return err
	}
	b.settled = m.files()
	if err := b.settled.write(b.scratch); err != nil {
		return err
	}
	b.settled["env"], b.settled["generator"], b.settled["domain"] = text, []byte(source.digest()), []byte(b.dir)
	flag, quote := "-modfile="+filepath.Join(b.scratch, "go.mod"), `"`
	if strings.Contains(flag, quote) {
		quote = "'"
	}
	b.env = append(b.env, "GOWORK=off", "GOFLAGS="+env.GOFLAGS+" -mod=readonly -buildvcs=false "+quote+flag+quote)
	return nil
}

// supplyPounce gives a module the source that matches the generator, unless it has chosen its own.
func (b *builder) supplyPounce(m *goModule, source tree) error {
	switch place := m.replacement(); {
	case m.isPounce():
		return nil
	case m.hasCopy():
		if copied := stamp(filepath.Join(m.dir, copyName)); copied != source.digest() {
			b.notify("go test and go build will not use this version of Pounce until you run 'pounce attach' on " + m.dir)
		}
	case modfile.IsDirectoryPath(place):
		checkout, err := readModule(resolve(m.dir, place))
		if err != nil {
			return fmt.Errorf("its go.mod takes Pounce from %s: %w", place, err)
		}
		return m.dependOn(checkout, checkout.dir)
	case place != "":
		return nil
	}
	// One place for all domains lets Go's own cache compile Pounce once.
	place := b.cache.path("source-" + source.digest())
	use(place)
	return errors.Join(source.write(place), m.dependOnPounce(source, place))
}

func (b *builder) generate(ctx context.Context, generator string, domains []string) error {
	if len(domains) == 0 {
		return nil
	}
	report, err := b.run(ctx, generator, append([]string{"gen"}, domains...)...)
	for line := range strings.Lines(string(report)) {
		b.notify(strings.TrimSpace(line))
	}
	return err
}

func (b *builder) compile(ctx context.Context, s *survey) (string, error) {
	call := "cli.Main(domain.Experiments()...)"
	if s.hasFunctions {
		call = "cli.MainWithFunctions(domain.PounceFunctions())"
	}
	overlay, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{
		filepath.Join(b.dir, mainFolder, "main.go"): filepath.Join(b.scratch, "main.go"),
	}})
	if err != nil {
		return "", err
	}
	if err := (tree{"overlay.json": overlay, "main.go": fmt.Appendf(nil, mainFile, cliPath, s.importPath, call)}).write(b.scratch); err != nil {
		return "", err
	}
	built := filepath.Join(b.scratch, "pounce.exe")
	// Linking is quicker without DWARF. Stack traces and profiles do not need it.
	_, err = b.run(ctx, "go", "build", "-ldflags=-w", "-overlay", filepath.Join(b.scratch, "overlay.json"), "-o", built, "./"+mainFolder)
	if err != nil && strings.Contains(err.Error(), mainFolder) && strings.Contains(err.Error(), "domain.Experiments") {
		err = errors.New("the package must have a func Experiments() []*engine.Experiment or, for a fit, functions marked //pounce:function")
	}
	return built, err
}

// run returns the output of a command in the domain's folder, or fails with its complaint.
func (b *builder) run(ctx context.Context, name string, args ...string) ([]byte, error) {
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, name, args...)
	command.Dir, command.Env, command.Stderr = b.dir, b.env, &complaint
	output, err := command.Output()
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		err = errors.New("that takes Go, and there is no go command on the PATH")
	case err != nil && complaint.Len() > 0:
		err = errors.New(strings.TrimPrefix(strings.TrimSpace(complaint.String()), "pounce: "))
	}
	return output, err
}
