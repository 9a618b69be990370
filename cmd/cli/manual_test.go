package cli_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/pounce-gp/pounce/engine/domaintest"
)

// followManual does what README.md, CONTRIBUTING.md and each page of docs/ say, in a folder for each.
//
//   - A block of sh is run, at the small sizes of testdata/manual/shell.sh. So is a whole command within a sentence.
//   - A block is saved if the paragraph before it gives the name of a Go file.
//   - Any other block of Go must be quoted by testdata/manual/snippets.txtar, which runs it.
//   - testdata/manual/PAGE.txtar has the files that a page takes its reader to have, and commands that make more.
//   - The tutorial runs at full size, and each of its blocks of text must be in the latest output.
func followManual(t *testing.T, env []string) {
	root, err := filepath.Abs("../..")
	domaintest.Must(t, err)
	paths, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	domaintest.Must(t, err)
	pages := manual{}
	for _, path := range append(paths, filepath.Join(root, "README.md"), filepath.Join(root, "CONTRIBUTING.md")) {
		pages[strings.TrimSuffix(filepath.Base(path), ".md")] = readPage(t, path)
	}
	pages["snippets"] = nil
	backends := domaintest.Backends()
	env = append(slices.Clip(env), "CLONE="+root, "FASTEST_BACKEND="+string(backends[len(backends)-1]))
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		given, blocks := pages.given(t, name), pages[name]
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := reader{T: t, dir: t.TempDir(), env: env, isTutorial: name == "tutorial"}
			r.follow(given, blocks)
		})
	}
	for name, blocks := range pages {
		for _, b := range blocks {
			if b.language == "go" && b.file == "" && !b.quoted {
				t.Errorf("nothing runs this Go of %s.md; quote it in testdata/manual/snippets.txtar:\n%s", name, b.text)
			}
		}
	}
}

// A manual has the blocks of code of each page.
type manual map[string][]*block

type block struct {
	language, text, file string
	quoted               bool
}

var (
	fenced   = regexp.MustCompile("(?sm)^```(\\w*)\n(.*?)^```\n")
	fileName = regexp.MustCompile("`([\\w/]+\\.go)`(?:.|\n.)*:\n\n$")
	// A command that names an experiment or a study, and has no placeholder in capitals.
	wholeCommand = regexp.MustCompile("`(pounce (?:run|bench|reproduce|list) [a-z][^`A-Z]*)`")
	// «PAGE: START» stands for the block of a page that begins so.
	quotation = regexp.MustCompile(`«(\S+): (.*?)»`)
)

func readPage(t *testing.T, path string) (blocks []*block) {
	text, err := os.ReadFile(path)
	domaintest.Must(t, err)
	page := string(text)
	prose, code := fenced.Split(page, -1), fenced.FindAllStringSubmatch(page, -1)
	if 2*len(code) != strings.Count(page, "```") {
		t.Fatalf("only %d blocks of %s were understood", len(code), path)
	}
	for i, match := range code {
		b := &block{language: match[1], text: match[2]}
		if name := fileName.FindStringSubmatch(prose[i]); name != nil && b.language == "go" {
			b.file = name[1]
		}
		blocks = append(blocks, b)
	}
	for _, match := range wholeCommand.FindAllStringSubmatch(strings.Join(prose, ""), -1) {
		blocks = append(blocks, &block{language: "sh", text: strings.ReplaceAll(match[1], "\n", " ")})
	}
	return blocks
}

// given returns the archive of a page, if it has one, with its quotations filled in.
func (m manual) given(t *testing.T, page string) *txtar.Archive {
	text, err := os.ReadFile("testdata/manual/" + page + ".txtar")
	if !errors.Is(err, fs.ErrNotExist) {
		domaintest.Must(t, err)
	}
	return txtar.Parse(quotation.ReplaceAllFunc(text, func(quote []byte) []byte {
		parts := quotation.FindStringSubmatch(string(quote))
		blocks := m[parts[1]]
		i := slices.IndexFunc(blocks, func(b *block) bool { return strings.HasPrefix(b.text, parts[2]) })
		if i < 0 {
			t.Fatalf("%s.txtar quotes %s, and there is no such block", page, quote)
		}
		blocks[i].quoted = true
		return []byte(strings.TrimSpace(blocks[i].text))
	}))
}

// A reader follows one page.
type reader struct {
	*testing.T
	dir        string
	env        []string
	isTutorial bool
}

func (r reader) follow(given *txtar.Archive, blocks []*block) {
	for _, file := range given.Files {
		r.save(file.Name, file.Data)
	}
	output := r.run(string(given.Comment))
	for _, b := range blocks {
		switch {
		case b.file != "":
			r.save(b.file, []byte(b.text))
		case b.language == "sh":
			output = r.run(b.text)
		case b.language == "text" && r.isTutorial && !strings.Contains(output, strings.TrimSpace(b.text)):
			r.Fatalf("the output lacks %q", b.text)
		}
	}
}

func (r reader) save(name string, text []byte) {
	path := filepath.Join(r.dir, name)
	domaintest.Must(r, os.MkdirAll(filepath.Dir(path), 0o777))
	domaintest.Must(r, os.WriteFile(path, text, 0o777))
}

func (r reader) run(commands string) string {
	// Bash would let the first command of "a && b" fail.
	script := strings.ReplaceAll(commands, " && ", "; ")
	if !r.isTutorial {
		script = `source "$CLONE/cmd/cli/testdata/manual/shell.sh"` + "\n" + script
	}
	shell := exec.CommandContext(r.Context(), "bash", "-eo", "pipefail", "-c", script)
	shell.Dir, shell.Env = r.dir, append(os.Environ(), r.env...)
	output, err := shell.CombinedOutput()
	r.Logf("%s\n%s", commands, output)
	domaintest.Must(r, err)
	return string(output)
}
