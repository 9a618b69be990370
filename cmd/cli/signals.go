package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

const (
	// patience is how long an interrupted command has to end by itself.
	patience = 800 * time.Millisecond
	// echo is the time in which a signal's repeat is no second one: timeout(1)
	// signals both the process and its group.
	echo = 100 * time.Millisecond
)

// watchSignals returns a context that the first signal cancels. A second one exits.
func (a *app) watchSignals() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	// A closed pipe is then an error, and no sudden end: Ctrl-C also closes that of "pounce run 2>&1 | tee log".
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		<-signals
		first := time.Now()
		cancel()
		time.AfterFunc(patience, func() {
			if !a.windsDown.Load() {
				os.Exit(exitInterrupted)
			}
		})
		for range signals {
			if time.Since(first) > echo {
				os.Exit(exitInterrupted)
			}
		}
	}()
	return ctx
}
