package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pounce-gp/pounce/cmd/internal/runfolder"
)

func init() { register(resumeCommand) }

// resumers has, for each command that evolves, how to go on with one of its runs.
var resumers = map[string]func(context.Context, *session) error{}

func resumeCommand(a *app) *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "resume RUN",
		Short: "Go on with a run from its last checkpoint",
		Long: `Go on with a run from its last checkpoint. RUN is its folder.

The result is that of a run that was never stopped. --generations raises the total.`,
		Example: "  pounce resume runs/pursuit-4a-20270102-150405 --generations 1000",
		Args:    arguments(1, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.resume(cmd.Context(), args[0], &flags) },
	}
	flags.addShared(cmd, "generations", "time", "workers", "backend", "cache", "memory")
	return cmd
}

func (a *app) resume(ctx context.Context, dir string, flags *runFlags) error {
	folder, err := runfolder.Open(dir)
	if err != nil {
		return err
	}
	resume, ok := resumers[folder.Command]
	if !ok {
		return fmt.Errorf("%s was made by the command %q, which this pounce does not have", dir, folder.Command)
	}
	if err := folder.Lock(); err != nil {
		return err
	}
	s := &session{app: a, flags: flags, manifest: folder.Manifest, folder: folder, resumed: true}
	return s.do(func(s *session) error { return resume(ctx, s) })
}
