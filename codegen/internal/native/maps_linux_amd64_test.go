package native

import (
	"os"
	"strings"
	"testing"
)

// codeMappings returns the permissions of the mappings of code, and fails if any page is writable and executable.
func codeMappings(t *testing.T) []string {
	t.Helper()
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for line := range strings.Lines(string(maps)) {
		permissions := strings.Fields(line)[1]
		if strings.Contains(permissions, "wx") {
			t.Errorf("writable and executable: %s", line)
		}
		if strings.Contains(line, "pounce-code") {
			found = append(found, permissions)
		}
	}
	return found
}

func TestNoPageIsWritableAndExecutable(t *testing.T) {
	const size, ret = 1 << 16, 0xc3
	m, err := Map(size, false)
	if err != nil {
		t.Skip(err)
	}
	entry, _ := m.Add([]byte{ret})
	Run(entry, nil, nil, nil)
	if _, fits := m.Add(make([]byte, size)); fits {
		t.Error("code was added past the end")
	}
	if found := codeMappings(t); len(found) != 2 {
		t.Errorf("the mappings are %v, want one to write and one to run", found)
	}
	if err := m.Close(); err != nil || len(codeMappings(t)) > 0 {
		t.Errorf("closing gives %v and leaves %v", err, codeMappings(t))
	}
}
