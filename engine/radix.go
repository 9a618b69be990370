package engine

// A keyed is a slot with a key to sort it by.
type keyed struct {
	key  uint64
	slot int32
}

// sortKeyed is a stable radix sort, which skips the bytes that all keys share.
// It returns the sorted items, and scratch memory for the next call.
func sortKeyed(items, scratch []keyed) (sorted, spare []keyed) {
	var differing uint64
	for _, item := range items {
		differing |= item.key ^ items[0].key
	}
	scratch = resized(scratch, len(items))
	for shift := uint(0); shift < 64; shift += 8 {
		if byte(differing>>shift) == 0 {
			continue
		}
		var starts [256]int32
		for _, item := range items {
			starts[byte(item.key>>shift)]++
		}
		var start int32
		for digit, count := range starts {
			starts[digit], start = start, start+count
		}
		for _, item := range items {
			digit := byte(item.key >> shift)
			scratch[starts[digit]] = item
			starts[digit]++
		}
		items, scratch = scratch, items
	}
	return items, scratch
}
