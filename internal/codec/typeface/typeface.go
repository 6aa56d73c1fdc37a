// Package typeface reads the outlines and metrics of TrueType and OpenType fonts, their collections and web fonts.
//
// It reads TrueType, CFF and CFF2 outlines, without hinting, at any instance of a variable font. Only the character
// map is left to a library: those that read variations let the compiler fuse products with sums, so their outlines
// differ between processors. Here each floating-point product is converted, and the results are the same everywhere.
//
// No file makes it panic, and the work for one glyph is bounded. Errors are noun phrases, such as "a damaged CFF
// table", for the caller to put in a sentence.
package typeface

import (
	"errors"
	"fmt"

	"github.com/packcook/packcook/internal/codec/cursor"
)

// maxGlyphWork bounds the points and parts, or the instructions, of one glyph.
// Glyphs nest, so a few bytes can ask for billions.
const maxGlyphWork = 1 << 17

var errGlyphWork = fmt.Errorf("a glyph of more than %d points or instructions", maxGlyphWork)

// An UnsupportedError describes a file that is not a font with outlines that can be read. Other errors mean damage.
type UnsupportedError string

func (e UnsupportedError) Error() string { return string(e) }

// A FaceCountError is the number of faces in a file that lacks the one asked for.
type FaceCountError int

func (e FaceCountError) Error() string { return fmt.Sprintf("a file of %d faces", int(e)) }

// A Face is one font of a file, at one instance. It refers to the file's bytes, and is safe for concurrent use.
type Face struct {
	// UnitsPerEm is the font's size, in the units of every other length.
	UnitsPerEm int
	// InCollection is set if the file has other faces.
	InCollection bool
	// Axes are those of a variable font.
	Axes []Axis

	tables     tables
	characters characterMap
	// compact is nil for TrueType outlines.
	compact *compactFont
	instance
}

// A GlyphID is a glyph's position in its face. 0 stands for the characters that the face lacks.
type GlyphID uint16

// A Point is relative to the pen on the baseline, with Y growing upward.
type Point struct {
	X, Y float64
}

func (p Point) plus(q Point) Point  { return Point{X: p.X + q.X, Y: p.Y + q.Y} }
func (p Point) minus(q Point) Point { return Point{X: p.X - q.X, Y: p.Y - q.Y} }

func (p Point) times(factor float64) Point {
	return Point{X: float64(p.X * factor), Y: float64(p.Y * factor)}
}

// A matrix is a linear map, given by where it takes the two axes.
type matrix struct {
	xAxis, yAxis Point
}

var identity = matrix{xAxis: Point{X: 1}, yAxis: Point{Y: 1}}

func (m matrix) apply(p Point) Point { return m.xAxis.times(p.X).plus(m.yAxis.times(p.Y)) }

// A Segment starts a contour at its one point, or is a Bézier curve of Count points from the end of the one before.
type Segment struct {
	Starts bool
	Count  int
	Points [3]Point
}

// Open reads a face of a font file. A variable font is at its Regular instance.
func Open(data []byte, index int) (*Face, error) {
	found, faces, err := tablesOfFace(data, index)
	if err != nil {
		return nil, err
	}
	f := &Face{InCollection: faces > 1, tables: found}
	if f.compact, err = f.tables.compactOutlines(); err != nil {
		return nil, err
	}
	f.UnitsPerEm = cursor.At(f.tables["head"], 18).Unsigned(2)
	if f.UnitsPerEm == 0 {
		return nil, errors.New("a font whose head table is missing or damaged")
	}
	if f.characters, err = readCharacterMap(f.tables["cmap"]); err != nil {
		return nil, err
	}
	if f.Axes, err = f.tables.axes(); err != nil {
		return nil, err
	}
	return f.At(nil)
}

// compactOutlines returns nil for a font that has TrueType outlines.
func (t tables) compactOutlines() (*compactFont, error) {
	switch {
	case t["CFF "] != nil:
		return parseCompact(t["CFF "], false)
	case t["CFF2"] != nil:
		return parseCompact(t["CFF2"], true)
	case len(t["glyf"]) == 0:
		return nil, UnsupportedError("a font with no outlines, such as one of bitmaps")
	}
	return nil, nil
}

// Outline returns a glyph's contours. Each closes with a straight line.
func (f *Face) Outline(id GlyphID) ([]Segment, error) {
	if f.compact != nil {
		return f.compact.outline(int(id), f.outlineDeltas)
	}
	glyph, err := f.trueTypeGlyph(id)
	if err != nil {
		return nil, err
	}
	return glyph.segments(), nil
}
