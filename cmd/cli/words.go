package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/pounce-gp/pounce/engine"
)

// describe words a score on a number of cases.
func describe(m *engine.Measures, s engine.Score, cases int) string {
	text := fmt.Sprintf("%s %.6g", m.FitnessName(), s.Fitness)
	if m.Extra != "" {
		text += fmt.Sprintf(", %s %.4g", m.Extra, s.Extra)
	}
	if m.Hits != "" {
		text = fmt.Sprintf("%s %s of %s, %s", m.Hits, humanize.Comma(int64(s.Hits)), humanize.Comma(int64(cases)), text)
	}
	return text
}

func counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(n) + " " + noun
}

// brief gives a rate as 950, 12.3k or 1.23M.
func brief(x float64) string {
	scaled, prefix := humanize.ComputeSI(x)
	if x < 1 {
		scaled, prefix = x, ""
	}
	if scaled >= 100 {
		return fmt.Sprintf("%.0f%s", scaled, prefix)
	}
	return fmt.Sprintf("%.3g%s", scaled, prefix)
}

func percent(part, whole int64) string {
	share := 100 * float64(part) / float64(whole)
	if share < 0.1 {
		return "under 0.1%"
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", share), ".0") + "%"
}

// roughly words a number of seconds.
func roughly(seconds float64) string {
	const hour, day = 60 * 60, 24 * 60 * 60
	switch {
	case seconds >= 2*day:
		return fmt.Sprintf("%.0f days", seconds/day)
	case seconds >= hour:
		return fmt.Sprintf("%dh%02dm", int(seconds/hour), int(seconds)%hour/60)
	}
	return (time.Duration(seconds+0.5) * time.Second).String()
}

func clip(text string, width int) string {
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return text
}
