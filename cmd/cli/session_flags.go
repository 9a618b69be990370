package cli

import (
	"time"

	"github.com/spf13/cobra"
)

// runFlags are the flags of every command that evolves.
type runFlags struct {
	settingFlags
	json, noFolder, history bool
	out                     string
	checkpointEvery         time.Duration
}

// add declares the flags of a new run.
func (f *runFlags) add(cmd *cobra.Command) {
	f.addShared(cmd)
	f.flags.StringVar(&f.out, "out", "", "keep the run in this new `folder` (default runs/EXPERIMENT-DATE-TIME)")
	f.flags.BoolVar(&f.noFolder, "no-folder", false, "keep no files; the run cannot be resumed")
	f.flags.BoolVar(&f.history, "history", false, "record every individual and its parents in SQLite")
	for _, name := range folderFlags {
		cmd.MarkFlagsMutuallyExclusive(name, "no-folder")
	}
}

// folderFlags ask for what only a run with a folder can give.
var folderFlags = []string{"out", "history", "checkpoint-every"}

// addShared declares the flags that a resumed run has too.
func (f *runFlags) addShared(cmd *cobra.Command, shorthands ...string) {
	f.settingFlags.add(cmd, shorthands...)
	f.flags.BoolVar(&f.json, "json", false, "print the result as one JSON object")
	f.flags.DurationVar(&f.checkpointEvery, "checkpoint-every", 0, "the `duration` between checkpoints (default 30s, or longer if saving is slow)")
}
