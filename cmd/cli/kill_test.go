//go:build unix

package cli_test

import (
	"database/sql"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	ossignal "os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

var kills = flag.Int("kills", 10, "how often TestKilledRunEndsAsAnUndisturbedOne kills the run")

type outcome struct {
	Generations        int
	Individuals, Nodes int64
	Digest, Program    string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func finish(t *testing.T, args ...string) (o outcome) {
	t.Helper()
	var complaint strings.Builder
	cmd := exec.CommandContext(t.Context(), "pounce", append(args, "--json")...)
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if err != nil || json.Unmarshal(output, &o) != nil || o.Digest == "" {
		t.Fatalf("%v: %v\n%s%s", args, err, output, &complaint)
	}
	return o
}

// signalOnceBusy starts a command, and signals it some time after it has changed a file.
func signalOnceBusy(t *testing.T, signal os.Signal, path string, delay time.Duration, args ...string) (cmd *exec.Cmd, complaint string) {
	t.Helper()
	changed := func() (when time.Time) {
		if info, err := os.Stat(path); err == nil {
			when = info.ModTime()
		}
		return when
	}
	var stderr strings.Builder
	before := changed()
	cmd = exec.CommandContext(t.Context(), "pounce", args...)
	if cmd.Stderr = &stderr; cmd.Start() != nil {
		t.Fatal("pounce did not start")
	}
	for start := time.Now(); changed().Equal(before) && time.Since(start) < 20*time.Second; {
		time.Sleep(time.Millisecond)
	}
	time.Sleep(delay)
	if err := cmd.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
	if cmd.Wait() == nil {
		t.Fatalf("the run ended by itself:\n%s", &stderr)
	}
	return cmd, stderr.String()
}

func TestKilledRunEndsAsAnUndisturbedOne(t *testing.T) {
	killed, straight := filepath.Join(t.TempDir(), "killed"), filepath.Join(t.TempDir(), "straight")
	read := func(dir, name string) string { return string(must(os.ReadFile(filepath.Join(dir, name)))) }
	run := []string{"run", "rendezvous-5", "--population", "300", "--history", "--out"}
	args := append(run, killed, "--generations", "100000000", "--checkpoint-every", "0s")
	moments, inWrites := rand.New(rand.NewPCG(1, 2)), 0
	for range *kills {
		cmd, complaint := signalOnceBusy(t, os.Kill, filepath.Join(killed, "run.json"), time.Duration(moments.IntN(30_000))*time.Microsecond, args...)
		if cmd.ProcessState.Exited() || strings.Contains(complaint, "damaged") {
			t.Fatalf("%v: %s", cmd.ProcessState, complaint)
		}
		if drafts := must(filepath.Glob(filepath.Join(killed, "*.draft"))); len(drafts) > 0 {
			inWrites++
		}
		args = []string{"resume", killed}
	}
	total := strconv.Itoa(strings.Count(read(killed, "statistics.csv"), "\n") + 2)
	t.Logf("%d kills in %s generations; %d left a write unfinished", *kills, total, inWrites)

	got, want := finish(t, "resume", killed, "--generations", total), finish(t, append(run, straight, "--generations", total)...)
	if got != want {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
	seconds := regexp.MustCompile(`(?m)^(\d+),[^,]*`)
	for _, name := range []string{"statistics.csv", "champions.txt", "best.txt"} {
		if seconds.ReplaceAllString(read(killed, name), "$1") != seconds.ReplaceAllString(read(straight, name), "$1") {
			t.Errorf("%s differs", name)
		}
	}
	db := must(sql.Open("sqlite", filepath.Join(killed, "history.sqlite")))
	defer db.Close()
	var recorded outcome
	if err := db.QueryRow("SELECT count(*), sum(size), (SELECT program FROM winner) FROM individuals").Scan(&recorded.Individuals, &recorded.Nodes, &recorded.Program); err != nil {
		t.Fatal(err)
	}
	if recorded.Generations, recorded.Digest = want.Generations, want.Digest; recorded != want {
		t.Errorf("the history has %+v, want %+v", recorded, want)
	}
}

func TestAClosedPipeLosesNothing(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil || reader.Close() != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	dir := t.TempDir()
	cmd := exec.CommandContext(t.Context(), "pounce", "profile", "rendezvous-5", "--population", "20", "--generations", "2", "--out", "run", "--pprof", "stacks")
	// Without the jit there is a notice, which comes before the summary is saved.
	if cmd.Dir, cmd.Stdout, cmd.Stderr = dir, writer, writer; runtime.GOARCH == "amd64" {
		cmd.Env = append(os.Environ(), "GODEBUG=cpu.avx2=off")
	}
	if err := cmd.Run(); err != nil {
		t.Error(err)
	}
	for _, name := range []string{"run/summary.json", "stacks"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			t.Error(err)
		}
	}
}

func TestSignalsSaveAndExitWith130(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if signal == syscall.SIGHUP && ossignal.Ignored(signal) {
			continue // under nohup
		}
		dir := filepath.Join(t.TempDir(), "run")
		cmd, complaint := signalOnceBusy(t, signal, filepath.Join(dir, "best.txt"), 0, "run", "pursuit-4a", "--checkpoint-every", "0s", "--out", dir)
		if _, err := os.Stat(filepath.Join(dir, "summary.json")); err != nil || cmd.ProcessState.ExitCode() != 130 {
			t.Errorf("%v: %v\n%s", signal, cmd.ProcessState, complaint)
		}
	}
}
