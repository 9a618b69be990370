package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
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
	"workers":     "the `number` of goroutines (default one for each core)",
	"backend":     "how programs run: `auto|vm|jit|plugin`",
	"cache":       "keep results and use them again: `auto|on|off`",
}

// settingFlags changes an experiment's settings from the command line.
type settingFlags struct {
	flags  *pflag.FlagSet
	names  []string
	sets   []string
	config string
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
	return s.applyOver(c, e)
}

func (s *settingFlags) readConfig() (*config, error) {
	if s.config == "" {
		return new(config), nil
	}
	return readConfig(s.config)
}

func (s *settingFlags) applyOver(c *config, e *engine.Experiment) error {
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
	for _, name := range s.names {
		if flag := s.flags.Lookup(name); flag.Changed {
			if err := e.Set(name, flag.Value.String()); err != nil {
				return usage(err)
			}
		}
	}
	return usage(e.Settings.Check())
}

// A config is a TOML file of settings.
type config struct {
	path       string
	experiment string // if the file names one
	values     map[string]string
}

// longestConfig keeps a data file that was given by mistake from being parsed.
const longestConfig = 1 << 20

func readConfig(path string) (*config, error) {
	c, err := readText(path, parseConfig)
	if err != nil {
		return nil, err
	}
	c.path = path
	return c, nil
}

func parseConfig(r io.Reader) (*config, error) {
	text, err := io.ReadAll(io.LimitReader(r, longestConfig+1))
	if err != nil {
		return nil, err
	}
	if len(text) > longestConfig {
		return nil, usage(errors.New("it is longer than the 1 MiB that a settings file may be"))
	}
	var table map[string]any
	if err := toml.Unmarshal(text, &table); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			err = fmt.Errorf("line %d: %w\n%s", line, err, syntax.String())
		}
		return nil, usage(err)
	}
	c := &config{values: map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		switch value := table[name].(type) {
		case float64:
			c.values[name] = strconv.FormatFloat(value, 'f', -1, 64)
		case string, int64, bool:
			c.values[name] = fmt.Sprint(value)
		default:
			return nil, usage(fmt.Errorf("%s must be a number, a string, true or false; settings are not in tables or lists", name))
		}
	}
	c.experiment = c.values["experiment"]
	delete(c.values, "experiment")
	return c, nil
}

func (c *config) apply(e *engine.Experiment) error {
	for _, name := range slices.Sorted(maps.Keys(c.values)) {
		if err := e.Set(name, c.values[name]); err != nil {
			return fmt.Errorf("%s: %w", c.path, err)
		}
	}
	return nil
}
