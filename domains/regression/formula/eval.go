package formula

// blockRows keeps the scratch of a formula ten levels high within a 32 KiB cache.
const blockRows = 256

// Eval returns the value of e on one row, which holds a value for each column.
func (e *Expr) Eval(row []float64) float64 {
	switch {
	case len(e.args) == 2:
		return descriptions[e.fn].apply(e.args[0].Eval(row), e.args[1].Eval(row))
	case len(e.args) == 1:
		return descriptions[e.fn].apply(e.args[0].Eval(row), 0)
	case e.column >= 0:
		return row[e.column]
	}
	return e.value
}

// EvalColumns stores in out[i] what Eval gives on row i. Each column that e
// reads needs at least len(out) values; the others may be nil.
func (e *Expr) EvalColumns(columns [][]float64, out []float64) {
	scratch := make([]float64, (e.height+1)*min(blockRows, len(out)))
	for start := 0; start < len(out); start += blockRows {
		end := min(start+blockRows, len(out))
		copy(out[start:end], e.evalBlock(columns, start, end, scratch))
	}
}

// evalBlock returns the values of some rows, in a column or at the start of scratch.
func (e *Expr) evalBlock(columns [][]float64, start, end int, scratch []float64) []float64 {
	if column, ok := e.AsVar(); ok {
		values := columns[column]
		return values[start:end:len(values)]
	}
	out := scratch[:end-start]
	if value, ok := e.AsConst(); ok {
		for i := range out {
			out[i] = value
		}
		return out
	}
	x := e.args[0].evalBlock(columns, start, end, scratch)
	y := x
	if len(e.args) == 2 {
		y = e.args[1].evalBlock(columns, start, end, scratch[len(out):])
	}
	e.fn.ApplyToRows(out, x, y)
	return out
}

// ApplyToRows stores in out[i] the function of x[i] and y[i]. For one of a
// single argument, y must be x.
func (fn Func) ApplyToRows(out, x, y []float64) {
	// Naming the cheap functions lets the compiler inline them into the loop.
	switch fn {
	case Add:
		applyToBlock(add, out, x, y)
	case Sub:
		applyToBlock(sub, out, x, y)
	case Mul, Square:
		applyToBlock(mul, out, x, y)
	case Div:
		applyToBlock(div, out, x, y)
	default:
		applyToBlock(descriptions[fn].apply, out, x, y)
	}
}

func applyToBlock(apply func(x, y float64) float64, out, x, y []float64) {
	x, y = x[:len(out)], y[:len(out)]
	for i := range out {
		out[i] = apply(x[i], y[i])
	}
}
