// Package x86 turns lane functions into x86-64 machine code with AVX2.
//
// The code is position-independent. On entry RDI points at the frame, RSI at
// the pool and RDX at the results. A function keeps those three, may change every
// vector register, and touches no other register but the stack pointer.
package x86

import (
	"encoding/binary"
	"slices"

	"github.com/pounce-gp/pounce/codegen/internal/regalloc"
)

type place = regalloc.Place

// An opcode is the first four bytes of a VEX instruction, without its registers.
type opcode uint32

// The fields of an opcode.
const (
	map0F   = 0x0100
	map0F38 = 0x0200
	map0F3A = 0x0300
	p66     = 0x01_0000
	pF3     = 0x02_0000
	ymm     = 0x04_0000 // 256 bits wide
	w1      = 0x80_0000
	vex     = 0xc4
)

const (
	vmovupsLoad  opcode = 0x10<<24 | ymm | map0F | vex
	vmovupsStore opcode = 0x11<<24 | ymm | map0F | vex
	vsqrtps      opcode = 0x51<<24 | ymm | map0F | vex
	vaddps       opcode = 0x58<<24 | ymm | map0F | vex
	vmulps       opcode = 0x59<<24 | ymm | map0F | vex
	vsubps       opcode = 0x5c<<24 | ymm | map0F | vex
	vdivps       opcode = 0x5e<<24 | ymm | map0F | vex
	vcmpps       opcode = 0xc2<<24 | ymm | map0F | vex
	vcvtdq2ps    opcode = 0x5b<<24 | ymm | map0F | vex
	vcvttps2dq   opcode = 0x5b<<24 | ymm | pF3 | map0F | vex
	vcvtdq2pd    opcode = 0xe6<<24 | ymm | pF3 | map0F | vex
	vcvttpd2dq   opcode = 0xe6<<24 | ymm | p66 | map0F | vex
	vdivpd       opcode = 0x5e<<24 | ymm | p66 | map0F | vex
	vaddpd       opcode = 0x58<<24 | ymm | p66 | map0F | vex
	vmulpd       opcode = 0x59<<24 | ymm | p66 | map0F | vex
	vsubpd       opcode = 0x5c<<24 | ymm | p66 | map0F | vex
	vsqrtpd      opcode = 0x51<<24 | ymm | p66 | map0F | vex
	vcmppd       opcode = 0xc2<<24 | ymm | p66 | map0F | vex
	vcvtps2pd    opcode = 0x5a<<24 | ymm | map0F | vex
	vcvtpd2ps    opcode = 0x5a<<24 | ymm | p66 | map0F | vex
	vshufps      opcode = 0xc6<<24 | ymm | map0F | vex
	vpunpckldq   opcode = 0x62<<24 | ymm | p66 | map0F | vex
	vpunpckhdq   opcode = 0x6a<<24 | ymm | p66 | map0F | vex
	vpaddd       opcode = 0xfe<<24 | ymm | p66 | map0F | vex
	vpsubd       opcode = 0xfa<<24 | ymm | p66 | map0F | vex
	vpmuludq     opcode = 0xf4<<24 | ymm | p66 | map0F | vex
	vpand        opcode = 0xdb<<24 | ymm | p66 | map0F | vex
	vpandn       opcode = 0xdf<<24 | ymm | p66 | map0F | vex
	vpor         opcode = 0xeb<<24 | ymm | p66 | map0F | vex
	vpxor        opcode = 0xef<<24 | ymm | p66 | map0F | vex
	vpcmpeqd     opcode = 0x76<<24 | ymm | p66 | map0F | vex
	vpcmpgtd     opcode = 0x66<<24 | ymm | p66 | map0F | vex
	vpshufd      opcode = 0x70<<24 | ymm | p66 | map0F | vex
	vpshiftd     opcode = 0x72<<24 | ymm | p66 | map0F | vex // by a constant; the reg field says which way
	vptest       opcode = 0x17<<24 | ymm | p66 | map0F38 | vex
	vpermd       opcode = 0x36<<24 | ymm | p66 | map0F38 | vex
	vpminsd      opcode = 0x39<<24 | ymm | p66 | map0F38 | vex
	vpminud      opcode = 0x3b<<24 | ymm | p66 | map0F38 | vex
	vpmaxsd      opcode = 0x3d<<24 | ymm | p66 | map0F38 | vex
	vpmaxud      opcode = 0x3f<<24 | ymm | p66 | map0F38 | vex
	vpmulld      opcode = 0x40<<24 | ymm | p66 | map0F38 | vex
	vpsrlvd      opcode = 0x45<<24 | ymm | p66 | map0F38 | vex
	vpsravd      opcode = 0x46<<24 | ymm | p66 | map0F38 | vex
	vpsllvd      opcode = 0x47<<24 | ymm | p66 | map0F38 | vex
	vpgatherdd   opcode = 0x90<<24 | ymm | p66 | map0F38 | vex
	vpblendd     opcode = 0x02<<24 | ymm | p66 | map0F3A | vex
	vroundps     opcode = 0x08<<24 | ymm | p66 | map0F3A | vex
	vroundpd     opcode = 0x09<<24 | ymm | p66 | map0F3A | vex
	vpermq       opcode = 0x00<<24 | w1 | ymm | p66 | map0F3A | vex
	vinserti128  opcode = 0x38<<24 | ymm | p66 | map0F3A | vex
	vextracti128 opcode = 0x39<<24 | ymm | p66 | map0F3A | vex
	vblendvps    opcode = 0x4a<<24 | ymm | p66 | map0F3A | vex
)

// The reg field of vpshiftd.
const (
	rightLogical    place = 2
	rightArithmetic place = 4
	left            place = 6
)

// unused is the second register of an instruction that has none.
const unused place = 0

const (
	rdx, rsi, rdi = 2, 6, 7
	vectorBytes   = 32
	registers     = 16

	modMemory   = 0x80 // base register plus a 32-bit displacement
	modRegister = 0xc0
	hasSIB      = 4
)

var baseOf = [4]uint64{regalloc.Frame: rdi, regalloc.Pool: rsi, regalloc.Results: rdx}

// An assembler appends instructions to a buffer.
type assembler struct {
	code []byte
	// For a kernel: where the address of each operand is, and the operand whose address is in RAX.
	bases []base
	inRAX int
}

// prefix returns an opcode's bytes with the registers that it holds, inverted.
// extension is the upper bit of the base (1) and index (2) registers.
func prefix(op opcode, reg, second place, extension uint64) uint64 {
	return uint64(op) | ((uint64(reg&8)<<12 | extension<<13 | uint64(second&15)<<19) ^ 0x78e000)
}

// A form is an opcode and its immediate byte, if it has one.
type form struct {
	opcode     opcode
	immediates uint8 // 0 or 1
	immediate  byte
}

// emit appends an instruction with the operands in Intel's order. Registers and
// memory come in no predictable order, so it tells them apart without a branch.
func (a *assembler) emit(f form, reg, second, last place) {
	if last.Area() >= regalloc.Rows {
		a.vectorOfOperand(f.opcode, reg, second, last)
		a.code = append(a.code, []byte{f.immediate}[:f.immediates]...)
		return
	}
	at := len(a.code)
	if cap(a.code)-at < 16 {
		a.code = slices.Grow(a.code, 1<<10)
	}
	out := (*[16]byte)(a.code[at : at+16])
	inMemory := uint64(-int64(last.Area()) >> 63)
	register := uint64(last) & 15 &^ inMemory
	modRM := modRMs[last.Area()&3] | uint64(reg&7)<<3 | register&7
	binary.LittleEndian.PutUint64(out[:], prefix(f.opcode, reg, second, register>>3)|modRM<<32)
	binary.LittleEndian.PutUint32(out[5:], uint32(last.Index()*vectorBytes))
	length := 5 + 4&inMemory
	out[length&15] = f.immediate
	a.code = a.code[:at+int(length)+int(f.immediates)]
}

var modRMs = [4]uint64{
	regalloc.Register: modRegister, regalloc.Frame: modMemory | rdi, regalloc.Pool: modMemory | rsi, regalloc.Results: modMemory | rdx,
}

func (a *assembler) vector(op opcode, reg, second, last place) {
	a.emit(form{opcode: op}, reg, second, last)
}

func (a *assembler) vectorWith(op opcode, reg, second, last place, immediate byte) {
	a.emit(form{op, 1, immediate}, reg, second, last)
}

// Move copies a vector.
func (a *assembler) Move(to, from place) {
	if to.InRegister() {
		a.vector(vmovupsLoad, to, unused, from)
	} else {
		a.vector(vmovupsStore, from, unused, to)
	}
}

// gather loads the words at the given indices from base on. It destroys the mask.
func (a *assembler) gather(to, base, indices, mask place) {
	const scaleByFour = 0x80
	a.code = binary.LittleEndian.AppendUint32(a.code, uint32(prefix(vpgatherdd, to, mask, uint64(indices>>3)<<1)))
	a.code = append(a.code, modMemory|byte(to&7)<<3|hasSIB, scaleByFour|byte(indices&7)<<3|byte(baseOf[base.Area()&3]))
	a.displacement(base)
}

func (a *assembler) displacement(p place) {
	a.code = binary.LittleEndian.AppendUint32(a.code, uint32(p.Index()*vectorBytes))
}

// call calls the address stored at entry, with its results going to the frame.
func (a *assembler) call(entry, results place) {
	const pushRDX, popRDX, rexW, lea, group5, callField = 0x52, 0x5a, 0x48, 0x8d, 0xff, 2
	a.code = append(a.code, pushRDX, rexW, lea, modMemory|rdx<<3|rdi)
	a.displacement(results)
	a.code = append(a.code, group5, modMemory|callField<<3|byte(baseOf[entry.Area()&3]))
	a.displacement(entry)
	a.code = append(a.code, popRDX)
}

// The conditions of a jump after vptest.
const (
	ifNoLane  = 0x84
	ifAnyLane = 0x85
)

// jump emits a conditional jump, and returns what aim needs to give it a target.
func (a *assembler) jump(condition byte) int {
	a.code = append(a.code, 0x0f, condition, 0, 0, 0, 0)
	return len(a.code)
}

func (a *assembler) aim(jump, target int) {
	binary.LittleEndian.PutUint32(a.code[jump-4:], uint32(target-jump))
}

func (a *assembler) ret() { a.code = append(a.code, 0xc3) }
