package runfolder

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func newFolder(t *testing.T) *Folder {
	t.Helper()
	f, err := Create(filepath.Join(t.TempDir(), "run"), Manifest{Command: "run"}, nil)
	check(t, err)
	t.Cleanup(func() { check(t, f.Close()) })
	return f
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contents(t *testing.T, paths ...string) (texts []string) {
	t.Helper()
	for _, path := range paths {
		text, err := os.ReadFile(path)
		check(t, err)
		texts = append(texts, string(text))
	}
	return texts
}

func TestGoodCheckpointsOutliveBadOnes(t *testing.T) {
	f := newFolder(t)
	save := func(text string, failure error, want ...string) {
		t.Helper()
		err := f.saveCheckpoint(func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return errors.Join(err, failure)
		})
		if got := contents(t, f.checkpoints()...); !errors.Is(err, failure) || !slices.Equal(got, want) || f.Has(latest+".draft") {
			t.Fatalf("after saving %.10q: %v and %.10q, want %q and no draft", text, err, got, want)
		}
	}
	save("1", nil, "1")
	save("2", nil, "2", "1")
	save(strings.Repeat("3", 1<<20), syscall.ENOSPC, "2", "1")
	f.damaged = true
	save("4", nil, "4", "1")
	save("5", nil, "5", "4")
}

func TestRewindDropsLaterAndHalfWrittenEntries(t *testing.T) {
	const whole = "head\n# gen 1: a\nA\n# gen 3: b\nB\n"
	for _, c := range []struct {
		before     string
		generation int
		after      string
	}{
		{"", 1, "head\n"},
		{"he", 5, "head\n"},
		{whole, 1, "head\n"},
		{whole, 3, "head\n# gen 1: a\nA\n"},
		{whole + "# gen 4: c\n(C", 4, whole},
		{whole + "# ge", 9, whole},
	} {
		f := newFolder(t)
		check(t, f.Write(Champions, []byte(c.before)))
		log, err := f.openLog(Champions, "head", "# gen ")
		check(t, err)
		_, err = log.Rewind(c.generation)
		check(t, errors.Join(err, log.Add(10, "!"), log.Close()))
		if got := contents(t, f.Path(Champions))[0]; got != c.after+"# gen 10!\n" {
			t.Errorf("%q rewound to %d and added to: %q", c.before, c.generation, got)
		}
	}
}

func TestDefaultFoldersStayUnderTheRootAndApart(t *testing.T) {
	root := t.TempDir()
	var dirs []string
	for range 3 {
		f, err := CreateUnder(root, Manifest{Experiment: "../a/b"}, nil)
		check(t, err)
		check(t, f.Close())
		if filepath.Dir(f.Dir) != root || slices.Contains(dirs, f.Dir) {
			t.Errorf("%s after %v", f.Dir, dirs)
		}
		dirs = append(dirs, f.Dir)
	}
}

func TestOpenTellsALaterVersionFromDamage(t *testing.T) {
	f := newFolder(t)
	for text, want := range map[string]string{
		`{"version": 2, "command": ["run"]}`: "has version 2",
		`{"version": 1, "command": ["run"]}`: "is damaged",
		`{"command": "run"}`:                 "is damaged",
	} {
		check(t, f.Write(manifest, []byte(text)))
		if _, err := Open(f.Dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestLinksInAFolderAreNotFollowed(t *testing.T) {
	f, outside := newFolder(t), filepath.Join(t.TempDir(), "thesis")
	check(t, os.WriteFile(outside, []byte("precious"), 0o666))
	if err := os.Symlink(outside, f.Path(Best+".draft")); err != nil {
		t.Skip(err)
	}
	check(t, f.Write(Best, []byte("North")))
	if got := contents(t, outside, f.Path(Best)); !slices.Equal(got, []string{"precious", "North"}) {
		t.Errorf("the files hold %q", got)
	}
	check(t, os.Symlink(outside, f.Path(Statistics)))
	if _, err := Open(f.Dir); err == nil || !strings.Contains(err.Error(), "statistics.csv is not a plain file") {
		t.Errorf("got %v", err)
	}
}
