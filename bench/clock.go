package bench

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

// Times is what a run took.
type Times struct {
	// CPUSeconds counts all its threads and children, and Seconds is on the clock.
	CPUSeconds float64 `json:"cpu_seconds"`
	Seconds    float64 `json:"seconds"`
}

// shortestRun is in seconds. Some systems count time in ticks, and give a short run none.
const shortestRun = 1e-4

func times(cpu time.Duration, start time.Time) Times {
	return Times{max(shortestRun, cpu.Seconds()), max(shortestRun, time.Since(start).Seconds())}
}

// timeCommand returns what a command prints. A failure is given by the first line of its complaint.
func timeCommand(ctx context.Context, path string, args ...string) ([]byte, Times, error) {
	cmd := exec.CommandContext(ctx, path, args...)
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	start := time.Now()
	output, err := cmd.Output()
	if reason, _, _ := strings.Cut(strings.TrimSpace(complaint.String()), "\n"); err != nil && reason != "" {
		return nil, Times{}, errors.New(strings.TrimPrefix(reason, "pounce: "))
	} else if err != nil {
		return nil, Times{}, err
	}
	return output, times(cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime(), start), nil
}

// timeCall charges a call with all that this process does meanwhile.
func timeCall(call func() error) (Times, error) {
	runtime.GC() // of what earlier calls left
	before, err := processTime()
	if err != nil {
		return Times{}, err
	}
	start := time.Now()
	if err := call(); err != nil {
		return Times{}, err
	}
	after, err := processTime()
	return times(after-before, start), err
}
