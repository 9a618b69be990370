package engine

import (
	"crypto/sha256"
	"encoding/binary"
)

// digestSlots is how many individuals are hashed as one task.
const digestSlots = 1 << 14

// hashedAtOnce is about how many bytes are gathered for each call of the hash.
const hashedAtOnce = 16 << 10

// digest hashes the programs and ranks of the current population.
func (v *evolution) digest() []byte {
	p, all := v.current, span{0, v.Settings.Population}
	hashes := make([]byte, (all.to+digestSlots-1)/digestSlots*sha256.Size)
	v.gang.Do(len(hashes)/sha256.Size, func(worker, task int) {
		hash, piece := sha256.New(), all.piece(task, digestSlots)
		var bytes []byte
		for slot := piece.from; slot < piece.to; slot++ {
			bytes = append(bytes, p.program(v.workers[worker].mother, slot)...)
			bytes = binary.LittleEndian.AppendUint64(bytes, p.rank(slot).first)
			bytes = binary.LittleEndian.AppendUint64(bytes, p.rank(slot).second)
			if len(bytes) > hashedAtOnce || slot == piece.to-1 {
				hash.Write(bytes)
				bytes = bytes[:0]
			}
		}
		copy(hashes[task*sha256.Size:], hash.Sum(nil))
	})
	sum := sha256.Sum256(hashes)
	return sum[:16]
}
