// Package gang shares out short tasks among goroutines that stay awake between jobs.
//
// Each task is done once, and a failure is that of the earliest task, whichever worker
// had it. A worker does one task at a time, so its number can choose scratch memory.
package gang

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long an idle worker stays awake. Waking a thread takes tens of
// microseconds, which is much of a generation that takes a millisecond.
const patience = 150 * time.Microsecond

// A Gang shares out tasks among workers. The caller's goroutine is worker 0.
type Gang struct {
	job     atomic.Pointer[job]
	bells   []chan struct{} // wake each worker
	helpers sync.WaitGroup
}

type job struct {
	do            func(worker, task int) error
	tasks, stride int
	next, done    atomic.Int64
	earliest      atomic.Int64 // the first task that is known to have failed
	mutex         sync.Mutex
	failure       error
}

// dismissal is the job that ends the helpers.
var dismissal = new(job)

// New starts a gang, which is to be dismissed.
func New(workers int) *Gang {
	g := &Gang{bells: make([]chan struct{}, workers)}
	for worker := range g.bells {
		g.bells[worker] = make(chan struct{}, 1)
	}
	for worker := 1; worker < workers; worker++ {
		g.helpers.Go(func() {
			for previous := (*job)(nil); previous != dismissal; {
				g.await(worker, func() bool { return g.job.Load() != previous })
				if previous = g.job.Load(); previous.work(worker) {
					g.ring(0)
				}
			}
		})
	}
	return g
}

func (g *Gang) ring(worker int) {
	select {
	case g.bells[worker] <- struct{}{}:
	default:
	}
}

func (g *Gang) await(worker int, ready func() bool) {
	const pollsPerYield = 2000
	for start, polls := time.Now(), 1; !ready(); polls++ {
		switch {
		case polls%pollsPerYield != 0:
		case time.Since(start) < patience:
			runtime.Gosched()
		default:
			<-g.bells[worker]
			start = time.Now()
		}
	}
}

func (g *Gang) post(j *job) {
	g.job.Store(j)
	for worker := 1; worker < len(g.bells); worker++ {
		g.ring(worker)
	}
}

// work does tasks until none is left, and reports whether it finished the job.
func (j *job) work(worker int) bool {
	done := 0
	for j.next.Load() < int64(j.tasks) {
		first := int(j.next.Add(int64(j.stride))) - j.stride
		for task := first; task < min(first+j.stride, j.tasks); task++ {
			if done++; int64(task) < j.earliest.Load() {
				j.note(task, j.do(worker, task))
			}
		}
	}
	return done > 0 && j.done.Add(int64(done)) == int64(j.tasks)
}

func (j *job) note(task int, err error) {
	if err == nil {
		return
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if int64(task) < j.earliest.Load() {
		j.earliest.Store(int64(task))
		j.failure = err
	}
}

// turns is how many times at least each worker comes for tasks in a long job.
const turns = 256

// Each does tasks. After a failure no later ones are begun, and the error is
// that of the earliest task, whichever worker had it.
func (g *Gang) Each(tasks int, do func(worker, task int) error) error {
	j := &job{do: do, tasks: tasks, stride: 1 + tasks/(turns*len(g.bells))}
	j.earliest.Store(int64(tasks))
	if tasks > 1 {
		g.post(j)
	}
	if !j.work(0) {
		g.await(0, func() bool { return j.done.Load() == int64(tasks) })
	}
	return j.failure
}

// Do is Each for tasks that cannot fail.
func (g *Gang) Do(tasks int, do func(worker, task int)) {
	_ = g.Each(tasks, func(worker, task int) error { do(worker, task); return nil })
}

// Dismiss ends the workers.
func (g *Gang) Dismiss() {
	g.post(dismissal)
	g.helpers.Wait()
}
