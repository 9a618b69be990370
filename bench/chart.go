package bench

import (
	"errors"
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

const chartWidth, chartMargins, barHeight, labelGap = 560, 50, 16, 4

// longestBar leaves room to tell the small ratios apart. A greater one is cut short, and keeps its label.
const longestBar = 25

// SaveChart draws a bar for each row that has a peer: the median ratio of Pounce's first
// setup that ran. The file's extension, such as .svg or .png, picks the format.
func SaveChart(path string, results []Result) error {
	var rows []string
	var lengths plotter.Values
	var ends plotter.XYLabels
	for _, r := range slices.Backward(results) {
		ours := slices.IndexFunc(r.Contenders, func(e Entry) bool { return !e.IsPeer && e.Failure == "" })
		if ours < 0 || r.Contenders[ours].Name == r.Against {
			continue
		}
		ratio := r.Contenders[ours].Ratio.Median
		length := min(ratio, longestBar)
		ends.XYs = append(ends.XYs, plotter.XY{X: length, Y: float64(len(rows))})
		ends.Labels = append(ends.Labels, fmt.Sprintf("%.1f × %s", ratio, r.Against))
		rows, lengths = append(rows, r.Row), append(lengths, length)
	}
	if len(rows) == 0 {
		return errors.New("no row has a peer, so there is no ratio to chart")
	}
	bars, err := plotter.NewBarChart(lengths, barHeight*0.7)
	if err != nil {
		return err
	}
	labels, err := plotter.NewLabels(ends)
	if err != nil {
		return err
	}
	bars.Horizontal, bars.Color, bars.LineStyle.Width = true, color.NRGBA{0x2f, 0x7d, 0xe1, 0xff}, 0
	labels.Offset.X = labelGap
	sans := font.Font{Typeface: "Liberation", Variant: "Sans", Size: 9}
	for i := range labels.TextStyle {
		labels.TextStyle[i].Font, labels.TextStyle[i].YAlign = sans, text.YCenter
	}
	p := plot.New()
	p.Add(bars, labels)
	p.NominalY(rows...)
	p.X.Label.Text = "Pounce's speed as a multiple of the peer's, by CPU time"
	p.X.Label.TextStyle.Font, p.X.Tick.Label.Font, p.Y.Tick.Label.Font = sans, sans, sans
	p.Y.Min, p.Y.Max = -0.5, float64(len(rows))-0.5
	return p.Save(chartWidth, vg.Length(chartMargins+barHeight*len(rows)), path)
}
