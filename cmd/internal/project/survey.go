package project

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A survey is the files that go into a binary and can be edited: those of every
// package that is neither standard nor from a downloaded module.
type survey struct {
	importPath         string
	written, generated tree
	// hasFunctions says that the folder holds functions for formulas, and no experiments.
	hasFunctions bool
	// domains is the folders to generate, relative to the domain's, each after those that it imports.
	domains []string
}

// A listedPackage is what go list says.
type listedPackage struct {
	Dir, ImportPath, Name string
	DepOnly               bool
	Error                 *struct{ Err string }
	Module                *struct {
		Path, GoMod string
		Main        bool
		Replace     *struct{ Version string }
	}
	GoFiles, CgoFiles, CFiles, CXXFiles, HFiles, SFiles, SysoFiles, EmbedFiles []string
}

const (
	listedFields  = "Dir,ImportPath,Name,DepOnly,Error,Module,GoFiles,CgoFiles,CFiles,CXXFiles,HFiles,SFiles,SysoFiles,EmbedFiles"
	generatedFile = "pounce_gen.go"
)

// entryDirective is in every package that has generated code.
var entryDirective = regexp.MustCompile(`(?m)^//pounce:(step|fitness|tally|kernel|function)\b`)

func (b *builder) survey(ctx context.Context) (*survey, error) {
	// With -e, a stale generated file does not stand in the way.
	output, err := b.run(ctx, "go", "list", "-e", "-deps", "-json="+listedFields, ".", cliPath)
	if err != nil {
		return nil, err
	}
	s := &survey{written: tree{}, generated: tree{}}
	for list := json.NewDecoder(bytes.NewReader(output)); list.More(); {
		var p listedPackage
		if err := list.Decode(&p); err != nil {
			return nil, err
		}
		isRoot := !p.DepOnly && p.ImportPath != cliPath
		switch {
		case isRoot && p.Name == "main":
			return nil, errors.New("it is package main; rename the package and give it a func Experiments() []*engine.Experiment, or use go run")
		case isRoot && p.Name == "" && p.Error != nil:
			return nil, errors.New(p.Error.Err)
		case isRoot:
			s.importPath = p.ImportPath
		}
		if m := p.Module; m == nil || !m.Main && (m.Replace == nil || m.Replace.Version != "") || strings.HasPrefix(p.Dir, b.cache.path("source-")) {
			continue
		}
		entry, err := s.read(&p)
		if err != nil {
			return nil, err
		}
		if s.hasFunctions = s.hasFunctions || isRoot && entry == "function"; entry != "" && (isRoot || p.Module.Main && !b.inPounce) {
			dir, err := filepath.Rel(b.dir, p.Dir)
			if err != nil {
				return nil, err
			}
			s.domains = append(s.domains, "./"+filepath.ToSlash(dir))
		}
	}
	return s, nil
}

// read takes in a package's files, and returns the directive by which it needs generated code, if any.
func (s *survey) read(p *listedPackage) (entry string, err error) {
	if !p.Module.Main {
		if s.written[p.Module.GoMod], err = os.ReadFile(p.Module.GoMod); err != nil {
			return "", err
		}
	}
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SFiles, p.SysoFiles, p.EmbedFiles) {
		path := filepath.Join(p.Dir, name)
		content, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		if match := entryDirective.FindSubmatch(content); match != nil && slices.Contains(p.GoFiles, name) {
			entry = string(match[1])
		}
		// The sum tells apart line ends, which matter in an embedded file.
		sum := fmt.Appendf(nil, "%x", sha256.Sum256(content))
		if filepath.Base(name) == generatedFile {
			s.generated[path] = sum
		} else {
			s.written[path] = sum
		}
	}
	return entry, nil
}
