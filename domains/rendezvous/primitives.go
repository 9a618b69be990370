package rendezvous

// GetX is the vehicle's own x.
//
//pounce:primitive
func GetX(v *Vehicle) int32 { return v.X }

// GetY is the vehicle's own y.
//
//pounce:primitive
func GetY(v *Vehicle) int32 { return v.Y }

// RecvA is the last message on channel A, or 0.
//
//pounce:primitive
func RecvA(v *Vehicle) int32 { return v.InA }

// RecvB is the last message on channel B, or 0.
//
//pounce:primitive
func RecvB(v *Vehicle) int32 { return v.InB }

// SendA sends a message on channel A, and returns it.
//
//pounce:primitive
func SendA(v *Vehicle, message int32) int32 { v.OutA = message; return message }

// SendB sends a message on channel B, and returns it.
//
//pounce:primitive
func SendB(v *Vehicle, message int32) int32 { v.OutB = message; return message }

// Add is a + b.
//
//pounce:primitive
func Add(a, b int32) int32 { return a + b }

// Sub is a - b.
//
//pounce:primitive
func Sub(a, b int32) int32 { return a - b }

// GE is a >= b.
//
//pounce:primitive
func GE(a, b int32) bool { return a >= b }

// LT is a < b.
//
//pounce:primitive
func LT(a, b int32) bool { return a < b }

// If runs one of its branches.
//
//pounce:primitive
func If(test bool, then, otherwise func() Direction) Direction {
	if test {
		return then()
	}
	return otherwise()
}
