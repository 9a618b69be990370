package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

const (
	// copyName is the folder, beside a go.mod, that holds Pounce's source. Go's ./... skips it.
	copyName = ".pounce"
	// stampName is the file in it that has the digest of the others.
	stampName = ".digest"
)

// Attach makes plain go commands work on the module that a folder is in, or on
// a new one there, and returns the module's folder. It puts a copy of Pounce
// beside go.mod, and adds to go.mod and go.sum. It lowers no version, and
// refuses to replace a copy that was edited or a Pounce from elsewhere.
func Attach(dir string) (string, error) {
	dir, err := existingFolder(dir)
	if err != nil {
		return "", err
	}
	m, err := findModule(dir)
	switch {
	case errors.Is(err, errNoModule):
		m, err = newModule(dir)
	case err == nil && m.isPounce():
		err = fmt.Errorf("%s is part of Pounce itself", dir)
	case err == nil && m.replacement() != "" && !m.hasCopy():
		err = fmt.Errorf("%s takes Pounce from %s; remove that replace line first", filepath.Join(m.dir, "go.mod"), m.replacement())
	}
	if err != nil {
		return "", err
	}
	return m.dir, m.attach()
}

func existingFolder(dir string) (string, error) {
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("there is no folder %s; 'pounce new' makes one", dir)
	} else if err != nil {
		return "", err
	} else if !info.IsDir() {
		return "", fmt.Errorf("%s is a file; give the domain's folder", dir)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

func newModule(dir string) (*goModule, error) {
	m := &goModule{dir: dir, File: new(modfile.File), sums: map[string]bool{}}
	// A bare name could be that of a standard package.
	return m, errors.Join(m.AddModuleStmt("example.com/"+packageName(dir)), m.readSums(filepath.Join(dir, "go.sum")))
}

func (m *goModule) attach() error {
	source, err := ownSource()
	if err != nil {
		return err
	}
	// As a tool, the generator keeps its requirements through go mod tidy.
	if err := errors.Join(m.dependOnPounce(source, "./"+copyName), m.AddTool(modulePath+"/cmd/pounce-gen")); err != nil {
		return err
	}
	if err := replaceCopy(filepath.Join(m.dir, copyName), source); err != nil {
		return err
	}
	return m.files().write(m.dir)
}

func replaceCopy(dir string, source tree) error {
	old, err := readTree(os.DirFS(dir))
	if err == nil && old.digest() != stamp(dir) {
		return fmt.Errorf("%s is not as pounce left it; move it away, and a new copy will take its place", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for name := range old {
		if _, kept := source[name]; !kept {
			if err := os.Remove(filepath.Join(dir, filepath.FromSlash(name))); err != nil {
				return err
			}
		}
	}
	if err := source.write(dir); err != nil {
		return err
	}
	return tree{stampName: []byte(source.digest() + "\n")}.write(dir)
}

// stamp returns the digest of the source that a copy was made from, or "".
func stamp(dir string) string {
	text, _ := os.ReadFile(filepath.Join(dir, stampName))
	return strings.TrimSpace(string(text))
}
