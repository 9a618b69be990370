package report

import (
	"strconv"

	"github.com/pounce-gp/pounce/engine/scene"
)

// The bounds on replays.
const (
	// MaxReplays is how many cases a page should be given.
	MaxReplays = 12
	maxFrames  = 2001
	maxSpans   = 6000
)

// A Replay is an episode as the player reads it. A shape that stays as it is
// from one frame to the next is kept once.
type Replay struct {
	Name     string      `json:"name"`
	Outcome  string      `json:"outcome"`
	Board    scene.Board `json:"board"`
	Captions []string    `json:"captions"` // one for each frame
	Spans    []span      `json:"spans"`

	showing map[scene.Shape]int // the spans of the latest frame
}

// A span is a shape and the frames that it is in.
type span struct {
	Kind   scene.Kind   `json:"kind"`
	Frames [2]int       `json:"frames"` // the first and the last
	Place  [4]float64   `json:"at"`
	Colour scene.Colour `json:"colour,omitempty"`
	Agent  int          `json:"agent,omitempty"`
	To     int          `json:"to,omitempty"`
	Text   string       `json:"text,omitempty"`
}

// Record adds a frame, and reports whether there is room for another.
func (r *Replay) Record(s *scene.Scene) bool {
	frame := len(r.Captions)
	if b := s.Board; frame == 0 && drawable(b.Left, b.Bottom, b.Width, b.Height, b.Grid) {
		r.Board = b
	}
	r.Captions = append(r.Captions, shortName(s.Caption))
	showing := map[scene.Shape]int{}
	for _, shape := range s.Shapes {
		if _, isTwin := showing[shape]; isTwin || !drawable(shape.X, shape.Y, shape.W, shape.H) {
			continue
		}
		if i, stays := r.showing[shape]; stays {
			r.Spans[i].Frames[1], showing[shape] = frame, i
		} else if len(r.Spans) < maxSpans {
			showing[shape] = len(r.Spans)
			r.Spans = append(r.Spans, span{
				Kind: shape.Kind, Frames: [2]int{frame, frame}, Place: [4]float64{rounded(shape.X), rounded(shape.Y), rounded(shape.W), rounded(shape.H)},
				Colour: shape.Colour, Agent: shape.Agent, To: shape.To, Text: shortName(shape.Text),
			})
		}
	}
	r.showing = showing
	return frame+1 < maxFrames && len(r.Spans)+len(s.Shapes) <= maxSpans
}

// rounded drops digits that no screen could show.
func rounded(x float64) float64 {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 7, 64), 64) // any formatted number parses
	return short
}
