// Package radix sorts slots by their keys, stably and in linear time.
package radix

import "github.com/pounce-gp/pounce/engine/internal/scratch"

// An Item is a slot with a key to sort it by.
type Item struct {
	Key  uint64
	Slot int32
}

// Sort skips the bytes that all keys share.
// It returns the sorted items, and scratch memory for the next call.
func Sort(items, spare []Item) (sorted, unused []Item) {
	var differing uint64
	for _, item := range items {
		differing |= item.Key ^ items[0].Key
	}
	spare = scratch.Resized(spare, len(items))
	for shift := uint(0); shift < 64; shift += 8 {
		if byte(differing>>shift) == 0 {
			continue
		}
		var starts [256]int32
		for _, item := range items {
			starts[byte(item.Key>>shift)]++
		}
		var start int32
		for digit, count := range starts {
			starts[digit], start = start, start+count
		}
		for _, item := range items {
			digit := byte(item.Key >> shift)
			spare[starts[digit]] = item
			starts[digit]++
		}
		items, spare = spare, items
	}
	return items, spare
}
