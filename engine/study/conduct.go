package study

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/pounce-gp/pounce/engine"
)

// A Plan is the work that is wanted of a study.
type Plan struct {
	Tables []Table
	Runs   int // of each row
	// Workers is how many runs go on at once; 0 is one for each core.
	Workers int
	// Progress, which is optional, is called after every generation, by one goroutine at a time.
	Progress func(Progress)
}

// Progress counts the runs of a plan.
type Progress struct {
	Row            string // of a run that is under way
	Earlier, Total int    // Earlier were in the folder already
	Done           float64
}

type job struct {
	row    *Row
	number int
}

// Conduct does those of a plan's runs that a folder lacks. Each row gets its first
// run before any gets its second, so that a study that is interrupted is balanced.
func (s *Study) Conduct(ctx context.Context, plan *Plan, folder *Folder) error {
	c := conductor{study: s, plan: plan, folder: folder}
	var jobs []job
	for number := range plan.Runs {
		for _, table := range plan.Tables {
			for i := range table.Rows {
				if _, done := folder.find(table.Rows[i].Name, number); !done {
					jobs = append(jobs, job{&table.Rows[i], number})
				}
				c.progress.Total++
			}
		}
	}
	c.progress.Earlier = c.progress.Total - len(jobs)
	cores := cmp.Or(plan.Workers, runtime.GOMAXPROCS(0))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(cores)
	for _, j := range jobs {
		if running.Err() == nil {
			group.Go(func() error { return c.run(running, j, max(1, cores/len(jobs))) })
		}
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

type conductor struct {
	study *Study
	plan  *Plan

	sync.Mutex
	folder   *Folder
	progress Progress
}

func (c *conductor) advance(row string, share float64) {
	c.Lock()
	defer c.Unlock()
	c.progress.Row = row
	if c.progress.Done += share; c.plan.Progress != nil {
		c.plan.Progress(c.progress)
	}
}

func (c *conductor) run(ctx context.Context, j job, workers int) error {
	e, err := c.study.Experiment(j.row, c.folder.Set)
	if err != nil {
		return err
	}
	e.Settings.Seed, e.Settings.Workers = e.Settings.Seed+uint64(j.number), workers
	run, planned := Run{Row: j.row.Name, Number: j.number}, float64(e.Settings.Generations)
	r, err := engine.Run(ctx, e, engine.Observe(func(p engine.Progress) {
		run.Curves.add(p)
		c.advance(run.Row, 1/planned)
	}))
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return fmt.Errorf("%s, seed %d: %w", run.Row, e.Settings.Seed, err)
	case r.Notice != "" || r.Generations == 0:
		return fmt.Errorf("%s, seed %d, stopped early: %s", run.Row, e.Settings.Seed, cmp.Or(r.Notice, string(r.Stop)))
	}
	fixed, err := e.FixedSize()
	if err != nil {
		return err
	}
	run.Seconds, run.Average, run.Best = r.Elapsed.Seconds(), r.Average, r.Best.Fitness
	run.Program, run.Size, run.Train, run.Test = r.Text, r.Size-fixed, r.Train, r.Test
	c.advance(run.Row, 1-float64(r.Generations)/planned)
	c.Lock()
	defer c.Unlock()
	return c.folder.add(&run)
}
