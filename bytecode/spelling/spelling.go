// Package spelling words the error for a name that is not known. The error
// quotes the name, and is short and quick to make however long that is.
package spelling

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestCompared keeps the comparison, which is quadratic, quick on junk.
const longestCompared = 80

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
