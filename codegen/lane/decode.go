package lane

import (
	"slices"
	"strconv"
	"strings"
)

// instrsPerLine keeps generated files short; people read lane IR through [Func.String].
const instrsPerLine = 8

// Encode returns instructions as generated files hold them: each op, and then
// its fields up to the last that is not 0. Go compiles this text many times
// sooner than a literal with the same instructions.
func Encode(code []Instr) string {
	var text []byte
	for i, in := range code {
		if i%instrsPerLine == 0 && len(code) > instrsPerLine {
			text = append(text, '\n')
		} else if i > 0 {
			text = append(text, ' ')
		}
		text = append(text, in.Op.String()...)
		fields := []Value{in.A, in.B, in.C}
		for len(fields) > 0 && fields[len(fields)-1] == 0 {
			fields = fields[:len(fields)-1]
		}
		for _, field := range fields {
			text = strconv.AppendInt(append(text, ':'), int64(field), 10)
		}
	}
	return string(text)
}

// Decode reads what [Encode] wrote. It panics on anything else, which only a damaged generated file can hold.
func Decode(text string) []Instr {
	var code []Instr
	for word := range strings.FieldsSeq(text) {
		name, rest, _ := strings.Cut(word, ":")
		op, fields, valid := slices.Index(opNames[:], name), [3]Value{}, true
		for i := 0; i < len(fields) && rest != ""; i++ {
			name, rest, _ = strings.Cut(rest, ":")
			field, err := strconv.ParseInt(name, 10, 32)
			fields[i], valid = Value(field), valid && err == nil
		}
		if op < 0 || !valid || rest != "" {
			panic("lane: " + word + " is no instruction; run pounce gen")
		}
		code = append(code, Instr{Op: Op(op), A: fields[0], B: fields[1], C: fields[2]})
	}
	return code
}
