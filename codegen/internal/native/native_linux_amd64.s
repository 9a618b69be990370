// The stack check leaves several hundred bytes below the frame, and compiled
// code takes 16 for each level of its calls.

// func enter(entry Entry, frame, pool, results *uint32)
TEXT ·enter(SB), 0, $8-32
	MOVQ entry+0(FP), AX
	MOVQ frame+8(FP), DI
	MOVQ pool+16(FP), SI
	MOVQ results+24(FP), DX
	CALL AX
	VZEROUPPER
	RET
