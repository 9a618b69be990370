// Package units is copied into plugins and exports under other names.
package units

import "fmt"

type Metres float64

type Odometer struct{ Total Metres }

var steps = [...]Metres{0.1, 0.7, 1.3}

func (o *Odometer) Advance(n int) { o.Total += steps[n%len(steps)] * 3 }

// String is reached only through an interface.
func (m Metres) String() string { return fmt.Sprintf("%.1f m", float64(m)) }

func Scale[T ~float32 | ~float64](x, by T) T { return x * by }
