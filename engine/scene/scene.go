// Package scene is how a domain draws its world for the replay player.
//
// A scene is a few shapes in the world's own units, with x to the right and y
// upwards. The player scales them, and adds the agents' numbers and trails.
// Scenes are made only for replays, so drawing never slows a run or changes its result.
package scene

import "fmt"

// A Colour is one of the player's, which suit both light and dark pages.
type Colour uint8

// The colours. Colour(n) suits agent n, since they go round again after Grey.
const (
	Blue Colour = iota
	Orange
	Green
	Purple
	Red
	Yellow
	Grey
)

// A Kind is a sort of shape. Later kinds are drawn over earlier ones.
type Kind string

// The kinds, each made by the method of [Scene] with its name.
const (
	Area    Kind = "area"
	Box     Kind = "box"
	Disc    Kind = "disc"
	Line    Kind = "line"
	Agent   Kind = "agent"
	Message Kind = "message"
)

// A Shape is centred on X, Y and is W wide and H high. A line goes from X, Y by W, H.
type Shape struct {
	Kind       Kind
	X, Y, W, H float64
	Colour     Colour
	// Agent is an agent's number, or a message's sender. To is its receiver.
	Agent, To int
	Text      string
}

// A Board is the part of the plane that is shown.
type Board struct {
	Left, Bottom, Width, Height float64
	// Grid is the distance between its lines, or 0 for none.
	Grid float64
	// Torus joins opposite edges. Places off the board are wrapped onto it.
	Torus bool
}

// Cells returns a torus whose cells have their centres on the whole numbers from 0.
func Cells(columns, rows int) Board {
	return Board{Left: -0.5, Bottom: -0.5, Width: float64(columns), Height: float64(rows), Grid: 1, Torus: true}
}

// A Scene is one moment of an episode.
type Scene struct {
	// Board is read from an episode's first scene. Without one, the view fits the whole episode.
	Board   Board
	Shapes  []Shape
	Caption string
}

// Agent adds a numbered disc that leaves a trail. It is enlarged if its number would be too small to read.
func (s *Scene) Agent(number int, x, y, radius float64, c Colour) {
	s.Shapes = append(s.Shapes, Shape{Kind: Agent, X: x, Y: y, W: 2 * radius, H: 2 * radius, Colour: c, Agent: number})
}

// Disc adds a filled circle.
func (s *Scene) Disc(x, y, radius float64, c Colour) {
	s.Shapes = append(s.Shapes, Shape{Kind: Disc, X: x, Y: y, W: 2 * radius, H: 2 * radius, Colour: c})
}

// Box adds a filled rectangle around a centre.
func (s *Scene) Box(x, y, width, height float64, c Colour) {
	s.Shapes = append(s.Shapes, Shape{Kind: Box, X: x, Y: y, W: width, H: height, Colour: c})
}

// Area adds a pale rectangle around a centre, beneath everything else.
func (s *Scene) Area(x, y, width, height float64, c Colour) {
	s.Shapes = append(s.Shapes, Shape{Kind: Area, X: x, Y: y, W: width, H: height, Colour: c})
}

// Line adds a line between two places.
func (s *Scene) Line(x1, y1, x2, y2 float64, c Colour) {
	s.Shapes = append(s.Shapes, Shape{Kind: Line, X: x1, Y: y1, W: x2 - x1, H: y2 - y1, Colour: c})
}

// Message shows what one numbered agent says to another.
func (s *Scene) Message(from, to int, format string, args ...any) {
	s.Shapes = append(s.Shapes, Shape{Kind: Message, Agent: from, To: to, Text: fmt.Sprintf(format, args...)})
}
