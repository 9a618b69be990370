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

var addresses = map[place]string{
	regalloc.Frame.At(5): "rdi+0xa0", regalloc.Pool.At(1): "rsi+0x20", regalloc.Results.At(16383): "rdx+0x7ffe0",
}

// In a shape, R, S and L stand for the fields reg, second and last.
var shapes = map[string]map[opcode]string{
	"ymmR,ymmS,ymmL": {
		vaddps: "vaddps", vmulps: "vmulps", vsubps: "vsubps", vdivps: "vdivps", vdivpd: "vdivpd",
		vaddpd: "vaddpd", vmulpd: "vmulpd", vsubpd: "vsubpd", vpunpckldq: "vpunpckldq", vpunpckhdq: "vpunpckhdq",
		vpaddd: "vpaddd", vpsubd: "vpsubd", vpmuludq: "vpmuludq", vpmulld: "vpmulld",
		vpand: "vpand", vpandn: "vpandn", vpor: "vpor", vpxor: "vpxor", vpcmpeqd: "vpcmpeqd", vpcmpgtd: "vpcmpgtd",
		vpermd: "vpermd", vpminsd: "vpminsd", vpminud: "vpminud", vpmaxsd: "vpmaxsd", vpmaxud: "vpmaxud",
		vpsrlvd: "vpsrlvd", vpsravd: "vpsravd", vpsllvd: "vpsllvd",
	},
	"ymmR,ymmL":           {vmovupsLoad: "vmovups", vsqrtps: "vsqrtps", vsqrtpd: "vsqrtpd", vcvtdq2ps: "vcvtdq2ps", vcvttps2dq: "vcvttps2dq", vptest: "vptest"},
	"ymmL,ymmR":           {vmovupsStore: "vmovups"},
	"ymmR,xmmL":           {vcvtdq2pd: "vcvtdq2pd", vcvtps2pd: "vcvtps2pd"},
	"xmmR,ymmL":           {vcvttpd2dq: "vcvttpd2dq", vcvtpd2ps: "vcvtpd2ps"},
	"ymmR,ymmL,0x90":      {vpshufd: "vpshufd", vroundps: "vroundps", vroundpd: "vroundpd", vpermq: "vpermq"},
	"xmmL,ymmR,0x90":      {vextracti128: "vextracti128"},
	"ymmR,ymmS,xmmL,0x90": {vinserti128: "vinserti128"},
	"ymmR,ymmS,ymmL,0x90": {vpblendd: "vpblendd", vcmpps: "vcmpps", vcmppd: "vcmppd", vshufps: "vshufps"},
	"ymmR,ymmS,ymmL,ymm9": {vblendvps: "vblendvps"},
}

func TestVectorInstructions(t *testing.T) {
	var l listing
	for shape, names := range shapes {
		for op, name := range names {
			for reg := range place(registers) {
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
				for last := range place(registers) {
					emit(last, "L", fmt.Sprint(last))
				}
				for last, address := range addresses {
					emit(last, "ymmL", "YMMWORD PTR ["+address+"]", "xmmL", "XMMWORD PTR ["+address+"]")
				}
			}
		}
	}
	l.check(t)
}

func TestOtherInstructions(t *testing.T) {
	var l listing
	for reg := range place(registers) {
		other, third := (reg+7)%registers, (reg+9)%registers
		for way, name := range map[place]string{left: "vpslld", rightArithmetic: "vpsrad", rightLogical: "vpsrld"} {
			l.vectorWith(vpshiftd, way, reg, other, 32)
			l.expect("%s ymm%d,ymm%d,0x20", name, reg, other)
		}
		for base, address := range addresses {
			l.gather(reg, base, other, third)
			l.expect("vpgatherdd ymm%d,DWORD PTR [%s+ymm%d*4%s],ymm%d", reg, address[:3], other, address[3:], third)
		}
	}
	for entry, address := range addresses {
		l.call(entry, regalloc.Frame.At(9))
		l.want = append(l.want, "push rdx", "lea rdx,[rdi+0x120]", "call QWORD PTR ["+address+"]", "pop rdx")
	}
	l.aim(l.jump(ifAnyLane), 6)
	l.aim(l.jump(ifNoLane), 0x12345)
	l.ret()
	l.want = append(l.want, "jne 0x6", "je 0x12345", "ret")
	l.check(t)
}
