package cli

import (
	"errors"
	"fmt"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/cmd/internal/runfolder"
	"github.com/pounce-gp/pounce/engine"
)

// applySaved gives an experiment the settings of a run.
func applySaved(folder *runfolder.Folder, e *engine.Experiment) error {
	saved, err := readConfig(folder.Path(runfolder.Settings))
	if err != nil {
		return errors.New(err.Error()) // a damaged file is no wrong usage
	}
	return saved.apply(e)
}

// A savedRun is what export and report need of a folder that 'pounce run' made.
type savedRun struct {
	experiment *engine.Experiment
	grammar    *bytecode.Grammar
	best       bytecode.Program // nil before the first checkpoint
}

func (a *app) loadRun(folder *runfolder.Folder) (run savedRun, err error) {
	// Not a.experiment, since a name that the user did not type is no wrong usage.
	if run.experiment, err = engine.Find(a.experiments, folder.Experiment); err != nil {
		return run, fmt.Errorf("%s: %w", folder.Dir, err)
	}
	if err := applySaved(folder, run.experiment); err != nil {
		return run, err
	}
	if run.grammar, err = run.experiment.Grammar(); err != nil || !folder.Has(runfolder.Best) {
		return run, err
	}
	programs, err := readText(folder.Path(runfolder.Best), run.experiment.ReadPrograms)
	if err == nil {
		run.best = programs[0]
	}
	return run, err
}
