package tune

import (
	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/block"
	"github.com/pounce-gp/pounce/domains/regression"
	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// A Singles is the [Calculator] in float32, with the arithmetic that scores
// programs. It puts off its work until a dot product is needed, and then does
// all of it a block of rows at a time.
type Singles struct {
	machine *block.Machine[float32]
	data    *regression.Data

	functions               [256]block.Kernel
	where, dots1x4, dots2x4 block.Kernel

	tape  block.Tape
	spare [][]float32
	taken int // of spare
	tiles []tile
}

// A tile is the sums of a corner of the dot products.
type tile struct {
	sums     block.Ref
	row, col int
}

const tileWidth = 4

// NewSingles returns a calculator over some data, which has a machine of the regression domain to itself.
func NewSingles(m *block.Machine[float32], g *bytecode.Grammar, data *regression.Data) (*Singles, error) {
	named, err := block.Load[kernels](m)
	if err != nil {
		return nil, err
	}
	s := &Singles{machine: m, data: data, where: named["Where"], dots1x4: named["Dots1x4"], dots2x4: named["Dots2x4"]}
	for _, symbol := range g.Symbols() {
		if fn, err := formula.FuncNamed(symbol.Name); err == nil {
			s.functions[fn] = block.Kernel(symbol.Index)
		}
	}
	return s, nil
}

// Reset implements [Calculator].
func (s *Singles) Reset() {
	s.machine.Reset()
	s.tape.Reset()
	s.taken = 0
}

// Rows implements [Calculator].
func (s *Singles) Rows() int { return s.data.Len() }

// Epsilon implements [Calculator].
func (s *Singles) Epsilon() float64 { return 0x1p-24 }

// Input implements [Calculator].
func (s *Singles) Input(column int) Ref { return Ref(s.machine.Column(s.data.Inputs()[column])) }

// Target implements [Calculator].
func (s *Singles) Target() Ref { return Ref(s.machine.Column(s.data.Target())) }

// Scalar implements [Calculator].
func (s *Singles) Scalar(value float64) Ref { return Ref(s.machine.Scalar(float32(value))) }

func (s *Singles) fresh() block.Ref {
	const atOnce = 64
	if s.taken++; s.taken > len(s.spare) {
		s.spare = append(s.spare, block.NewColumns[float32](atOnce, s.Rows())...)
	}
	return s.machine.Column(s.spare[s.taken-1])
}

// Apply implements [Calculator].
func (s *Singles) Apply(fn formula.Func, a, b Ref) Ref {
	out := s.fresh()
	if fn.Arity() == 1 {
		s.machine.Add(&s.tape, s.functions[fn], block.Ref(a), out)
	} else {
		s.machine.Add(&s.tape, s.functions[fn], block.Ref(a), block.Ref(b), out)
	}
	return Ref(out)
}

// Where implements [Calculator].
func (s *Singles) Where(a, b, value Ref) Ref {
	out := s.fresh()
	s.machine.Add(&s.tape, s.where, block.Ref(a), block.Ref(b), block.Ref(value), out)
	return Ref(out)
}

// Dots implements [Calculator].
func (s *Singles) Dots(out []float64, as, bs []Ref, reach int) {
	m := s.machine
	s.tiles = s.tiles[:0]
	for row := 0; row < len(as); row += 2 {
		for col := 0; col < min(len(bs), row+reach+2); col += tileWidth {
			var b [tileWidth]block.Ref
			for i := range b {
				b[i] = block.Ref(bs[min(col+i, len(bs)-1)])
			}
			t := tile{row: row, col: col}
			if row+1 < len(as) {
				t.sums = m.Sums(2 * tileWidth)
				m.Add(&s.tape, s.dots2x4, t.sums, block.Ref(as[row]), block.Ref(as[row+1]), b[0], b[1], b[2], b[3])
			} else {
				t.sums = m.Sums(tileWidth)
				m.Add(&s.tape, s.dots1x4, t.sums, block.Ref(as[row]), b[0], b[1], b[2], b[3])
			}
			s.tiles = append(s.tiles, t)
		}
	}
	m.Run(&s.tape, 0, s.Rows())
	s.tape.Reset()
	for _, t := range s.tiles {
		for i, total := range m.Totals(t.sums) {
			if col := t.col + i%tileWidth; col < len(bs) {
				out[(t.row+i/tileWidth)*len(bs)+col] = total
			}
		}
	}
}
