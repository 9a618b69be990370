package lane

import (
	"fmt"
	"strings"
)

// String lists the function, an instruction a line.
func (f *Func) String() string {
	var text strings.Builder
	for v, in := range f.Code {
		fmt.Fprintf(&text, "v%d = %s", v, in.Op)
		fields := []Value{in.A, in.B, in.C}
		text.WriteString(names(fields[:in.Op.Operands()]))
		switch in.Op {
		case Const:
			fmt.Fprintf(&text, " %#x", uint32(in.A))
		case List:
			text.WriteString(names(f.List(Value(v))))
		case Seat:
			fmt.Fprintf(&text, " %d %d", in.A, in.B)
		case Param, Lookup, Result, Echo, Call, Loop:
			fmt.Fprintf(&text, " %d", fields[in.Op.Operands()])
		}
		text.WriteByte('\n')
	}
	if f.Loops {
		fmt.Fprintf(&text, "repeat%s with%s\n", names(f.Results[len(f.Results)-1:]), names(f.Results[:f.Carried]))
	}
	return text.String() + "return" + names(f.Returned()) + "\n"
}

func names(values []Value) string {
	var text []byte
	for _, v := range values {
		text = fmt.Appendf(text, " v%d", v)
	}
	return string(text)
}
