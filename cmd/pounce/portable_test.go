package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"

	"github.com/pounce-gp/pounce/domains"
)

func output(t *testing.T, env []string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	var complaint strings.Builder
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), &complaint
	text, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, &complaint)
	}
	return string(text)
}

// TestEveryCPUGivesTheSameBits covers the builds in which Go fuses x*y+z, and the VM.
func TestEveryCPUGivesTheSameBits(t *testing.T) {
	if testing.Short() {
		t.Skip("builds for other CPUs")
	}
	digests := func(t *testing.T, env []string, emulator ...string) []string {
		t.Helper()
		binary := filepath.Join(t.TempDir(), "digests.exe")
		output(t, env, "go", "build", "-o", binary, "./testdata/digests")
		return strings.Split(strings.TrimSpace(output(t, env, append(emulator, binary)...)), "\n")
	}
	want := digests(t, nil)
	if len(want) < len(domains.Experiments()) {
		t.Fatalf("too few digests: %q", want)
	}
	_, noQemu := exec.LookPath("qemu-aarch64")
	for _, build := range []struct {
		env, emulator string
		possible      bool
	}{
		{"GODEBUG=cpu.avx512f=off", "", cpu.X86.HasAVX512F},
		{"GODEBUG=cpu.avx2=off", "", runtime.GOARCH == "amd64"},
		{"GOAMD64=v3", "", cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI2},
		{"GOARCH=arm64 CGO_ENABLED=0", "qemu-aarch64", noQemu == nil},
	} {
		t.Run(build.env, func(t *testing.T) {
			if !build.possible {
				t.Skip("this machine cannot run it")
			}
			for i, got := range digests(t, strings.Fields(build.env), strings.Fields(build.emulator)...) {
				if got != want[i] {
					t.Errorf("\n got %s\nwant %s", got, want[i])
				}
			}
		})
	}
}
