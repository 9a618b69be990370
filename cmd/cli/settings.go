package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pounce-gp/pounce/engine"
)

// shorthands are the settings that have a flag of their own.
var shorthands = map[string]string{
	"seed":        "the `number` that all chance comes from",
	"population":  "the `number` of individuals in a generation",
	"generations": "the greatest `number` of generations, the first included",
	"time":        "stop after this `duration`, such as 5s or 2h",
	"memory":      "the most memory to use, as a `size` such as 2GiB (default a share of the machine's)",
	"demes":       "split the population into this `number` of islands",
	"workers":     "the `number` of goroutines (default one for each core)",
	"backend":     "what runs programs: `auto|vm|jit|plugin`",
	"cache":       "whether results are kept and used again: `auto|on|off`",
}

// settingFlags changes an experiment's settings from the command line.
type settingFlags struct {
	flags  *pflag.FlagSet
	names  []string
	sets   []string
	fixes  []string
	config string
	loaded *config
}

// add declares --set, --config and the named shorthands, or all if none is named.
func (s *settingFlags) add(cmd *cobra.Command, names ...string) {
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(shorthands))
	}
	s.flags, s.names = cmd.Flags(), names
	for _, name := range names {
		s.flags.String(name, "", shorthands[name])
	}
	s.flags.StringArrayVar(&s.sets, "set", nil, "change a setting, as `KEY=VALUE`; 'pounce list EXPERIMENT' shows them")
	s.flags.StringVar(&s.config, "config", "", "read settings from a TOML `file`")
}

// apply sets what the file gives, then --set, and then the shorthands.
func (s *settingFlags) apply(e *engine.Experiment) error {
	c, err := s.readConfig()
	if err != nil {
		return err
	}
	if err := c.apply(e); err != nil {
		return usage(err)
	}
	for _, set := range s.sets {
		name, value, ok := strings.Cut(set, "=")
		if !ok {
			return usage(fmt.Errorf("--set takes KEY=VALUE, not %q", set))
		}
		if err := e.Set(strings.TrimSpace(name), strings.TrimSpace(value)); err != nil {
			return usage(err)
		}
	}
	for _, fix := range s.fixes {
		if err := fixMember(e, fix); err != nil {
			return err
		}
	}
	for _, name := range s.names {
		if flag := s.flags.Lookup(name); flag.Changed {
			if err := e.Set(name, flag.Value.String()); err != nil {
				return usage(err)
			}
		}
	}
	return usage(e.Settings.Check())
}

// readConfig reads the file once, as it may be a pipe.
func (s *settingFlags) readConfig() (_ *config, err error) {
	if s.config == "" {
		return new(config), nil
	}
	if s.loaded == nil {
		s.loaded, err = readConfig(s.config)
	}
	return s.loaded, err
}
