package library

// And runs b only if a holds.
//
//pounce:primitive and
func And(a bool, b func() bool) bool {
	if a {
		return b()
	}
	return false
}

// Or runs b only if a does not hold.
//
//pounce:primitive or
func Or(a bool, b func() bool) bool {
	if a {
		return true
	}
	return b()
}

// Xor reports whether just one of a and b holds.
//
//pounce:primitive xor
func Xor(a, b bool) bool { return a != b }

// Not reports whether a does not hold.
//
//pounce:primitive not
func Not(a bool) bool { return !a }

// True always holds.
//
//pounce:primitive true
func True() bool { return true }

// False never holds.
//
//pounce:primitive false
func False() bool { return false }
