package project

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/pounce-gp/pounce/bytecode/spelling"
)

// templates has a folder for each kind. NAME stands for the package's name.
//
//go:embed templates
var templates embed.FS

// A Kind is a kind of problem.
type Kind string

// Functions is the kind that has no problem of its own, but functions for a fit.
const Functions Kind = "functions"

// ParseKind returns the kind with a name.
func ParseKind(name string) (Kind, error) {
	if kinds := []string{"episode", "table", string(Functions)}; !slices.Contains(kinds, name) {
		return "", spelling.Unknown("kind", name, kinds)
	}
	return Kind(name), nil
}

// New writes a domain, but not its generated files, to a folder that is new or
// empty. It becomes a module of its own, unless it is in one that has Pounce.
func New(dir string, kind Kind) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == copyName || e.Name()[0] != '.' }) {
		return fmt.Errorf("%s is not empty; a domain needs a folder of its own", dir)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if dir, err = existingFolder(dir); err != nil {
		return err
	}
	m, err := findModule(dir)
	if errors.Is(err, errNoModule) || err == nil && !m.canHold(dir) {
		if m, err = newModule(dir); err == nil {
			err = m.attach()
		}
	}
	if err != nil {
		return err
	}
	files, err := kind.files(packageName(dir))
	if err != nil {
		return err
	}
	return files.write(dir)
}

// canHold reports whether a domain in a folder would work as a package of the module.
func (m *goModule) canHold(dir string) bool {
	within, err := filepath.Rel(m.dir, dir)
	return err == nil && (m.isPounce() || m.replacement() != "") && module.CheckImportPath(m.Module.Mod.Path+"/"+filepath.ToSlash(within)) == nil
}

func (k Kind) files(name string) (tree, error) {
	dir := "templates/" + string(k)
	entries, err := templates.ReadDir(dir)
	files := tree{}
	for _, entry := range entries {
		text, unread := templates.ReadFile(dir + "/" + entry.Name())
		files[strings.TrimSuffix(entry.Name(), ".txt")] = bytes.ReplaceAll(text, []byte("NAME"), []byte(name))
		err = errors.Join(err, unread)
	}
	return files, err
}

// packageName makes an identifier of a folder's name. Nothing else of the name enters any code.
func packageName(dir string) string {
	name := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, strings.ToLower(filepath.Base(dir)))
	reserved := slices.Contains([]string{"main", "init", "documentation", "internal", "vendor"}, name) || module.CheckImportPath(name) != nil
	if reserved || !token.IsIdentifier(name) {
		return "domain" + name
	}
	return name
}
