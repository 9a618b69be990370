// Package ram finds how much memory the process can have. It never fails: a limit that cannot be read is none.
package ram

import (
	"math"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Limit returns the least of the bytes that the machine, the cgroup and ulimit -v allow.
var Limit = sync.OnceValue(func() int64 {
	least := min(math.MaxInt64, addressSpace())
	for _, provider := range []memlimit.Provider{memlimit.FromCgroup, memlimit.FromSystem} {
		if bytes, err := provider(); err == nil {
			least = min(least, bytes)
		}
	}
	return int64(least)
})
