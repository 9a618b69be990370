package cli

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"strings"

	"github.com/pounce-gp/pounce/cmd/internal/runfolder"
	"github.com/pounce-gp/pounce/engine"
)

// A keeper writes to a run's folder while the run goes on.
type keeper struct {
	folder      *runfolder.Folder // nil if no files are kept
	log         *runfolder.Log
	generations int
	err         error // the first failure to write
}

func newKeeper(s *session, e *engine.Experiment) (*keeper, error) {
	k := &keeper{folder: s.folder}
	if k.folder == nil {
		return k, nil
	}
	settings, err := formatConfig(e)
	if err != nil {
		return nil, err
	}
	if err := k.folder.Write(runfolder.Settings, settings); err != nil {
		return nil, err
	}
	k.log, err = k.folder.OpenLog(statisticsHeader(&e.Measures))
	return k, err
}

func statisticsHeader(m *engine.Measures) string {
	var header strings.Builder
	names := csv.NewWriter(&header)
	_ = names.WriteAll([][]string{{ // a Builder cannot fail
		"generation", "seconds", "individuals", "nodes", "mean_size", "average", "best",
		"train_" + fitnessName(m), "train_" + cmp.Or(m.Extra, "extra"), "train_" + cmp.Or(m.Hits, "hits"),
	}})
	return strings.TrimSpace(header.String())
}

func (k *keeper) observe(p engine.Progress) {
	if k.generations = p.Generations; k.folder == nil || k.err != nil {
		return
	}
	k.err = k.log.Add(p.Generations, fmt.Sprintf("%.3f,%d,%d,%g,%g,%g,%g,%g,%d",
		p.Elapsed.Seconds(), p.Individuals, p.Nodes, p.MeanSize, p.Average, p.Best.Fitness, p.Train.Fitness, p.Train.Extra, p.Train.Hits))
}

func (k *keeper) close() error {
	if k.folder == nil {
		return nil
	}
	return errors.Join(k.err, k.log.Close())
}
