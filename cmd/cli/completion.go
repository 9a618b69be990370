package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pounce-gp/pounce/domains/studies"
)

// addCompletions tells the shell what a command's help says that it takes.
func (a *app) addCompletions(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		var complete cobra.CompletionFunc
		switch value, _ := pflag.UnquoteUsage(f); {
		case strings.Contains(value, "|"):
			complete = cobra.FixedCompletions(strings.Split(value, "|"), cobra.ShellCompDirectiveNoFileComp)
		case value == "folder":
			complete = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
		default:
			return
		}
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(f.Name, complete))
	})
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return a.completeFirst(firstArgument(cmd), typed)
	}
	for _, sub := range cmd.Commands() {
		a.addCompletions(sub)
	}
}

func (a *app) completeFirst(form, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	switch form {
	case "RUN", "DIR":
		return nil, cobra.ShellCompDirectiveFilterDirs
	case "EXPERIMENT", "ROW":
		if strings.HasPrefix(typed, ".") || strings.Contains(typed, "/") {
			return nil, cobra.ShellCompDirectiveFilterDirs
		}
		for _, e := range a.experiments {
			names = append(names, cobra.CompletionWithDesc(e.Name, e.About))
		}
	case "STUDY":
		for _, s := range studies.All() {
			names = append(names, s.Name)
		}
	default:
		return nil, cobra.ShellCompDirectiveDefault
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// addCompletionCommand adds cobra's command, which lacks an example and takes any shell.
func addCompletionCommand(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	cmd, _, err := root.Find([]string{"completion"})
	cobra.CheckErr(err)
	cmd.Short, cmd.Example = "Print a script that lets a shell complete these commands", "  source <(pounce completion bash)"
	cmd.Args, cmd.RunE = cobra.ArbitraryArgs, needCommand
}
