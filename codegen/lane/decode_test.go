package lane_test

import (
	"slices"
	"testing"

	"github.com/pounce-gp/pounce/codegen/lane"
)

func FuzzEncode(f *testing.F) {
	f.Add(uint8(lane.Const), int32(-1<<31), int32(0), int32(0), uint8(1))
	f.Add(uint8(lane.Select), int32(0), int32(0), int32(7), uint8(20))
	f.Fuzz(func(t *testing.T, op uint8, a, b, c int32, count uint8) {
		in := lane.Instr{Op: lane.Op(op) % lane.OpCount, A: lane.Value(a), B: lane.Value(b), C: lane.Value(c)}
		code := slices.Repeat([]lane.Instr{in, {}}, int(count))
		if text := lane.Encode(code); !slices.Equal(lane.Decode(text), code) {
			t.Errorf("%v does not come back from %q", in, text)
		}
	})
}
