//go:build unix

package plugins

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t *testing.T) store {
	t.Helper()
	dir := t.TempDir()
	must(t, os.Chmod(dir, 0o700))
	s, err := openStore(filepath.Join(dir, "above", "store"))
	must(t, err)
	return s
}

// put adds a file of 10 bytes, last used some minutes ago, to a store that holds 30.
func put(t *testing.T, s store, key string, minutes time.Duration) string {
	t.Helper()
	built, when := filepath.Join(string(s), "built"), time.Now().Add(-minutes*time.Minute)
	must(t, os.WriteFile(built, []byte("0123456789"), 0o600))
	must(t, os.Chtimes(built, when, when))
	path, err := s.add(key, built, 30)
	must(t, err)
	return path
}

func TestStoreDropsTheLeastRecentlyUsed(t *testing.T) {
	s := newStore(t)
	abandoned, live, longAgo := filepath.Join(string(s), workPrefix+"1"), filepath.Join(string(s), workPrefix+"2"), time.Now().Add(-2*abandonedAfter)
	must(t, os.Mkdir(abandoned, 0o700))
	must(t, os.Mkdir(live, 0o700))
	must(t, os.Chtimes(abandoned, longAgo, longAgo))
	put(t, s, "a", 4)
	put(t, s, "b", 3)
	put(t, s, "c", 2)
	s.find("a")
	put(t, s, "d", 1)
	for key, want := range map[string]bool{"a": true, "b": false, "c": true, "d": true} {
		if _, found := s.find(key); found != want {
			t.Errorf("%s is found: %v", key, found)
		}
	}
	if _, err := os.Stat(live); err != nil || len(s.list()) != 4 {
		t.Errorf("of the builds' folders just the live one should be left: %v, %d entries", err, len(s.list()))
	}
}

func TestStoreLeavesOtherFilesAlone(t *testing.T) {
	s, longAgo := newStore(t), time.Now().Add(-2*abandonedAfter)
	for _, name := range []string{"mine.so", "work-notes"} {
		path := filepath.Join(string(s), name)
		must(t, os.WriteFile(path, make([]byte, 100), 0o600))
		must(t, os.Chtimes(path, longAgo, longAgo))
	}
	if put(t, s, "key", 0); len(s.list()) != 3 {
		t.Errorf("%d files are left of 3", len(s.list()))
	}
}

func TestStoreIgnoresWhatItCannotTrust(t *testing.T) {
	for name, spoil := range map[string]func(path string) error{
		"cut short":          func(path string) error { return os.Truncate(path, 5) },
		"writable by others": func(path string) error { return os.Chmod(path, 0o702) },
		"a link": func(path string) error {
			elsewhere := filepath.Join(t.TempDir(), "elsewhere")
			must(t, os.Rename(path, elsewhere))
			return os.Symlink(elsewhere, path)
		},
	} {
		s := newStore(t)
		must(t, spoil(put(t, s, "key", 0)))
		if _, found := s.find("key"); found {
			t.Errorf("a file that is %s is found", name)
		}
		put(t, s, "key", 0)
		if _, found := s.find("key"); !found {
			t.Errorf("a file that is %s is not replaced", name)
		}
	}
}
