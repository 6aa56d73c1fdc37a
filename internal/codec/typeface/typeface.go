// Package typeface reads the outlines and advances of TrueType and OpenType fonts, and of their collections.
package typeface

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// maxGlyphWork bounds the points and parts, or the instructions, of one glyph. Glyphs nest, so a few bytes can ask for billions.
const maxGlyphWork = 1 << 17

var errGlyphWork = fmt.Errorf("a glyph of more than %d points or instructions", maxGlyphWork)

// An UnsupportedError describes a file that is not a font with outlines that can be read. Other errors mean damage.
type UnsupportedError string

func (e UnsupportedError) Error() string { return string(e) }

// A FaceCountError is the number of faces in a file that lacks the one asked for.
type FaceCountError int

func (e FaceCountError) Error() string { return fmt.Sprintf("a file of %d faces", int(e)) }

// A Face is one font of a file. It is safe for concurrent use.
type Face struct {
	// UnitsPerEm is the font's size, in the units of every other length.
	UnitsPerEm           int
	Ascender, LineHeight int
	// InCollection is set if the file has other faces.
	InCollection bool

	tables  tables
	font    *sfnt.Font
	compact *compactFont // nil for TrueType outlines
}

// Open reads a face of a font file.
func Open(data []byte, index int) (*Face, error) {
	offsets, err := faceOffsets(data)
	if err != nil {
		return nil, err
	} else if index >= len(offsets) {
		return nil, FaceCountError(len(offsets))
	}
	t, err := readTables(data, offsets[index])
	f := &Face{InCollection: len(offsets) > 1, tables: t}
	switch {
	case err != nil:
	case t["CFF "] != nil:
		f.compact, err = parseCompact(t["CFF "])
	case t["CFF2"] != nil:
		err = UnsupportedError("a variable font with CFF2 outlines")
	case len(t["glyf"]) == 0:
		err = UnsupportedError("a font with no outlines, such as one of bitmaps")
	}
	if err != nil {
		return nil, err
	}
	if f.font, err = sfnt.Parse(t.essentials()); err != nil {
		return nil, reworded(err)
	}
	f.UnitsPerEm = int(f.font.UnitsPerEm())
	f.Ascender, f.LineHeight = t.lineMetrics()
	return f, nil
}

func reworded(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(strings.TrimPrefix(err.Error(), "sfnt: "))
}

// A GlyphID is a glyph's position in its face. 0 stands for the characters that the face lacks.
type GlyphID = sfnt.GlyphIndex

// Lookup returns the glyph of a character.
func (f *Face) Lookup(char rune) (GlyphID, error) {
	id, err := f.font.GlyphIndex(nil, char)
	return id, reworded(err)
}

// unscaled is the size at which sfnt gives font units, and so does not round.
func (f *Face) unscaled() fixed.Int26_6 { return fixed.Int26_6(f.UnitsPerEm) }

// Advance returns how far a glyph moves the pen.
func (f *Face) Advance(id GlyphID) (int, error) {
	advance, err := f.font.GlyphAdvance(nil, id, f.unscaled(), font.HintingNone)
	return int(advance), reworded(err)
}

// A Point is relative to the pen on the baseline, with Y growing upward.
type Point struct{ X, Y float64 }

// A Segment starts a contour at its one point, or is a Bézier curve from the end of the one before.
type Segment struct {
	Starts bool
	Count  int
	Points [3]Point
}

// Outline returns a glyph's contours, without hinting, and for a variable font
// those of the default instance. Each closes with a straight line.
func (f *Face) Outline(id GlyphID) ([]Segment, error) {
	if f.compact != nil {
		return f.compact.outline(int(id))
	}
	if f.tables.workLeft(int(id), maxGlyphWork, 0) < 0 {
		return nil, errGlyphWork
	}
	loaded, err := f.font.LoadGlyph(nil, id, f.unscaled(), nil)
	segments := make([]Segment, len(loaded))
	for i, from := range loaded {
		segments[i] = Segment{Starts: from.Op == sfnt.SegmentOpMoveTo, Count: max(int(from.Op), 1)} // a curve's Op is its degree
		for j, p := range from.Args {
			segments[i].Points[j] = Point{float64(p.X), float64(-p.Y)}
		}
	}
	return segments, reworded(err)
}

// workLeft takes the points and parts of a TrueType glyph from a budget, and stops once that is negative.
func (t tables) workLeft(id, budget, depth int) int {
	const maxDepth = 8 // sfnt refuses any deeper
	const wordOffsets, oneScale, moreParts, twoScales, matrix = 0x01, 0x08, 0x20, 0x40, 0x80
	size := t.locationSize()
	locations := readerAt(t["loca"], id*size)
	start, end := locations.unsigned(size)*(4/size), locations.unsigned(size)*(4/size)
	if start == end || depth > maxDepth {
		return budget
	}
	glyph := readerAt(t["glyf"], start)
	contours := glyph.int16()
	glyph.take(8)
	if contours >= 0 {
		glyph.take(2 * (contours - 1))
		return budget - contours - glyph.unsigned(2)
	}
	for flags := moreParts; flags&moreParts != 0 && budget >= 0; {
		flags = glyph.unsigned(2)
		budget = t.workLeft(glyph.unsigned(2), budget-1, depth+1)
		glyph.take(2 << (flags & wordOffsets))
		switch {
		case flags&oneScale != 0:
			glyph.take(2)
		case flags&twoScales != 0:
			glyph.take(4)
		case flags&matrix != 0:
			glyph.take(8)
		}
	}
	return budget
}
