package source

import (
	"fmt"
	"go/ast"
	"go/token"
	"os"
	"path/filepath"
	"strings"
)

// IsGenerated reports whether a place is in an instance of a generic primitive, or of one of the library.
func (d *Domain) IsGenerated(pos token.Pos) bool {
	return d.Package.Fset.File(pos).Name() == filepath.Join(d.Package.Dir, GeneratedFile)
}

// Splice returns a stretch of a file, with the text that replace gives in place
// of some of the nodes below root.
func (d *Domain) Splice(root ast.Node, from, to token.Pos, replace func(ast.Node) (string, bool)) (string, error) {
	file := d.Package.Fset.File(from)
	written, err := d.textOf(file)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	done := file.Offset(from)
	ast.Inspect(root, func(n ast.Node) bool {
		if n == nil || n.End() <= from || n.Pos() >= to {
			return false
		}
		replacement, ok := replace(n)
		if ok {
			text.Write(written[done:file.Offset(n.Pos())])
			text.WriteString(replacement)
			done = file.Offset(n.End())
		}
		return !ok
	})
	text.Write(written[done:file.Offset(to)])
	// The copy is the same, whichever ends of lines Git has given the file.
	return strings.ReplaceAll(strings.TrimSpace(text.String()), "\r\n", "\n"), nil
}

func (d *Domain) textOf(file *token.File) ([]byte, error) {
	if d.IsGenerated(file.Pos(0)) {
		return d.generated, nil
	}
	if written, read := d.files[file]; read {
		return written, nil
	}
	written, err := os.ReadFile(file.Name())
	if err != nil {
		return nil, err
	} else if len(written) != file.Size() {
		return nil, fmt.Errorf("%s has changed while it was being read", file.Name())
	}
	if d.files == nil {
		d.files = map[*token.File][]byte{}
	}
	d.files[file] = written
	return written, nil
}
