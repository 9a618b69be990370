package tune

//go:generate go run github.com/pounce-gp/pounce/cmd/pounce-gen

// kernels is the row arithmetic that tuning needs besides the domain's functions.
type kernels struct{}

//pounce:kernel
func (kernels) Where(a, b, value float32) float32 {
	if a == b {
		return value
	}
	return 0
}

//pounce:kernel
func (kernels) Dots1x4(s *[4]float32, a, b0, b1, b2, b3 float32) {
	s[0] += float32(a * b0)
	s[1] += float32(a * b1)
	s[2] += float32(a * b2)
	s[3] += float32(a * b3)
}

// Dots2x4 is the largest tile whose sums and operands stay in sixteen registers.
//
//pounce:kernel
func (kernels) Dots2x4(s *[8]float32, a0, a1, b0, b1, b2, b3 float32) {
	s[0] += float32(a0 * b0)
	s[1] += float32(a0 * b1)
	s[2] += float32(a0 * b2)
	s[3] += float32(a0 * b3)
	s[4] += float32(a1 * b0)
	s[5] += float32(a1 * b1)
	s[6] += float32(a1 * b2)
	s[7] += float32(a1 * b3)
}
