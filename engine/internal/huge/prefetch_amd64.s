#include "textflag.h"

// func Prefetch(a, b []byte)
TEXT ·Prefetch(SB), NOSPLIT, $0-48
	MOVQ a_base+0(FP), AX
	MOVQ a_len+8(FP), CX
	MOVQ b_base+24(FP), BX
	MOVQ b_len+32(FP), DX

first:
	PREFETCHT0 -1(AX)(CX*1)
	SUBQ       $64, CX
	JG         first
	PREFETCHT0 (AX)

second:
	PREFETCHT0 -1(BX)(DX*1)
	SUBQ       $64, DX
	JG         second
	PREFETCHT0 (BX)
	RET
