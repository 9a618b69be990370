package project

import (
	"bytes"
	"go/format"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pounce-gp/pounce"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheEmbeddedSourceIsWholeAndSmall(t *testing.T) {
	source, err := ownSource()
	must(t, err)
	const files = `{{range .GoFiles}}{{$.ImportPath}}/{{.}} {{end}}{{range .SFiles}}{{$.ImportPath}}/{{.}} {{end}}{{range .EmbedFiles}}{{$.ImportPath}}/{{.}} {{end}}`
	list, err := exec.Command("go", "list", "-f", `{{if ne .Name "pounce"}}`+files+`{{end}}`, modulePath+"/...").Output()
	must(t, err)
	for _, path := range append(strings.Fields(string(list)), "source.go", "go.sum") {
		if _, ok := source[strings.TrimPrefix(path, modulePath+"/")]; !ok {
			t.Errorf("%s is needed for a build, but is not unpacked", path)
		}
	}
	var size int
	must(t, fs.WalkDir(pounce.Source, ".", func(path string, _ fs.DirEntry, err error) error {
		content, _ := pounce.Source.ReadFile(path)
		size += len(content)
		return err
	}))
	if size > 6<<20 {
		t.Errorf("every binary carries %d bytes of source; is there large test data or a built program in the tree?", size)
	}
}

func TestPackageNames(t *testing.T) {
	for folder, want := range map[string]string{
		"hunt": "hunt", "Cart-Pole_2": "cartpole2", "2048": "domain2048", "func": "domainfunc", "main": "domainmain",
		"狩り": "domain", "con": "domaincon", "a\"\n; import `os`": "aimportos",
	} {
		if got := packageName(filepath.Join("/home", folder)); got != want {
			t.Errorf("%q gives the package %q, want %q", folder, got, want)
		}
	}
}

func TestTemplatesAreFormatted(t *testing.T) {
	for _, kind := range []Kind{"episode", "table"} {
		files, err := kind.files("hunt")
		must(t, err)
		for _, name := range []string{"domain.go", "domain_test.go"} {
			if formatted, err := format.Source(files[name]); err != nil || len(formatted) == 0 || !bytes.Equal(formatted, files[name]) {
				t.Errorf("%s/%s is not as gofmt writes it (%v)", kind, name, err)
			}
		}
	}
}

func TestAttachKeepsWhatIsTheUsers(t *testing.T) {
	const newer, sum = "golang.org/x/text v0.999.0 // ours", "example.com/own v1.0.0 h1:own=\n"
	dir := t.TempDir()
	must(t, tree{"go.mod": []byte("module app\n\ngo 1.99\n\nrequire " + newer + "\n"), "go.sum": []byte(sum)}.write(dir))
	must(t, replaceCopy(filepath.Join(dir, copyName), tree{"old/version.go": []byte("package old")}))
	_, err := Attach(dir)
	must(t, err)
	got, err := readTree(os.DirFS(dir))
	must(t, err)
	if mod := string(got["go.mod"]); !strings.Contains(mod, newer) || !strings.Contains(mod, "go 1.99\n") || !bytes.Contains(got["go.sum"], []byte(sum)) {
		t.Errorf("something was lost from\n%s%s", mod, got["go.sum"])
	}
	if got[copyName+"/old/version.go"] != nil || got[copyName+"/engine/engine.go"] == nil {
		t.Error("the old copy was not replaced")
	}

	refuses := func(change tree, want string) {
		t.Helper()
		must(t, change.write(dir))
		before, _ := readTree(os.DirFS(dir))
		_, err := Attach(dir)
		if after, _ := readTree(os.DirFS(dir)); err == nil || !strings.Contains(err.Error(), want) || after.digest() != before.digest() {
			t.Errorf("the error is %v, want %q and no change", err, want)
		}
	}
	refuses(tree{copyName + "/engine/engine.go": []byte("package engine // edited")}, "not as pounce left it")
	refuses(tree{"go.mod": []byte("module app\nreplace " + modulePath + " => ../fork\n")}, "takes Pounce from ../fork")
	refuses(tree{"go.mod": []byte("module app\nrequire (")}, "go.mod:2")
}

func TestTheCacheDropsTheLeastRecentlyUsed(t *testing.T) {
	c := cache(t.TempDir())
	names := []string{"building/file", "new", "used", "old", "abandoned/file", knownPrefix + "folder"}
	for age, name := range names {
		must(t, tree{name: make([]byte, 100)}.write(string(c)))
		entry, _, _ := strings.Cut(name, "/")
		must(t, os.Chtimes(c.path(entry), time.Time{}, time.Now().Add(-time.Duration(age)*inUseFor)))
	}
	use(c.path("used"))
	must(t, c.trim(200, c.path("new")))
	for _, name := range names {
		if _, err := os.Stat(c.path(name)); (err != nil) != (name == "old" || name == "abandoned/file") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
