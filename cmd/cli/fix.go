package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pounce-gp/pounce/cmd/internal/runfolder"
	"github.com/pounce-gp/pounce/engine"
)

// fixMember acts on MEMBER=PATH, where the path is a file of programs or a run's folder.
func fixMember(e *engine.Experiment, argument string) error {
	number, path, _ := strings.Cut(argument, "=")
	member, err := strconv.Atoi(number)
	if err != nil || path == "" {
		return usage(fmt.Errorf("--fix takes MEMBER=PATH, such as 0=team.txt, not %q", argument))
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, runfolder.Best)
	}
	_, err = readText(path, func(r io.Reader) (struct{}, error) { return struct{}{}, e.ReadFixed(member, r) })
	return err
}
