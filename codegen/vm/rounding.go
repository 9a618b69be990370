package vm

import "fmt"

// CheckRounding fails if there is a place with an unrounded product, and this build of Go fuses.
// The VM may then give other bits than the jit or a plugin would.
func CheckRounding(unrounded string) error {
	if unrounded != "" && goFuses() {
		return fmt.Errorf("%s: this build of Go may fuse the product with a sum; write float32(x*y) or float64(x*y)", unrounded)
	}
	return nil
}

// fusible is a variable so that the compiler cannot fold the test in goFuses.
var fusible = [2]float32{1 + 0x1p-13, -1}

func goFuses() bool { return fusible[0]*fusible[0]+fusible[1] != 0x1p-12 }
