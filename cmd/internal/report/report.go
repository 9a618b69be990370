// Package report makes the page that 'pounce report' writes.
//
// The page is one file that loads nothing. Text that it is given stays text,
// and its size has a bound that no run, program or episode can exceed.
package report

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"slices"
	"strings"
)

// The bounds on a page. Graphs, trees and replays have their own.
const (
	maxGraphs    = 80
	maxListings  = 32
	maxLines     = 300 // of a listing, or of a table
	maxLineRunes = 2000
	maxNameRunes = 80
)

// A Page is a report. Parts that are empty are left out.
type Page struct {
	Title, About string
	// Notes say what is missing, and why.
	Notes    []string
	Figures  []Figure
	Tables   []Table
	Replays  []Replay
	Graphs   []Graph
	Listings []Listing
	// Front is the formulas of a fit, from the smallest.
	Front    []Formula
	Backends []Share
	// Settings are shown as they are.
	Settings string
}

// A Figure is one of the results at the top of the page.
type Figure struct{ Name, Value string }

// A Table is a study's. Its first row is the headings, and a cell may have several lines.
type Table struct {
	Title string
	Rows  [][]string
	// Prose says that the cells are sentences, which may be broken.
	Prose bool
}

// A Listing is one tree of a program, and the code that it comes to.
type Listing struct {
	Heading, Size string
	Tree          *Node
	Code          string
	// Wraps says that the code is a formula, whose line may be broken anywhere.
	Wraps bool
}

// A Formula is a row of the table of a fit's front.
type Formula struct {
	Size              int
	Train, Test, Text string
	Chosen            bool
}

// A Share is the part of the executions that fell to a back end.
type Share struct {
	Name, Percent string
	Fraction      float64
}

//go:embed page.html page.css player.js
var files embed.FS

// HTML returns the page.
func (p Page) HTML() ([]byte, error) {
	p.Graphs = first(p.Graphs, maxGraphs, "graphs", &p.Notes)
	p.Listings = first(p.Listings, maxListings, "trees", &p.Notes)
	p.Front = first(p.Front, maxLines, "formulas", &p.Notes)
	page, err := template.New("page.html").Funcs(template.FuncMap{
		"name": shortName, "lines": shortLines, "plot": Graph.svg, "outline": outline,
		"style":  func() (template.CSS, error) { return asset[template.CSS]("page.css") },
		"script": func() (template.JS, error) { return asset[template.JS]("player.js") },
	}).ParseFS(files, "page.html")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, p)
	return out.Bytes(), err
}

func asset[T ~string](name string) (T, error) {
	text, err := files.ReadFile(name)
	return T(text), err
}

// first returns the most that a page holds of something, and notes if there was more.
func first[T any](all []T, most int, what string, notes *[]string) []T {
	if len(all) <= most {
		return all
	}
	*notes = append(slices.Clip(*notes), fmt.Sprintf("Only the first %d of %d %s are shown.", most, len(all), what))
	return all[:most]
}

func shorten(text string, runes int) string {
	if short := fmt.Sprintf("%.*s", runes, text); len(short) < len(text) {
		return short + "…"
	}
	return text
}

func shortName(text string) string { return shorten(text, maxNameRunes) }

func shortLines(text string) string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	if len(lines) > maxLines {
		lines = append(lines[:maxLines], fmt.Sprintf("… and %d more lines", len(lines)-maxLines))
	}
	for i, line := range lines {
		lines[i] = shorten(line, maxLineRunes)
	}
	return shorten(strings.Join(lines, "\n"), 20*maxLineRunes)
}
