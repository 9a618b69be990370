package regalloc

import "slices"

// Constants is the pool. Vectors are only ever added, until [Constants.Truncate].
type Constants struct {
	Lanes int
	// Words never grows past its capacity, because code holds its address.
	Words []uint32
	// Overflowed is set when a vector found no room; the code is then unusable.
	Overflowed bool

	recent   [1 << recentBits]int32 // where a word was last put, by its hash
	interned []Place
}

const recentBits = 10

// NewConstants returns an empty pool with room for some vectors.
func NewConstants(lanes, vectors int) *Constants {
	return &Constants{Lanes: lanes, Words: make([]uint32, 0, lanes*vectors)}
}

// Len returns the number of vectors.
func (c *Constants) Len() int { return len(c.Words) / c.Lanes }

// Add appends words, with zeros up to a whole vector, and returns the place of the first.
func (c *Constants) Add(words []uint32) Place {
	place, added := c.reserve((len(words) + c.Lanes - 1) / c.Lanes)
	clear(added[copy(added, words):])
	return place
}

func (c *Constants) reserve(vectors int) (Place, []uint32) {
	from, to := len(c.Words), len(c.Words)+vectors*c.Lanes
	if to > cap(c.Words) {
		c.Overflowed = true
		return Pool.At(0), nil
	}
	c.Words = c.Words[:to]
	return Pool.At(from / c.Lanes), c.Words[from:]
}

// Intern is like Add for one of the few vectors that are needed again and again.
func (c *Constants) Intern(vector []uint32) Place {
	for _, place := range c.interned {
		if slices.Equal(c.Words[place.Index()*c.Lanes:][:c.Lanes], vector) {
			return place
		}
	}
	c.interned = append(c.interned, c.Add(vector))
	return c.interned[len(c.interned)-1]
}

// Splat returns the place of a vector with one word in every lane.
func (c *Constants) Splat(word uint32) Place {
	recent := &c.recent[word*0x9e3779b1>>(32-recentBits)]
	if index := int(*recent) - 1; index >= 0 && c.Words[index*c.Lanes] == word {
		return Pool.At(index)
	}
	place, vector := c.reserve(1)
	for i := range vector {
		vector[i], *recent = word, int32(place.Index())+1
	}
	return place
}

// Truncate keeps only the first vectors.
func (c *Constants) Truncate(count int) {
	c.Words, c.interned, c.Overflowed = c.Words[:count*c.Lanes], c.interned[:0], false
	for i, index := range c.recent {
		if int(index) > count {
			c.recent[i] = 0
		}
	}
}
