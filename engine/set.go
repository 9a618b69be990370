package engine

import (
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/pounce-gp/pounce/bytecode/spelling"
)

func (e *Experiment) table() []field {
	table := append(e.Settings.table(), e.fixedSettings()...)
	if e.Options != nil {
		var own flag.FlagSet
		e.Options(&own)
		own.VisitAll(func(f *flag.Flag) { table = append(table, field{f.Name, f.Usage, f.Value}) })
	}
	return table
}

// A Setting is the name and current value of something that [Experiment.Set] can change.
type Setting struct{ Name, Value, About string }

// List returns every setting of the experiment, the domain's own last.
func (e *Experiment) List() []Setting {
	var list []Setting
	for _, s := range e.table() {
		list = append(list, Setting{s.name, s.value.String(), s.about})
	}
	return list
}

// Set changes a setting, given as text. Letter case, and _ for -, do not matter in a name.
func (e *Experiment) Set(name, value string) error {
	var known []string
	for _, s := range e.table() {
		if known = append(known, s.name); !strings.EqualFold(s.name, strings.ReplaceAll(name, "_", "-")) {
			continue
		}
		before := s.value.String()
		if err := s.value.Set(value); err != nil {
			return errors.Join(fmt.Errorf("%s cannot be %.60q: %w", s.name, value, err), s.value.Set(before))
		}
		return nil
	}
	return spelling.Unknown("setting", name, known)
}
