package bytecode

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// Format returns a program as s-expressions separated by " | ".
// [Grammar.Parse] gives back the same bytes.
func (g *Grammar) Format(p Program) string {
	var text []byte
	for i, tree := range p {
		if i > 0 {
			text = append(text, " | "...)
		}
		text, _ = g.appendText(text, tree, 0)
	}
	return string(text)
}

func (g *Grammar) appendText(text []byte, tree Tree, at int) ([]byte, int) {
	op, operand, at := g.Node(tree, at)
	s := &g.symbols[op]
	if len(s.Args) == 0 && s.Operand == NoOperand && g.hasOperands && isNumber(s.Name) {
		return strconv.AppendQuote(text, s.Name), at
	}
	if len(s.Args) == 0 {
		return append(text, s.Label(operand)...), at
	}
	text = append(append(text, '('), s.Name...)
	for range s.Args {
		text, at = g.appendText(append(text, ' '), tree, at)
	}
	return append(text, ')'), at
}

// Label returns the text of a node with the given operand.
func (p *Primitive) Label(operand uint64) string {
	switch p.Operand {
	case Choice:
		// A name that reads as a number is quoted, to tell it from a constant.
		name := p.Choices[operand]
		if !isBareName(name) || isNumber(name) {
			return strconv.Quote(name)
		}
		return name
	case Int32:
		return strconv.FormatInt(int64(int32(operand)), 10)
	case Int64:
		return strconv.FormatInt(int64(operand), 10)
	case Float32:
		return strconv.FormatFloat(float64(math.Float32frombits(uint32(operand))), 'g', -1, 32)
	case Float64:
		return strconv.FormatFloat(math.Float64frombits(operand), 'g', -1, 64)
	default:
		return p.Name
	}
}

func isNumber(text string) bool {
	// Most names fail this first test, which spares them the allocation of an error.
	if text == "" || !strings.ContainsRune("+-.0123456789iInN", rune(text[0])) {
		return false
	}
	_, err := strconv.ParseFloat(text, 64)
	return err == nil || errors.Is(err, strconv.ErrRange)
}

// parseConstant is the inverse of Label for the numeric operands.
func (o Operand) parseConstant(text string) (uint64, error) {
	bits := 8 * o.Width()
	if o == Int32 || o == Int64 {
		n, err := strconv.ParseInt(text, 10, bits)
		return uint64(n), err
	}
	x, err := strconv.ParseFloat(text, bits)
	if o == Float32 {
		return uint64(math.Float32bits(float32(x))), err
	}
	return math.Float64bits(x), err
}
