package gang

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"
)

func TestGangDoesEachTaskOnceAndReportsTheEarliestFailure(t *testing.T) {
	g := New(4)
	defer g.Dismiss()
	for turn, tasks := range slices.Repeat([]int{0, 1, 2, 7, 5000}, 40) {
		if turn%21 == 0 {
			time.Sleep(2 * patience) // so that the helpers have to be woken
		}
		done := make([]int, tasks)
		g.Do(tasks, func(_, task int) { done[task]++ })
		if slices.ContainsFunc(done, func(times int) bool { return times != 1 }) {
			t.Fatalf("%d tasks were done %v times", tasks, done)
		}
		err := g.Each(tasks, func(_, task int) error {
			if task >= tasks/2 {
				return fmt.Errorf("%d", task)
			}
			return nil
		})
		if tasks > 0 && fmt.Sprint(err) != fmt.Sprint(tasks/2) {
			t.Fatalf("of %d tasks, the failure is that of %v", tasks, err)
		}
	}
}

func TestEveryWorkerOfAGangTakesPart(t *testing.T) {
	const workers = 3
	g := New(workers)
	defer g.Dismiss()
	for turn := range 6 {
		time.Sleep(time.Duration(turn) * patience)
		var arrived sync.WaitGroup
		var tasks [workers]int
		arrived.Add(workers)
		g.Do(workers, func(worker, _ int) {
			tasks[worker]++
			arrived.Done()
			arrived.Wait()
		})
		if tasks != [workers]int{1, 1, 1} {
			t.Fatalf("the workers did %v tasks", tasks)
		}
	}
}
