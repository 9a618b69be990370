package table

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strconv"
	"testing"
)

// BenchmarkLoad also reports all that is allocated, as a multiple of the numbers' own size.
func BenchmarkLoad(b *testing.B) {
	for _, c := range []struct{ rows, columns, digits int }{{1_000_000, 20, 6}, {1_000_000, 20, 17}, {2000, 5000, 6}} {
		b.Run(fmt.Sprintf("%dx%d/digits=%d", c.rows, c.columns, c.digits), func(b *testing.B) {
			text := randomFile(c.rows, c.columns, c.digits)
			b.SetBytes(int64(len(text)))
			path := writeFile(b, text)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			for b.Loop() {
				loadFile(b, path)
			}
			runtime.ReadMemStats(&after)
			b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(b.N*8*c.rows*c.columns), "x-memory")
		})
	}
}

func randomFile(rows, columns, digits int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var text []byte
	for i := 1; i < columns; i++ {
		text = fmt.Appendf(text, "x%d,", i)
	}
	text = append(text, "y\n"...)
	for range rows {
		for range columns {
			text = append(strconv.AppendFloat(text, random.NormFloat64(), 'g', digits, 64), ',')
		}
		text[len(text)-1] = '\n'
	}
	return text
}
