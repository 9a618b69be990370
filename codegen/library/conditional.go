package library

// If runs one of its branches.
//
//pounce:primitive if
func If[T any](test bool, then, otherwise func() T) T {
	if test {
		return then()
	}
	return otherwise()
}
