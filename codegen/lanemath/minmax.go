package lanemath

// Min returns the lesser of x and y, or NaN if either is NaN. Of two zeros it returns y.
func Min(x, y float32) float32 {
	if x < y || x != x {
		return x
	}
	return y
}

// Max returns the greater of x and y, or NaN if either is NaN. Of two zeros it returns y.
func Max(x, y float32) float32 {
	if x > y || x != x {
		return x
	}
	return y
}
