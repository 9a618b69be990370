package cli

import (
	"strings"
	"testing"
)

func TestNamesCannotCommandAScreen(t *testing.T) {
	const name = "é\x1b[2J\u009b\u202e"
	var shown strings.Builder
	out := forTerminal(&shown)
	for _, b := range []byte(name + "\n") {
		if _, err := out.Write([]byte{b}); err != nil {
			t.Fatal(err)
		}
	}
	if want := "é\ufffd[2J\ufffd\ufffd\n"; shown.String() != want {
		t.Errorf("predict shows %q, want %q", shown.String(), want)
	}
	if got := legible(name) + legible(" top speed"); got != `"é\x1b[2J\u009b\u202e" top speed` {
		t.Errorf("the report shows %q", got)
	}
}
