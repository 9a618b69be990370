//go:build unix

package private

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyAFolderThatOthersCannotReplaceIsGiven(t *testing.T) {
	above := t.TempDir()
	for mode, safe := range map[os.FileMode]bool{0o755: true, 0o777 | os.ModeSticky: true, 0o777: false, 0o770: false} {
		if err := os.Chmod(above, mode); err != nil {
			t.Fatal(err)
		}
		if _, err := Dir(filepath.Join(above, "code")); (err == nil) != safe {
			t.Errorf("below a folder with mode %v: %v", mode, err)
		}
		if _, err := Dir(above); (err == nil) != (mode == 0o755) {
			t.Errorf("with mode %v: %v", mode, err)
		}
	}
}
