package library

import "github.com/pounce-gp/pounce/bytecode/random"

// Constant draws an integer from -10 to 10, or a float from -1 to 1 in steps of 0.001.
//
//pounce:constant
func Constant[T Number](r *random.Stream) T {
	if T(1)/2 == 0 {
		return T(r.Below(21) - 10)
	}
	return T(r.Below(2001)-1000) / 1000
}
