package boolean

// Bits holds one case in each bit.
type Bits uint32

// And holds where both do.
//
//pounce:primitive and
func And(a, b Bits) Bits { return a & b }

// Or holds where either does.
//
//pounce:primitive or
func Or(a, b Bits) Bits { return a | b }

// Not holds where a does not.
//
//pounce:primitive not
func Not(a Bits) Bits { return ^a }

// If is then where the test holds, and otherwise elsewhere.
//
//pounce:primitive if
func If(test, then, otherwise Bits) Bits { return test&then | otherwise&^test }

// Nand holds unless both do.
//
//pounce:primitive nand
func Nand(a, b Bits) Bits { return ^(a & b) }

// Nor holds where neither does.
//
//pounce:primitive nor
func Nor(a, b Bits) Bits { return ^(a | b) }

// Misses counts the cases that a program gets wrong.
type Misses struct{ Count Bits }

// Add counts the bits that differ in one row.
//
//pounce:tally
func (m *Misses) Add(output, target, _ Bits) {
	x := output ^ target
	x -= x >> 1 & 0x55555555
	x = x&0x33333333 + x>>2&0x33333333
	m.Count += (x + x>>4) & 0x0f0f0f0f * 0x01010101 >> 24
}
