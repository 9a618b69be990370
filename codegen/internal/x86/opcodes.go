package x86

// An opcode is the first four bytes of a VEX instruction, without its registers.
// Its EVEX form has the same fields.
type opcode uint32

// The fields of an opcode.
const (
	map0F   = 0x0100
	map0F38 = 0x0200
	map0F3A = 0x0300
	p66     = 0x01_0000
	pF3     = 0x02_0000
	ymm     = 0x04_0000 // 256 bits wide
	w1      = 0x80_0000 // on 64-bit numbers, which only EVEX heeds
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
	vcvttpd2dq   opcode = 0xe6<<24 | w1 | ymm | p66 | map0F | vex
	vdivpd       opcode = 0x5e<<24 | w1 | ymm | p66 | map0F | vex
	vaddpd       opcode = 0x58<<24 | w1 | ymm | p66 | map0F | vex
	vmulpd       opcode = 0x59<<24 | w1 | ymm | p66 | map0F | vex
	vsubpd       opcode = 0x5c<<24 | w1 | ymm | p66 | map0F | vex
	vsqrtpd      opcode = 0x51<<24 | w1 | ymm | p66 | map0F | vex
	vcmppd       opcode = 0xc2<<24 | w1 | ymm | p66 | map0F | vex
	vcvtps2pd    opcode = 0x5a<<24 | ymm | map0F | vex
	vcvtpd2ps    opcode = 0x5a<<24 | w1 | ymm | p66 | map0F | vex
	vshufps      opcode = 0xc6<<24 | ymm | map0F | vex
	vpunpckldq   opcode = 0x62<<24 | ymm | p66 | map0F | vex
	vpunpckhdq   opcode = 0x6a<<24 | ymm | p66 | map0F | vex
	vpaddd       opcode = 0xfe<<24 | ymm | p66 | map0F | vex
	vpsubd       opcode = 0xfa<<24 | ymm | p66 | map0F | vex
	vpmuludq     opcode = 0xf4<<24 | w1 | ymm | p66 | map0F | vex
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
	vroundps     opcode = 0x08<<24 | ymm | p66 | map0F3A | vex
	vroundpd     opcode = 0x09<<24 | w1 | ymm | p66 | map0F3A | vex
	vinserti128  opcode = 0x38<<24 | ymm | p66 | map0F3A | vex
	vextracti128 opcode = 0x39<<24 | ymm | p66 | map0F3A | vex
	vblendvps    opcode = 0x4a<<24 | ymm | p66 | map0F3A | vex
	vpbroadcastd opcode = 0x58<<24 | ymm | p66 | map0F38 | vex
)

// These are for AVX-512 alone.
const (
	vptestmd      opcode = 0x27<<24 | ymm | p66 | map0F38 | vex
	vpmovm2d      opcode = 0x38<<24 | ymm | pF3 | map0F38 | vex
	vpmovm2q      opcode = 0x38<<24 | w1 | ymm | pF3 | map0F38 | vex
	vpternlogd    opcode = 0x25<<24 | ymm | p66 | map0F3A | vex
	vinserti32x8  opcode = 0x3a<<24 | ymm | p66 | map0F3A | vex
	vextracti32x8 opcode = 0x3b<<24 | ymm | p66 | map0F3A | vex
)

// The reg field of vpshiftd.
const (
	rightLogical    place = 2
	rightArithmetic place = 4
	left            place = 6
)
