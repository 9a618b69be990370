package engine

import (
	"strings"

	"github.com/pounce-gp/pounce/bytecode/spelling"
)

// A Family is a [Problem] that comes in more sizes than are listed.
type Family interface {
	// Member returns the experiment with a lower-case name, or nil if the name is
	// not of the family. It fails if the size is out of range.
	Member(name string) (*Experiment, error)
}

// Find returns the experiment with a name, in any letter case: one of a list,
// or a member of the [Family] of one.
func Find(experiments []*Experiment, name string) (*Experiment, error) {
	var names []string
	for _, e := range experiments {
		if names = append(names, e.Name); strings.EqualFold(e.Name, name) {
			return e, nil
		}
	}
	for _, e := range experiments {
		if family, ok := e.Problem.(Family); ok {
			if member, err := family.Member(strings.ToLower(name)); member != nil || err != nil {
				return member, err
			}
		}
	}
	return nil, spelling.Unknown("experiment", name, names)
}
