package formula

import (
	"math"
	"strconv"
	"strings"
)

// binding ranks how tightly an operator holds its arguments.
type binding uint8

const (
	bindsSum binding = iota
	bindsProduct
	bindsSign
	bindsPower
	bindsAtom
)

// Notation is a way of writing formulas in infix. Brackets always keep the
// order of operations, since floating-point sums and products do not regroup.
type Notation struct {
	Column func(column int) string
	Number func(value float64) string
	// Power is the operator of Pow and Square.
	Power string
	// Calls names the functions to be written as name(arguments) in place of
	// their operator or their usual name.
	Calls map[Func]string
}

// Format returns e as infix text that [Parse] reads back as the same tree.
// names holds a name for each column, and those that are not plain words are quoted.
func (e *Expr) Format(names []string) string {
	column := func(column int) string { return quoteName(names[column]) }
	return Notation{Column: column, Number: FormatNumber, Power: "^"}.Format(e)
}

// FormatNumber returns the shortest digits that parse to the same bits, or inf, -inf or nan.
func FormatNumber(value float64) string {
	if size := math.Abs(value); size >= 1 && size < 1e7 {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return numberTidier.Replace(strconv.FormatFloat(value, 'g', -1, 64))
}

var numberTidier = strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-", "+Inf", "inf", "Inf", "inf", "NaN", "nan")

// Format returns e in this notation.
func (n Notation) Format(e *Expr) string {
	p := printer{Notation: n}
	p.write(e, bindsSum)
	return p.text.String()
}

type printer struct {
	Notation
	text strings.Builder
}

// write brackets e unless it binds at least as tightly as its place needs.
func (p *printer) write(e *Expr, needs binding) {
	binds := p.binding(e)
	if binds < needs {
		p.bracket(e)
		return
	}
	switch {
	case e.column >= 0:
		p.text.WriteString(p.Column(e.column))
	case len(e.args) == 0:
		p.text.WriteString(p.Number(e.value))
	case binds == bindsAtom:
		name, renamed := p.Calls[e.fn]
		if !renamed {
			name = e.fn.String()
		}
		p.text.WriteString(name)
		p.bracket(e.args...)
	case binds == bindsSign:
		p.writeNegation(e.args[0])
	case binds == bindsPower:
		p.writePower(e)
	default:
		p.write(e.args[0], binds)
		p.text.WriteString(descriptions[e.fn].operator)
		p.write(e.args[1], binds+1)
	}
}

func (p *printer) binding(e *Expr) binding {
	if len(e.args) == 0 {
		if math.Signbit(e.value) && !math.IsNaN(e.value) {
			return bindsSign
		}
		return bindsAtom
	}
	// x^2 stands for Square, so Pow needs its name to have that exponent.
	if _, renamed := p.Calls[e.fn]; renamed || e.fn == Pow && e.args[1].Equal(two) {
		return bindsAtom
	}
	return descriptions[e.fn].binding
}

var two = Const(2)

func (p *printer) writeNegation(operand *Expr) {
	p.text.WriteByte('-')
	if _, constant := operand.AsConst(); constant {
		p.bracket(operand) // Bare, it would read as a negative constant.
	} else {
		p.write(operand, bindsPower)
	}
}

func (p *printer) writePower(e *Expr) {
	exponent := two
	if e.fn == Pow {
		exponent = e.args[1]
	}
	p.write(e.args[0], bindsAtom)
	p.text.WriteString(p.Power)
	p.write(exponent, bindsAtom)
}

func (p *printer) bracket(items ...*Expr) {
	p.text.WriteByte('(')
	for i, item := range items {
		if i > 0 {
			p.text.WriteString(", ")
		}
		p.write(item, bindsSum)
	}
	p.text.WriteByte(')')
}
