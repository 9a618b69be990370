package gen

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize/english"

	"github.com/pounce-gp/pounce/codegen/internal/source"
)

const testFile = "pounce_gen_test.go"

// Write generates the file and the test for the domain in a folder, and saves them there.
// Its summary says which back ends the domain gets, and what keeps it off the others.
func Write(dir string) (summary string, err error) {
	o, err := generate(dir)
	if err != nil {
		return "", err
	}
	return o.String(), o.save()
}

// Verify returns an error if a folder's generated files are not what [Write] would write now.
func Verify(dir string) error {
	o, err := generate(dir)
	if err != nil {
		return err
	}
	for _, file := range o.files() {
		written, err := os.ReadFile(file.path)
		if err != nil {
			return err
		}
		// Git may have changed the ends of lines.
		if !bytes.Equal(bytes.ReplaceAll(written, []byte("\r\n"), []byte("\n")), file.text) {
			return fmt.Errorf("%s is stale, and runs the logic of an older source; run pounce gen or go generate", file.path)
		}
	}
	return nil
}

// An output is the generated file of one domain, and its test.
type output struct {
	dir          string
	Source, test []byte
	primitives   int
	// NotLifted says what keeps the domain off the jit, if anything does.
	NotLifted error
	// Unrounded is the place of a product that keeps it off the jit in builds that fuse.
	Unrounded string
	// pluginUnrounded is the same for plugins, in which any product might meet a sum.
	pluginUnrounded string
	noPlugin        string
	isTable         bool
}

type generatedFile struct {
	path string
	text []byte
}

func (o *output) files() []generatedFile {
	return []generatedFile{{filepath.Join(o.dir, source.GeneratedFile), o.Source}, {filepath.Join(o.dir, testFile), o.test}}
}

func (o *output) save() error {
	for _, file := range o.files() {
		if err := os.WriteFile(file.path, file.text, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// String says which back ends the domain gets.
func (o *output) String() string {
	const convert = "\n%s: write this product as float32(x*y) or float64(x*y), or %s on arm64 and with GOAMD64=v3"
	backends, notes := []string{"the vm"}, ""
	if o.NotLifted != nil {
		notes = "\nnot on the jit: " + o.NotLifted.Error()
	} else {
		backends = append(backends, "the jit")
	}
	switch {
	case o.isTable: // plugins gain it nothing, and serve only if they are forced
	case o.noPlugin != "":
		notes += "\nnot in plugins: " + o.noPlugin
	default:
		backends = append(backends, "plugins")
	}
	if o.Unrounded != "" {
		notes += fmt.Sprintf(convert, o.Unrounded, "results will differ")
	} else if o.pluginUnrounded != "" {
		notes += fmt.Sprintf(convert, o.pluginUnrounded, "plugins will not serve, and results may differ,")
	}
	return fmt.Sprintf("%s: %s; runs on %s%s", o.files()[0].path, english.Plural(o.primitives, "primitive", ""), english.WordSeries(backends, "and"), notes)
}
