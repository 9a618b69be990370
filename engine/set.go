package engine

import (
	"errors"
	"flag"
	"fmt"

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

// checkNames refuses an option of the domain's that could be neither set nor saved.
func (e *Experiment) checkNames() error {
	taken := map[string]bool{"experiment": true} // in a settings file
	for _, f := range e.table() {
		if taken[spelling.Plain(f.name)] {
			return fmt.Errorf("the Options of %s declare %q, a name that is taken; choose another", e.Name, f.name)
		}
		taken[spelling.Plain(f.name)] = true
	}
	return nil
}

// Set changes a setting, given as text. Letter case, and _ for -, do not matter in a name.
func (e *Experiment) Set(name, value string) error {
	if err := e.checkNames(); err != nil {
		return err
	}
	var known []string
	for i, f := range e.table() {
		if known = append(known, f.name); spelling.Plain(f.name) != spelling.Plain(name) {
			continue
		}
		before := f.value.String()
		if err := f.value.Set(value); err != nil {
			return errors.Join(fmt.Errorf("%s cannot be %.60q: %w", f.name, value, err), f.value.Set(before))
		}
		// Each table declares the options again, which puts back a default that is a constant.
		if after := f.value.String(); e.table()[i].value.String() != after {
			return fmt.Errorf("%s does not keep its value; in Options, give the variable itself as the default: f.IntVar(&n, name, n, usage)", f.name)
		}
		return nil
	}
	return spelling.Unknown("setting", name, known)
}
