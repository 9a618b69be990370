package lane

// A ParamSet has a bit for each position of a parameter, modulo 16.
type ParamSet uint16

// ParamsBetween returns the set of the positions from one up to another.
func ParamsBetween(from, to int) (set ParamSet) {
	for position := from; position < to; position++ {
		set |= 1 << (position & 15)
	}
	return set
}

// A Binding puts values in the place of parameters.
type Binding struct {
	Args []Value // one for each parameter
	// Changed holds every parameter whose argument is not the parameter itself.
	Changed ParamSet
	// Name, unless it is False, is a value that stands for these arguments and no
	// others. What is rewritten under a name is remembered.
	Name Value
	// Work is increased by the number of instructions that are emitted.
	Work int

	stamp uint32 // of the nodes that have been rewritten
}

// named sets a name's stamp apart from the counts of visits.
const named = 1 << 31

// Worn reports whether the graph must soon be reset, before its count of visits reaches the stamps of names.
func (g *Graph) Worn() bool { return g.visit > named/2 }

type rewrite struct{ name, from, to Value }

const rewriteBits = 12

// Substitute appends to out what some values come to under a binding. Unlike
// [Graph.Inline] it touches only the instructions that change, and not those
// behind a mask that has become constant.
func (g *Graph) Substitute(out, values []Value, b *Binding) []Value {
	g.visit++
	if b.stamp = g.visit; b.Name != False {
		b.stamp = named | uint32(b.Name)
		if g.rewrites == nil {
			g.rewrites = new([1 << rewriteBits]rewrite)
		}
	}
	for _, v := range values {
		out = append(out, g.substituted(v, b))
	}
	return out
}

func (g *Graph) substituted(v Value, b *Binding) Value {
	if g.nodes[v].params&b.Changed != 0 {
		return g.substitute(v, b)
	}
	return v
}

func (g *Graph) substitute(v Value, b *Binding) (to Value) {
	n := &g.nodes[v]
	switch {
	case n.Op == Param:
		return b.Args[n.A]
	case n.visit == b.stamp:
		return n.renamed
	}
	var known *rewrite
	if b.Name != False {
		known = &g.rewrites[(uint32(v)*0x9e3779b1+uint32(b.Name)*0x85ebca6b)>>(32-rewriteBits)]
		if known.name == b.Name && known.from == v {
			return known.to
		}
	}
	b.Work++
	switch op, x, y, z := n.Op, n.A, n.B, n.C; op.Operands() {
	case 2:
		to = g.Emit(op, g.substituted(x, b), g.substituted(y, b), z)
	case 1:
		to = g.Emit(op, g.substituted(x, b), y, 0)
	case 3:
		switch mask := g.substituted(x, b); mask {
		case True:
			to = g.substituted(y, b)
		case False:
			to = g.substituted(z, b)
		default:
			to = g.Select(mask, g.substituted(y, b), g.substituted(z, b))
		}
	default:
		to = g.substituteList(v, b)
	}
	n = &g.nodes[v]
	if n.visit, n.renamed = b.stamp, to; known != nil {
		known.name, known.from, known.to = b.Name, v, to
	}
	return to
}

func (g *Graph) substituteList(list Value, b *Binding) Value {
	top := len(g.stack)
	for _, element := range g.Elements(list) {
		element = g.substituted(element, b)
		g.stack = append(g.stack, element)
	}
	list = g.List(g.stack[top:])
	g.stack = g.stack[:top]
	return list
}
