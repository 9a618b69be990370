package lane

// Operations counts the instructions that compute something. A nil function has none.
func (f *Func) Operations() (count int) {
	if f == nil {
		return 0
	}
	for _, in := range f.Code {
		if in.Op.Operands() > 0 && in.Op != Result && in.Op != Call {
			count++
		}
	}
	return count
}
