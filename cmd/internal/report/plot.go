package report

import (
	"html/template"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

const (
	plotWidth, plotHeight = 380, 230
	roomForNames          = 60
	// Values that span this ratio get a logarithmic scale.
	logRatio = 300
	// Beyond this, the arithmetic of an axis may overflow.
	hugest        = 1e100
	maxCategories = 40
	// A series with more dots than this is drawn as a cloud of small ones.
	fewDots = 60
)

// The colours suit both light and dark pages. The palette is that of page.css.
var (
	palette = []color.NRGBA{
		{0x2f, 0x7d, 0xe1, 0xff}, {0xe8, 0x83, 0x1d, 0xff}, {0x23, 0xa0, 0x6b, 0xff}, {0x95, 0x61, 0xe2, 0xff},
		{0xe0, 0x3e, 0x52, 0xff}, {0xbf, 0x9b, 0x0a, 0xff}, {0x7b, 0x84, 0x94, 0xff},
	}
	inkColour  = color.NRGBA{0x7b, 0x84, 0x94, 0xff}
	gridColour = color.NRGBA{0x7b, 0x84, 0x94, 0x38}
)

// A drawing is a graph's picture. Its names are set beside it by the template, where they can wrap.
type drawing struct {
	SVG  template.HTML // empty if there are no points
	Log  bool
	Keys []key
}

type key struct {
	Name         string
	Colour       int
	Dots, Dashed bool
}

// points is what is drawn of a series.
type points struct {
	plotter.XYs
	plotter.YErrors
}

func drawable(values ...float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return math.IsNaN(v) || math.Abs(v) > hugest })
}

// thinned returns the series' points, the first and last among them.
func (s *Series) thinned() (p points) {
	kept := min(len(s.X), MaxPoints)
	for k := range kept {
		i := k * (len(s.X) - 1) / max(kept-1, 1)
		if !drawable(s.X[i], s.Y[i]) || s.Margins != nil && !drawable(s.Margins[i]) {
			continue
		}
		if p.XYs = append(p.XYs, plotter.XY{X: s.X[i], Y: s.Y[i]}); s.Margins != nil {
			p.YErrors = append(p.YErrors, struct{ Low, High float64 }{s.Margins[i], s.Margins[i]})
		}
	}
	return p
}

func (g Graph) svg() (d drawing, err error) {
	p, grid := plot.New(), plotter.NewGrid()
	p.BackgroundColor, grid.Horizontal.Color, grid.Vertical.Color = color.Transparent, gridColour, nil
	grid.Horizontal.Width = 0.7
	p.Add(grid)
	// The first series is drawn last, over the others.
	for i, s := range slices.Backward(g.Series[:min(len(g.Series), maxSeries)]) {
		shown := s.thinned()
		if len(shown.XYs) == 0 {
			continue
		}
		k := key{Name: s.Name, Colour: i % len(palette), Dots: s.Dots || len(shown.XYs) == 1, Dashed: i >= len(palette)}
		if err := k.add(p, shown); err != nil {
			return d, err
		}
		d.Keys = slices.Insert(d.Keys, 0, k)
	}
	if len(d.Keys) == 0 {
		return d, nil
	}
	d.Log = !g.Linear && p.Y.Min > 1/hugest && p.Y.Max/p.Y.Min > logRatio
	styleAxis(&p.X, false)
	styleAxis(&p.Y, d.Log)
	height := vg.Length(plotHeight)
	if len(g.Categories) > 0 {
		height += roomForNames
		nameTicks(&p.X, g.Categories[:min(len(g.Categories), maxCategories)])
	}
	canvas := vgsvg.New(plotWidth, height)
	p.Draw(draw.Crop(draw.New(canvas), 4, -6, 2, -4))
	var text strings.Builder
	if _, err := canvas.WriteTo(&text); err != nil {
		return d, err
	}
	// The only text in it is the ticks' labels, which the canvas escapes.
	_, element, _ := strings.Cut(text.String(), "<svg")
	d.SVG = template.HTML("<svg" + element)
	return d, nil
}

// add puts a series on a plot, in the key's style.
func (k key) add(p *plot.Plot, shown points) error {
	line, dots, err := plotter.NewLinePoints(shown.XYs)
	if err != nil {
		return err
	}
	colour := palette[k.Colour]
	if len(shown.YErrors) > 0 {
		bars, err := plotter.NewYErrorBars(shown)
		if err != nil {
			return err
		}
		bars.Color = colour
		p.Add(bars)
	}
	line.Color, line.Width = colour, 1.5
	dots.GlyphStyle = draw.GlyphStyle{Color: colour, Radius: 3.5, Shape: draw.CircleGlyph{}}
	if len(shown.XYs) > fewDots {
		colour.A = 0x80
		dots.Color, dots.Radius = colour, 1.8
	}
	if k.Dashed {
		line.Dashes = []vg.Length{4, 3}
	}
	if k.Dots {
		p.Add(dots)
	} else {
		p.Add(line)
	}
	return nil
}

func styleAxis(a *plot.Axis, log bool) {
	var ticker plot.Ticker = plot.TickerFunc(roundTicks)
	if log {
		a.Scale, ticker = plot.LogScale{}, plot.LogTicks{}
	} else if scale := max(math.Abs(a.Min), math.Abs(a.Max)); a.Max-a.Min <= max(scale/1e5, 1/hugest) {
		a.Min, a.Max = a.Min-max(scale/10, 1), a.Max+max(scale/10, 1)
	}
	a.Color, a.Tick.Color, a.Tick.Label.Color = gridColour, gridColour, inkColour
	a.Tick.Label.Font.Variant, a.Tick.Label.Font.Size, a.Tick.Length = "Sans", 11, 4
	a.Tick.Marker = plot.TickerFunc(func(low, high float64) []plot.Tick {
		const mostTicks = 8
		var ticks []plot.Tick
		major := slices.DeleteFunc(ticker.Ticks(low, high), plot.Tick.IsMinor)
		for i := 0; i < len(major); i += 1 + len(major)/mostTicks {
			ticks = append(ticks, plot.Tick{Value: major[i].Value, Label: strconv.FormatFloat(major[i].Value, 'g', 7, 64)})
		}
		return ticks
	})
}

// roundTicks marks the multiples of 1, 2 or 5 times a power of ten. Those of package
// plot are fewer and may start anywhere, as in 2.5, 12.5 and 22.5.
func roundTicks(low, high float64) (ticks []plot.Tick) {
	const mostSteps = 6
	least := (high - low) / mostSteps
	power := math.Pow10(int(math.Floor(math.Log10(least))))
	steps := []float64{power, 2 * power, 5 * power, 10 * power}
	step := steps[slices.IndexFunc(steps, func(step float64) bool { return step >= least || step == 10*power })]
	for n := int(math.Ceil(low / step)); float64(n)*step <= high; n++ {
		ticks = append(ticks, plot.Tick{Value: float64(n) * step, Label: "major"})
	}
	return ticks
}

func nameTicks(a *plot.Axis, names []string) {
	const mostRunes, roomAcross = 24, 55
	var ticks plot.ConstantTicks
	for i, name := range names {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: shorten(name, mostRunes)})
		if len(name)*len(names) > roomAcross {
			a.Tick.Label.Rotation, a.Tick.Label.XAlign, a.Tick.Label.YAlign = math.Pi/3, draw.XRight, draw.YTop
		}
	}
	a.Min, a.Max, a.Tick.Marker = -1, float64(len(names))-0.5, ticks
}
