package ram

import (
	"math"

	"golang.org/x/sys/unix"
)

// reserved is about the address space that Go takes at the start, and never fills.
const reserved = 2 << 30

func addressSpace() uint64 {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_AS, &limit); err != nil {
		return math.MaxUint64
	}
	return limit.Cur - min(reserved, limit.Cur-limit.Cur/64)
}
