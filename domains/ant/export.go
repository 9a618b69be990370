package ant

// NewWorld returns an ant at the start of the Santa Fe trail.
//
//pounce:export
func NewWorld() *World {
	w, trail := new(World), santaFe()
	start(w, &trail)
	return w
}

// Eaten returns how many pellets the ant has had.
//
//pounce:export
func (w *World) Eaten() int { return w.ant.eaten }
