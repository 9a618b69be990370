package arena

import (
	"bytes"
	"testing"

	"github.com/pounce-gp/pounce/bytecode/random"
)

func TestArenaKeepsRecordsOfAnyLengthUntilTheirSlotsAreReleased(t *testing.T) {
	const slots = 600
	r, shared := random.New(1), new(Pool)
	old, young := New(shared, 3), New(shared, 1)
	records, places := make([][]byte, slots), make([]Place, slots)
	for slot := range slots {
		length := []int{1 + r.Below(100), longRecord, longRecord + 1, PageBytes, PageBytes + r.Below(100)}[min(r.Below(30), r.Below(5))]
		records[slot] = bytes.Repeat([]byte{byte(slot)}, length)
		places[slot] = old.Put(r.Below(3), slot, records[slot])
	}
	one := shared.Held()
	for slot := range slots {
		old.ReleaseBelow(slot)
		if !bytes.HasPrefix(old.At(places[slot]), records[slot]) {
			t.Fatalf("slot %d is lost", slot)
		}
		young.Put(0, slot, records[slot])
	}
	if old.Empty(); shared.Held() > one+one/10 {
		t.Errorf("moving %d bytes leaves %d held", one, shared.Held())
	}
}
