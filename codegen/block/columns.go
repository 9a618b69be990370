package block

import "github.com/pounce-gp/pounce/codegen/vm"

// NewColumn returns a column with the spare room that vector code needs.
func NewColumn[V vm.Word](rows int) []V { return NewColumns[V](1, rows)[0] }

// NewColumns is like [NewColumn] for several. They lie an odd number of cache
// lines apart, so that the same row of each falls into a different set of the cache.
func NewColumns[V vm.Word](count, rows int) [][]V {
	const line = 16
	stride := ((rows+line-1)/line | 1) * line
	words, columns := make([]V, count*stride), make([][]V, count)
	for i := range columns {
		columns[i] = words[i*stride : i*stride+rows : (i+1)*stride]
	}
	return columns
}

// IsColumn reports whether words have the spare room that [NewColumn] gives.
func IsColumn[V vm.Word](words []V) bool {
	return cap(words) >= (len(words)+vm.Accumulators-1)&^(vm.Accumulators-1)
}
