package cli

import (
	"strings"
	"testing"
)

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	for _, cmd := range new(app).root().Commands() {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
		for line := range strings.Lines(cmd.Example) {
			line, _, _ = strings.Cut(line, "&&")
			line, _, _ = strings.Cut(line, ">")
			words := strings.Fields(line)
			if words[0] != "pounce" {
				continue
			}
			used, args, err := new(app).root().Find(words[1:])
			if err == nil {
				err = used.ParseFlags(args)
			}
			if err == nil {
				err = used.ValidateArgs(used.Flags().Args())
			}
			if err != nil {
				t.Errorf("%s: %v", words, err)
			}
		}
	}
}
