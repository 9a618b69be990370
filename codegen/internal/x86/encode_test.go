package x86

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/codegen/internal/regalloc"
)

// disassemble returns objdump's text for each instruction, without spaces around operands.
func disassemble(t *testing.T, code []byte) []string {
	t.Helper()
	if machines, err := exec.Command("objdump", "--info").Output(); err != nil || !strings.Contains(string(machines), "x86-64") {
		t.Skip("there is no objdump for x86-64")
	}
	path := filepath.Join(t.TempDir(), "code")
	if err := os.WriteFile(path, code, 0o600); err != nil {
		t.Fatal(err)
	}
	listing, err := exec.Command("objdump", "-D", "-b", "binary", "-m", "i386:x86-64", "-M", "intel", "--no-show-raw-insn", path).Output()
	if err != nil {
		t.Fatal(err)
	}
	var instructions []string
	for line := range strings.Lines(string(listing)) {
		if _, text, found := strings.Cut(line, ":\t"); found {
			instructions = append(instructions, strings.Join(strings.Fields(text), " "))
		}
	}
	return instructions
}

// A listing is code, and what each instruction was meant to be.
type listing struct {
	assembler
	want []string
}

func (l *listing) expect(format string, args ...any) {
	l.want = append(l.want, fmt.Sprintf(format, args...))
}

func (l *listing) check(t *testing.T) {
	t.Helper()
	got := disassemble(t, l.code)
	for i, want := range l.want {
		if i >= len(got) || got[i] != want {
			t.Fatalf("instruction %d is %q, want %q", i, got[i:min(i+1, len(got))], want)
		}
	}
	if len(got) > len(l.want) {
		t.Errorf("the code goes on with %q", got[len(l.want)])
	}
}

// atEachWidth checks what a function writes, in which ymm stands for a whole vector and xmm for half of one.
func atEachWidth(t *testing.T, write func(l *listing, addresses map[place]string)) {
	for _, lanes := range []int{8, 16} {
		var l listing
		l.setUp(lanes)
		at := func(base string, index int) string { return fmt.Sprintf("%s+%#x", base, 4*lanes*index) }
		write(&l, map[place]string{
			regalloc.Frame.At(5): at("rdi", 5), regalloc.Frame.At(128): at("rdi", 128), regalloc.Pool.At(1): at("rsi", 1), regalloc.Results.At(16383): at("rdx", 16383),
		})
		for i, want := range l.want {
			if l.wide {
				l.want[i] = widened.Replace(want)
			}
		}
		l.check(t)
	}
}

var widened = strings.NewReplacer("ymm", "zmm", "xmm", "ymm", "YMM", "ZMM", "XMM", "YMM",
	"vpand ", "vpandd ", "vpandn ", "vpandnd ", "vpor ", "vpord ", "vpxor ", "vpxord ", "vround", "vrndscale")

// In a shape, R, S and L stand for the fields reg, second and last.
var (
	shapes = map[string]map[opcode]string{
		"ymmR,ymmS,ymmL": {
			vaddps: "vaddps", vmulps: "vmulps", vsubps: "vsubps", vdivps: "vdivps", vdivpd: "vdivpd",
			vaddpd: "vaddpd", vmulpd: "vmulpd", vsubpd: "vsubpd", vpunpckldq: "vpunpckldq", vpunpckhdq: "vpunpckhdq",
			vpaddd: "vpaddd", vpsubd: "vpsubd", vpmuludq: "vpmuludq", vpmulld: "vpmulld",
			vpand: "vpand", vpandn: "vpandn", vpor: "vpor", vpxor: "vpxor",
			vpermd: "vpermd", vpminsd: "vpminsd", vpminud: "vpminud", vpmaxsd: "vpmaxsd", vpmaxud: "vpmaxud",
			vpsrlvd: "vpsrlvd", vpsravd: "vpsravd", vpsllvd: "vpsllvd",
		},
		"ymmR,ymmL":           {vmovupsLoad: "vmovups", vsqrtps: "vsqrtps", vsqrtpd: "vsqrtpd", vcvtdq2ps: "vcvtdq2ps", vcvttps2dq: "vcvttps2dq"},
		"ymmL,ymmR":           {vmovupsStore: "vmovups"},
		"ymmR,ymmL,0x90":      {vpshufd: "vpshufd", vroundps: "vroundps", vroundpd: "vroundpd"},
		"ymmR,ymmS,ymmL,0x90": {vshufps: "vshufps"},
		"xmmR,ymmL":           {vcvttpd2dq: "vcvttpd2dq", vcvtpd2ps: "vcvtpd2ps"},
		"ymmR,xmmL":           {vcvtdq2pd: "vcvtdq2pd", vcvtps2pd: "vcvtps2pd"},
	}
	narrowShapes = map[string]map[opcode]string{
		"ymmR,ymmS,ymmL":      {vpcmpeqd: "vpcmpeqd", vpcmpgtd: "vpcmpgtd"},
		"ymmR,ymmL":           {vptest: "vptest"},
		"xmmL,ymmR,0x90":      {vextracti128: "vextracti128"},
		"ymmR,ymmS,xmmL,0x90": {vinserti128: "vinserti128"},
		"ymmR,ymmS,ymmL,0x90": {vcmpps: "vcmpps", vcmppd: "vcmppd"},
		"ymmR,ymmS,ymmL,ymm9": {vblendvps: "vblendvps"},
	}
	wideShapes = map[string]map[opcode]string{
		"kR,ymmS,ymmL":        {vpcmpeqd: "vpcmpeqd", vpcmpgtd: "vpcmpgtd", vptestmd: "vptestmd"},
		"kR,ymmS,ymmL,0x90":   {vcmpps: "vcmpps", vcmppd: "vcmppd"},
		"xmmL,ymmR,0x90":      {vextracti32x8: "vextracti32x8"},
		"ymmR,ymmS,xmmL,0x90": {vinserti32x8: "vinserti32x8"},
		"ymmR,ymmS,ymmL,0x90": {vpternlogd: "vpternlogd"},
	}
)

func (l *listing) writeShape(shape string, op opcode, name string, addresses map[place]string) {
	registers := place(l.registers)
	for reg := range registers {
		if shape[0] == 'k' && reg > 7 {
			return
		}
		second := unused
		if strings.Contains(shape, "S") {
			second = (5*reg + 3) % registers
		}
		emit := func(last place, replacements ...string) {
			if l.vector(op, reg, second, last); strings.Contains(shape, "9") {
				l.code = append(l.code, 0x90)
			}
			l.expect("%s %s", name, strings.NewReplacer(append(replacements, "R", fmt.Sprint(reg), "S", fmt.Sprint(second))...).Replace(shape))
		}
		for last := range registers {
			emit(last, "L", fmt.Sprint(last))
		}
		for last, address := range addresses {
			if !strings.Contains(shape, "xmmL") { // half a vector is never in memory
				emit(last, "ymmL", "YMMWORD PTR ["+address+"]")
			}
		}
	}
}

func TestVectorInstructions(t *testing.T) {
	atEachWidth(t, func(l *listing, addresses map[place]string) {
		own := narrowShapes
		if l.wide {
			own = wideShapes
		}
		for _, set := range []map[string]map[opcode]string{shapes, own} {
			for shape, names := range set {
				for op, name := range names {
					l.writeShape(shape, op, name, addresses)
				}
			}
		}
	})
}

func TestOtherInstructions(t *testing.T) {
	atEachWidth(t, func(l *listing, addresses map[place]string) {
		registers := place(l.registers)
		for reg := range registers {
			other, third := (reg+7)%registers, (reg+9)%registers
			for way, name := range map[place]string{left: "vpslld", rightArithmetic: "vpsrad", rightLogical: "vpsrld"} {
				l.vectorWith(vpshiftd, way, reg, other, 32)
				l.expect("%s ymm%d,ymm%d,0x20", name, reg, other)
			}
			for base, address := range addresses {
				l.gather(reg, base, other, third)
				set, mask, spare := fmt.Sprintf("vpcmpeqd ymm%d,ymm%[1]d,ymm%[1]d", third), "", fmt.Sprintf(",ymm%d", third)
				if l.wide {
					set, mask, spare = "kxnorw k1,k0,k0", "{k1}", ""
				}
				l.expect("%s", set)
				l.expect("vpxor ymm%d,ymm%[1]d,ymm%[1]d", reg)
				l.expect("vpgatherdd ymm%d%s,DWORD PTR [%s+ymm%d*4%s]%s", reg, mask, address[:3], other, address[3:], spare)
			}
		}
		for entry, address := range addresses {
			l.call(entry, regalloc.Frame.At(5))
			l.want = append(l.want, "push rdx", "lea rdx,["+addresses[regalloc.Frame.At(5)]+"]", "call QWORD PTR ["+address+"]", "pop rdx")
		}
		l.aim(l.jump(ifAnyLane), 6)
		l.aim(l.jump(ifNoLane), 0x12345)
		l.ret()
		l.want = append(l.want, "jne 0x6", "je 0x12345", "ret")
	})
}
