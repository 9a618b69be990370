// Package studies has the published figures and conclusions of the two papers
// whose experiments are built in. No figure here has any effect on a run.
package studies

import (
	"strings"

	"github.com/pounce-gp/pounce/bytecode/spelling"
	"github.com/pounce-gp/pounce/engine/study"
)

// All returns every study.
func All() []*study.Study {
	return []*study.Study{serengetiStudy(), pursuitStudy(), communicationStudy(), socialisationStudy()}
}

// Find returns the study with a name, in any letter case.
func Find(name string) (*study.Study, error) {
	var names []string
	for _, s := range All() {
		if names = append(names, s.Name); strings.EqualFold(s.Name, name) {
			return s, nil
		}
	}
	return nil, spelling.Unknown("study", name, names)
}
