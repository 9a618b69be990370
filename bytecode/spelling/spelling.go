// Package spelling compares the names that people type. The error for one that
// is not known quotes the name, and is short and quick to make however long that is.
package spelling

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestCompared keeps the comparison, which is quadratic, quick on junk.
const longestCompared = 80

// Plain is the same for all spellings of a setting's name: in any letter case, and with _ for -.
func Plain(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "-")) }

// Unknown returns an error that says there is no such kind of thing as name,
// and offers the nearest of the known names.
func Unknown(kind, name string, known []string) error {
	if len(name) > longestCompared {
		name = strings.ToValidUTF8(name[:longestCompared], "") + "…"
	}
	if len(known) == 0 {
		return fmt.Errorf("unknown %s %q", kind, name)
	}
	nearest, least := "", -1
	for _, candidate := range known {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if least < 0 || distance < least {
			nearest, least = candidate, distance
		}
	}
	return fmt.Errorf("unknown %s %q; the nearest is %q", kind, name, nearest)
}
