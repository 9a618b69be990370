package project

import (
	"bytes"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// A goModule is a go.mod and a go.sum, in memory.
type goModule struct {
	dir string
	*modfile.File
	sums map[string]bool
}

var errNoModule = errors.New("there is no go.mod in it or above it")

// findModule returns the module that an absolute path is in.
func findModule(dir string) (*goModule, error) {
	for ; ; dir = filepath.Dir(dir) {
		m, err := readModule(dir)
		if !errors.Is(err, fs.ErrNotExist) {
			return m, err
		}
		if dir == filepath.Dir(dir) {
			return nil, errNoModule
		}
	}
}

func readModule(dir string) (*goModule, error) {
	path := filepath.Join(dir, "go.mod")
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m := &goModule{dir: dir, sums: map[string]bool{}}
	if m.File, err = modfile.Parse(path, text, nil); err != nil {
		return nil, err
	}
	if m.Module == nil {
		return nil, fmt.Errorf("%s has no module line", path)
	}
	return m, m.readSums(filepath.Join(dir, "go.sum"))
}

func (m *goModule) readSums(path string) error {
	text, err := os.ReadFile(path)
	if m.addSums(text); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (m *goModule) addSums(text []byte) {
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			m.sums[string(line)+"\n"] = true
		}
	}
}

func (m *goModule) isPounce() bool { return m.Module.Mod.Path == modulePath }

// replacement returns what the module puts in Pounce's place, or "".
func (m *goModule) replacement() string {
	for _, r := range m.Replace {
		if r.Old.Path == modulePath {
			return r.New.Path
		}
	}
	return ""
}

// hasCopy reports whether the module is built against the copy that [Attach] makes.
func (m *goModule) hasCopy() bool { return filepath.Clean(m.replacement()) == copyName }

// require adds a requirement, and never lowers one.
func (m *goModule) require(path, wanted string, indirect bool) error {
	i := slices.IndexFunc(m.Require, func(r *modfile.Require) bool { return r.Mod.Path == path })
	switch {
	case path == m.Module.Mod.Path:
	case i < 0:
		m.AddNewRequire(path, wanted, indirect)
	case semver.Compare(m.Require[i].Mod.Version, wanted) < 0:
		return m.AddRequire(path, wanted)
	}
	return nil
}

// dependOn requires a module that is not hosted, and all that it needs, as go get would.
func (m *goModule) dependOn(other *goModule, place string) error {
	path, unreleased := other.Module.Mod.Path, "v0.0.0"
	if _, major, _ := module.SplitPathVersion(path); major != "" {
		unreleased = module.PathMajorPrefix(major) + ".0.0"
	}
	err := errors.Join(m.require(path, unreleased, false), m.AddReplace(path, "", place, ""))
	for _, r := range other.Require {
		err = errors.Join(err, m.require(r.Mod.Path, r.Mod.Version, true))
	}
	if other.Go != nil && (m.Go == nil || version.Compare("go"+m.Go.Version, "go"+other.Go.Version) < 0) {
		err = errors.Join(err, m.AddGoStmt(other.Go.Version))
		if m.Toolchain != nil && version.Compare(m.Toolchain.Name, "go"+other.Go.Version) <= 0 {
			m.DropToolchainStmt()
		}
	}
	maps.Copy(m.sums, other.sums)
	return err
}

// dependOnPounce requires this program's own source, which is to be at a place.
func (m *goModule) dependOnPounce(source tree, place string) error {
	file, err := modfile.Parse("go.mod", source["go.mod"], nil)
	if err != nil {
		return err
	}
	m.addSums(source["go.sum"])
	return m.dependOn(&goModule{File: file}, place)
}

// joinWorkspace does with replacements what a go.work does, since -modfile rules one out.
func (m *goModule) joinWorkspace(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	work, err := modfile.ParseWork(path, text, nil)
	if err != nil {
		return err
	}
	var others []*goModule
	for _, use := range work.Use {
		other, err := readModule(resolve(filepath.Dir(path), use.Path))
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if other.Module.Mod.Path != m.Module.Mod.Path {
			others = append(others, other)
		}
	}
	for _, other := range others {
		err = errors.Join(err, m.replaceAll(other.dir, other.Replace))
	}
	err = errors.Join(err, m.replaceAll(filepath.Dir(path), work.Replace), m.readSums(path+".sum"))
	for _, other := range others {
		err = errors.Join(err, m.dependOn(other, other.dir))
	}
	return err
}

// replaceAll adopts the replacements of a file in another folder, except by a copy of Pounce.
func (m *goModule) replaceAll(dir string, replacements []*modfile.Replace) (err error) {
	for _, r := range replacements {
		place := r.New.Path
		if modfile.IsDirectoryPath(place) {
			place = resolve(dir, place)
		}
		if filepath.Base(place) != copyName {
			err = errors.Join(err, m.AddReplace(r.Old.Path, r.Old.Version, place, r.New.Version))
		}
	}
	return err
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func (m *goModule) files() tree {
	m.Cleanup()
	return tree{"go.mod": modfile.Format(m.Syntax), "go.sum": []byte(strings.Join(slices.Sorted(maps.Keys(m.sums)), ""))}
}
