package x86

import (
	"github.com/pounce-gp/pounce/codegen/internal/regalloc"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// A Compiler keeps scratch memory from one function to the next.
type Compiler struct {
	assembler
	regs  regalloc.Allocator
	f     *lane.Func
	links *regalloc.Links
	// passed is the value that each parameter slot of the programs holds
	// already. Agents mostly see the same world, so this spares most stores.
	passed []lane.Value
	held   []place // the homes of the sums that a kernel has in registers

	quick     [mostOps]quickForm
	load      uint64 // the head of one
	quickCode quickCode
}

// NewCompiler returns a compiler for vectors of 8 or 16 lanes.
func NewCompiler(lanes int) *Compiler {
	c := new(Compiler)
	c.setUp(lanes)
	c.setUpQuickForms()
	return c
}

// Compile returns the code of a function, which is valid until the next call,
// and the end of the frame slots that it uses.
func (c *Compiler) Compile(f *lane.Func, layout regalloc.Layout, links *regalloc.Links) (code []byte, slots int) {
	c.code, c.links, c.passed = c.code[:0], links, c.passed[:0]
	if again := c.body(f, layout, c.registers); f.Loops {
		c.test(again)
		c.aim(c.jump(ifAnyLane), 0)
	}
	c.ret()
	return c.code, c.regs.Slots()
}

// body compiles a function's instructions, and returns what [regalloc.Allocator.Finish] does.
func (c *Compiler) body(f *lane.Func, layout regalloc.Layout, registers int) place {
	c.f = f
	c.regs.Begin(f, layout, registers, &c.assembler)
	for i, in := range f.Code {
		v := lane.Value(i)
		// One test for the commonest ops is easier to predict than a jump table.
		if plainBinary>>(in.Op&63)&1 != 0 {
			c.binary(v, in)
			continue
		}
		switch in.Op {
		case lane.Const:
			c.regs.Resides(v, c.links.Constants.Splat(uint32(in.A)))
		case lane.Param:
			c.regs.Resides(v, layout.Param(int(in.A)))
		case lane.Seat:
			c.regs.Resides(v, c.pattern(func(i int) uint32 { return lane.Mask(uint(i-int(in.A)) < uint(in.B)) }))
		case lane.Echo:
			c.echo(v, in)
		case lane.Result:
			c.regs.Resides(v, c.regs.Home(in.A)+place(in.B))
		case lane.List:
		case lane.Call:
			c.callProgram(v, in)
		case lane.Loop:
			c.callLoop(v, in)
		case lane.Lookup:
			c.lookup(v, in)
		case lane.Pick:
			c.pick(v, in)
		case lane.Select:
			c.blend(v, in)
		case lane.ShiftLeft, lane.ShiftRight, lane.ShiftRightU:
			c.shift(v, in)
		case lane.MulHighU:
			c.multiplyHigh(v, in)
		case lane.Div:
			c.divide(v, in)
		case lane.WidenFront, lane.WidenBack:
			c.widen(v, in)
		case lane.Narrow:
			c.narrow(v, in)
		default:
			c.unary(v, in)
		}
	}
	return c.regs.Finish()
}

// plainBinary is the set of the ops with two operands that always take their form.
const plainBinary = uint64(1<<lane.Narrow-1<<lane.Add) &^
	(1<<lane.Select | 1<<lane.MulHighU | 1<<lane.Div | 1<<lane.ShiftLeft | 1<<lane.ShiftRight | 1<<lane.ShiftRightU)

// forms has the one instruction that does an op.
var forms = [256]form{
	lane.Add: {opcode: vpaddd}, lane.Sub: {opcode: vpsubd}, lane.Mul: {opcode: vpmulld},
	lane.And: {opcode: vpand}, lane.AndNot: {opcode: vpandn}, lane.Or: {opcode: vpor}, lane.Xor: {opcode: vpxor},
	lane.Min: {opcode: vpminsd}, lane.Max: {opcode: vpmaxsd}, lane.MinU: {opcode: vpminud}, lane.MaxU: {opcode: vpmaxud},
	lane.ShiftLeft: {opcode: vpsllvd}, lane.ShiftRight: {opcode: vpsravd}, lane.ShiftRightU: {opcode: vpsrlvd},
	lane.Equal: {opcode: vpcmpeqd}, lane.Greater: {opcode: vpcmpgtd},
	lane.FAdd: {opcode: vaddps}, lane.FSub: {opcode: vsubps}, lane.FMul: {opcode: vmulps}, lane.FDiv: {opcode: vdivps},
	lane.Sqrt: {opcode: vsqrtps}, lane.ToFloat: {opcode: vcvtdq2ps}, lane.ToInt: {opcode: vcvttps2dq},
	lane.FEqual: {vcmpps, 1, 0}, lane.FLess: {vcmpps, 1, 1}, lane.FLessEqual: {vcmpps, 1, 2},
	lane.Round: {vroundps, 1, 8}, lane.Floor: {vroundps, 1, 9},

	lane.Front: {opcode: vpunpckldq}, lane.Back: {opcode: vpunpckhdq}, lane.Lows: {vshufps, 1, 0x88}, lane.Highs: {vshufps, 1, 0xdd},
	lane.DAdd: {opcode: vaddpd}, lane.DSub: {opcode: vsubpd}, lane.DMul: {opcode: vmulpd}, lane.DDiv: {opcode: vdivpd}, lane.DSqrt: {opcode: vsqrtpd},
	lane.DEqual: {vcmppd, 1, 0}, lane.DLess: {vcmppd, 1, 1}, lane.DLessEqual: {vcmppd, 1, 2},
	lane.DRound: {vroundpd, 1, 8}, lane.DFloor: {vroundpd, 1, 9}, lane.DCeil: {vroundpd, 1, 10}, lane.DTrunc: {vroundpd, 1, 11},
}

// widener returns the instruction that makes a vector of the mask register
// which an op sets, or 0 if the op gives a vector itself.
func (c *Compiler) widener(op lane.Op) opcode {
	switch opcode := forms[op].opcode; {
	case !c.wide:
	case opcode == vcmppd:
		return vpmovm2q
	case opcode == vcmpps || opcode == vpcmpeqd || opcode == vpcmpgtd:
		return vpmovm2d
	}
	return 0
}

// binary compiles an op that has a form. Only its last operand may be in memory.
func (c *Compiler) binary(v lane.Value, in lane.Instr) {
	to, x, _, y := c.regs.Assign(v, in.A, in.A, in.B, in.Op.Commutes())
	if widener := c.widener(in.Op); widener != 0 {
		c.emit(forms[in.Op], k1, x, y)
		c.vector(widener, to, unused, k1)
	} else {
		c.emit(forms[in.Op], to, x, y)
	}
	c.regs.Done(v)
}

func (c *Compiler) unary(v lane.Value, in lane.Instr) {
	to, x, _, _ := c.regs.Assign(v, in.A, in.A, in.A, false)
	c.emit(forms[in.Op], to, unused, x)
	c.regs.Done(v)
}

func (c *Compiler) blend(v lane.Value, in lane.Instr) {
	to, mask, otherwise, then := c.regs.Assign(v, in.A, in.C, in.B, false)
	switch {
	case !c.wide:
		c.vectorWith(vblendvps, to, otherwise, then, byte(mask<<4))
	case to == mask:
		c.vectorWith(vpternlogd, to, otherwise, then, choice(firstOperand, thirdOperand, secondOperand))
	case to == otherwise:
		c.vectorWith(vpternlogd, to, mask, then, choice(secondOperand, thirdOperand, firstOperand))
	default:
		if to != then {
			c.Move(to, then)
		}
		c.vectorWith(vpternlogd, to, mask, otherwise, choice(secondOperand, firstOperand, thirdOperand))
	}
	c.regs.Done(v)
}

// The truth tables of the operands of vpternlogd, the first of which it overwrites.
const firstOperand, secondOperand, thirdOperand = 0xf0, 0xcc, 0xaa

func choice(mask, then, otherwise byte) byte { return mask&then | otherwise&^mask }

func (c *Compiler) shift(v lane.Value, in lane.Instr) {
	count := c.f.Code[in.B]
	if count.Op != lane.Const {
		c.binary(v, in)
		return
	}
	to, from, _, _ := c.regs.Assign(v, in.A, in.A, in.B, false)
	way := [...]place{left, rightArithmetic, rightLogical}[in.Op-lane.ShiftLeft]
	c.vectorWith(vpshiftd, way, to, from, byte(min(uint32(count.A), 32)))
	c.regs.Done(v)
}

func (c *Compiler) echo(v lane.Value, in lane.Instr) {
	quarter := c.links.Constants.Lanes / 4
	from, to := c.regs.Load(in.A), c.regs.Temporary()
	c.permute(to, from, func(i int) int { return int(in.B)*quarter + i%quarter })
	c.finish(v, in, to)
}

// pattern returns the place of a vector with a word for each lane.
func (c *Compiler) pattern(word func(i int) uint32) place {
	var words []uint32
	for i := range c.links.Constants.Lanes {
		words = append(words, word(i))
	}
	return c.links.Constants.Intern(words)
}

// finish ends an op of several instructions, whose result had to be apart from its operands.
func (c *Compiler) finish(v lane.Value, in lane.Instr, result place) {
	c.regs.Retire(in.A, v)
	if in.Op.Arithmetic() {
		c.regs.Retire(in.B, v)
	}
	c.regs.Define(v, result)
}

// multiplyHigh multiplies the even and the odd lanes apart, as 64-bit products.
func (c *Compiler) multiplyHigh(v lane.Value, in lane.Instr) {
	const oddToEven, oddLanes, swapMiddle = 0xf5, 0xdd, 0xd8
	a, b := c.regs.Load(in.A), c.regs.Load(in.B)
	even, odd := c.regs.Temporary(), c.regs.Temporary()
	c.vectorWith(vpshufd, even, unused, a, oddToEven)
	c.vectorWith(vpshufd, odd, unused, b, oddToEven)
	c.vector(vpmuludq, odd, odd, even)
	c.vector(vpmuludq, even, a, b)
	c.vectorWith(vshufps, even, even, odd, oddLanes)
	c.vectorWith(vpshufd, even, unused, even, swapMiddle)
	c.finish(v, in, even)
}

// divide goes through float64, which holds every such quotient exactly enough to truncate.
func (c *Compiler) divide(v lane.Value, in lane.Instr) {
	a, b := c.regs.Load(in.A), c.regs.Load(in.B)
	low, high, divisor := c.regs.Temporary(), c.regs.Temporary(), c.regs.Temporary()
	half := func(to, a, b place) {
		c.vector(vcvtdq2pd, to, unused, a)
		c.vector(vcvtdq2pd, divisor, unused, b)
		c.vector(vdivpd, to, to, divisor)
		c.vector(vcvttpd2dq, to, unused, to)
	}
	half(low, a, b)
	c.takeUpperHalf(high, a)
	c.takeUpperHalf(divisor, b)
	half(high, high, divisor)
	c.setUpperHalf(low, high)
	c.finish(v, in, low)
}

func (c *Compiler) takeUpperHalf(to, from place) {
	op := vextracti128
	if c.wide {
		op = vextracti32x8
	}
	c.vectorWith(op, from, unused, to, 1)
}

func (c *Compiler) setUpperHalf(to, from place) {
	op := vinserti128
	if c.wide {
		op = vinserti32x8
	}
	c.vectorWith(op, to, to, from, 1)
}
