//go:build !linux

package ram

import "math"

func addressSpace() uint64 { return math.MaxUint64 }
