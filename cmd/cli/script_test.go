package cli_test

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"

	"github.com/pounce-gp/pounce/bench"
	"github.com/pounce-gp/pounce/cmd/cli"
	"github.com/pounce-gp/pounce/domains"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"pounce":  func() { cli.Main(domains.Experiments()...) },
		"hostile": func() { cli.Main(hostileExperiment()) },
	})
}

// goSettings lets a script's go command use what has been compiled already.
func goSettings(t *testing.T) []string {
	names := []string{"GOCACHE", "GOMODCACHE", "GOFLAGS"}
	values, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	settings := []string{"GOGC=" + os.Getenv("GOGC")}
	for i, value := range strings.Split(string(values), "\n")[:len(names)] {
		settings = append(settings, names[i]+"="+value)
	}
	return settings
}

// TestScripts runs testdata/*.txtar, with the commands below besides testscript's own.
func TestScripts(t *testing.T) {
	shared := goSettings(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, shared...)
			env.Setenv("XDG_CACHE_HOME", env.WorkDir+"/.cache")
			return nil
		},
		Condition: func(name string) (bool, error) {
			if info, _ := debug.ReadBuildInfo(); name == "cgo" {
				return slices.Contains(info.Settings, debug.BuildSetting{Key: "CGO_ENABLED", Value: "1"}), nil
			}
			return false, errors.New("unknown condition " + name)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "same": same, "await": await, "notepad": notepad, "damage": damage, "fixture": fixture,
			"buildgpref": func(ts *testscript.TestScript, _ bool, _ []string) {
				path, err := bench.BuildBaseline(t.Context(), ts.MkAbs("."))
				ts.Check(err)
				ts.Setenv("GPREF", path)
			},
		},
	})
}

// status N COMMAND... runs a command that must exit with N.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// [!] same FILE FILE FIELD... compares fields of two JSON objects. FIELD may be LEFT=RIGHT.
func same(ts *testscript.TestScript, negated bool, args []string) {
	var left, right map[string]json.RawMessage
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &left))
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[1])), &right))
	for _, field := range args[2:] {
		names := strings.Split(field, "=")
		l, r := left[names[0]], right[names[len(names)-1]]
		if l == nil || r == nil || (string(l) == string(r)) == negated {
			ts.Fatalf("%s: %s and %s", field, l, r)
		}
	}
}

// await FILE waits until a command in the background has written to a file.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(10 * time.Millisecond) {
		if info, err := os.Stat(ts.MkAbs(args[0])); err == nil && info.Size() > 0 {
			return
		}
	}
	ts.Fatalf("%s did not appear", args[0])
}

// notepad FILE... saves files again in UTF-16, with a byte-order mark and CRLF.
func notepad(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(ts.ReadFile(name), "\n", "\r\n"))
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o666))
	}
}

// damage flip|cut FILE... changes a bit in the middle of files, or cuts them there.
func damage(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args[1:] {
		data := []byte(ts.ReadFile(name))
		if data[len(data)/2] ^= 1; args[0] == "cut" {
			data = data[:len(data)/2]
		}
		ts.Check(os.WriteFile(ts.MkAbs(name), data, 0o666))
	}
}

// fixture NAME copies a folder of testdata, for files that a script cannot hold as text.
func fixture(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[0]), os.DirFS("testdata/"+args[0])))
}
