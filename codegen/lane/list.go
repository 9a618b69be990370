package lane

// TakesList reports whether B is a list, whose elements the op reads.
func (op Op) TakesList() bool { return op-Pick <= Loop-Pick }
