package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/pounce-gp/pounce/engine"
)

// runFlags are the flags of every command that evolves.
type runFlags struct {
	settingFlags
	json bool
}

func (f *runFlags) add(cmd *cobra.Command) {
	f.settingFlags.add(cmd)
	cmd.Flags().BoolVar(&f.json, "json", false, "print the result as one JSON object")
}

// evolve runs an experiment with a progress line and notices. After a signal it returns the best so far.
func (a *app) evolve(ctx context.Context, e *engine.Experiment, opts ...engine.Option) (*engine.Result, error) {
	a.windsDown.Store(true)
	line := newStatusLine()
	r, err := engine.Run(ctx, e, append(opts, engine.Observe(line.follow(e)))...)
	line.clear()
	if err != nil {
		return nil, err
	}
	noticeBackend(r.Usage)
	return r, nil
}
