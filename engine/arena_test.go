package engine

import (
	"bytes"
	"testing"

	"github.com/pounce-gp/pounce/bytecode/random"
)

func TestArenaKeepsRecordsOfAnyLengthUntilTheirSlotsAreReleased(t *testing.T) {
	const slots = 600
	r, shared := random.New(1), new(pool)
	old, young := arena{pool: shared, pens: make([]pen, 3)}, arena{pool: shared, pens: make([]pen, 1)}
	records, places := make([]record, slots), make([]place, slots)
	for slot := range slots {
		length := []int{1 + r.Below(100), longRecord, longRecord + 1, pageBytes, pageBytes + r.Below(100)}[min(r.Below(30), r.Below(5))]
		records[slot] = bytes.Repeat([]byte{byte(slot)}, length)
		places[slot] = old.put(r.Below(3), slot, records[slot])
	}
	one := shared.held.Load()
	for slot := range slots {
		old.releaseBelow(slot)
		if !bytes.HasPrefix(old.at(places[slot]), records[slot]) {
			t.Fatalf("slot %d is lost", slot)
		}
		young.put(0, slot, records[slot])
	}
	if old.empty(); shared.held.Load() > one+one/10 {
		t.Errorf("moving %d bytes leaves %d held", one, shared.held.Load())
	}
}
