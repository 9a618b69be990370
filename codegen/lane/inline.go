package lane

// A Callee stands in for the Call instructions of an inlined function.
type Callee interface {
	// Call returns the list of results for a list of arguments.
	Call(callee int, mask, args Value) Value
}

// Inline emits a function's code on the given arguments, and appends its
// results to out. With a nil callee, calls stay calls.
func (g *Graph) Inline(out []Value, f *Func, args []Value, callee Callee) []Value {
	// A callee may inline too and so move the stack; hence indices and not a slice.
	base := len(g.stack)
	for _, in := range f.Code {
		values := g.stack[base:]
		var v Value
		switch in.Op.Operands() {
		case 0:
			v = g.inlineLeaf(f, in, base, args)
		case 1:
			v = g.Emit(in.Op, values[in.A], in.B, 0)
		case 2:
			if in.Op == Call && callee != nil {
				v = callee.Call(int(in.C), values[in.A], values[in.B])
			} else {
				v = g.Emit(in.Op, values[in.A], values[in.B], in.C)
			}
		default:
			v = g.Select(values[in.A], values[in.B], values[in.C])
		}
		g.stack = append(g.stack, v)
	}
	for _, result := range f.Results {
		out = append(out, g.stack[base+int(result)])
	}
	g.stack = g.stack[:base]
	return out
}

func (g *Graph) inlineLeaf(f *Func, in Instr, base int, args []Value) Value {
	switch in.Op {
	case Param:
		return args[in.A]
	case Const, Seat:
		return g.intern(in.Op, in.A, in.B, 0)
	}
	top := len(g.stack)
	for _, element := range f.Lists[in.A : in.A+in.B] {
		g.stack = append(g.stack, g.stack[base+int(element)])
	}
	list := g.List(g.stack[top:])
	g.stack = g.stack[:top]
	return list
}

// Extract makes f the function that computes the results, reusing its memory.
// Only what they depend on is copied. The values in params, which may be any
// but constants and lists, become the parameters of that position; with none
// given, parameters keep their positions.
func (g *Graph) Extract(f *Func, results, params []Value) {
	g.visit++
	*f = Func{Params: len(params), Code: f.Code[:0], Lists: f.Lists[:0], Results: f.Results[:0]}
	for position, v := range params {
		g.rename(f, v, Instr{Op: Param, A: Value(position)})
	}
	for _, v := range results {
		f.Results = append(f.Results, g.extracted(f, v))
	}
}

func (g *Graph) extracted(f *Func, v Value) Value {
	if n := &g.nodes[v]; n.visit == g.visit {
		return n.renamed
	}
	return g.extract(f, v)
}

func (g *Graph) extract(f *Func, v Value) Value {
	in := g.nodes[v].instr()
	// The mask of a select comes last, so that it holds no register while the
	// deeper operands are computed.
	switch in.Op.Operands() {
	case 3:
		in.B = g.extracted(f, in.B)
		in.C = g.extracted(f, in.C)
		in.A = g.extracted(f, in.A)
	case 2:
		in.A = g.extracted(f, in.A)
		in.B = g.extracted(f, in.B)
	case 1:
		in.A = g.extracted(f, in.A)
	default:
		switch in.Op {
		case Param:
			f.Params = max(f.Params, int(in.A)+1)
		case List:
			in = g.extractList(f, v)
		}
	}
	return g.rename(f, v, in)
}

func (g *Graph) extractList(f *Func, list Value) Instr {
	elements := g.Elements(list)
	for _, element := range elements {
		g.extracted(f, element)
	}
	in := Instr{Op: List, A: Value(len(f.Lists)), B: Value(len(elements))}
	for _, element := range elements {
		f.Lists = append(f.Lists, g.nodes[element].renamed)
	}
	return in
}

func (g *Graph) rename(f *Func, v Value, in Instr) Value {
	n := &g.nodes[v]
	n.visit, n.renamed = g.visit, Value(len(f.Code))
	f.Code = append(f.Code, in)
	return n.renamed
}

// Operands appends to out the values that a value is computed from.
func (g *Graph) Operands(out []Value, v Value) []Value {
	in := g.nodes[v].instr()
	if in.Op == List {
		return append(out, g.Elements(v)...)
	}
	return append(out, in.Operands()...)
}
