package font

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/packcook/packcook/internal/codec/msdf"
	"github.com/packcook/packcook/internal/codec/typeface"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
)

// A glyph is one picture in the atlas.
type glyph struct {
	id typeface.GlyphID
	// chars are the wanted characters that the font draws with it.
	chars []rune
	// advance is in font units.
	advance float64
	// zoom is how many texels of the atlas stand for one of the metrics. It is above 1 only for a thin glyph.
	zoom int
	// bounds are the atlas's texels from the pen, with Y growing downward. They are empty for a blank glyph.
	bounds image.Rectangle
	// place is the top left of its region in the atlas.
	place image.Point
}

// findGlyphs finds and measures the glyphs of the character set.
func (b *bake) findGlyphs(ctx context.Context) error {
	if !b.hasCharset {
		if err := b.chooseDefaultSet(); err != nil {
			return err
		}
	}
	if err := b.lookUp(); err != nil {
		return err
	}
	if err := eachGlyph(ctx, b.Cores(), b.Document.Source, b.glyphs, b.measure); err != nil {
		return err
	}
	return b.reportMissing()
}

func (b *bake) lookUp() error {
	byID := map[typeface.GlyphID]*glyph{}
	for code, level := range b.charset {
		if level == unwanted {
			continue
		}
		char := rune(code)
		id, err := b.face.Lookup(char)
		if err != nil {
			return glyphFault(b.Document.Source, char, err)
		}
		if id == 0 {
			continue
		}
		if byID[id] == nil {
			byID[id] = &glyph{id: id}
			b.glyphs = append(b.glyphs, byID[id])
		}
		byID[id].chars = append(byID[id].chars, char)
	}
	return nil
}

func (b *bake) measure(g *glyph) error {
	path, err := trace(b.face, g.id, b.fontSize)
	if err != nil {
		return err
	}
	if g.advance, err = b.face.Advance(g.id); err != nil {
		return err
	}
	if g.bounds, err = path.Bounds(b.fieldRange); err != nil {
		return err
	}
	g.zoom = b.zoomFor(path, g.bounds)
	if g.zoom == 1 {
		return nil
	}
	if path, err = b.traceZoomed(g); err != nil {
		return err
	}
	g.bounds, err = path.Bounds(b.fieldRange)
	return err
}

const (
	// thinnestStroke is the mean width, in texels, below which strokes start to break up between the texels of a field.
	thinnestStroke = 1.4
	maxZoom        = 4
)

// zoomFor gives a thin glyph more texels, unless the sidecar says how many there are. The engine sizes a glyph by its
// metrics and not by its region, so the text stays the same size.
func (b *bake) zoomFor(path *msdf.Path, bounds image.Rectangle) int {
	hasFixedAtlas := b.hasTextureSize && b.textureSize != image.Point{}
	if b.hasFontSize || hasFixedAtlas || bounds.Empty() {
		return 1
	}
	reach := max(-bounds.Min.X, -bounds.Min.Y, bounds.Max.X, bounds.Max.Y)
	wanted := math.Ceil(min(thinnestStroke/path.MeanStroke(), maxZoom))
	return max(min(int(wanted), msdf.MaxCoordinate/reach), 1)
}

func (b *bake) traceZoomed(g *glyph) (*msdf.Path, error) {
	return trace(b.face, g.id, b.fontSize*float64(g.zoom))
}

// trace returns a glyph's outline at a size, in texels. Outlines are read again for each use, since those of a large
// font would take more memory than its atlas.
func trace(face *typeface.Face, id typeface.GlyphID, size float64) (*msdf.Path, error) {
	segments, err := face.Outline(id)
	if err != nil {
		return nil, err
	}
	path := new(msdf.Path)
	for _, segment := range segments {
		var points [3]msdf.Point
		for i, p := range segment.Points {
			points[i] = msdf.Point{X: texels(face, p.X, size), Y: -texels(face, p.Y, size)}
		}
		if segment.Starts {
			path.MoveTo(points[0])
		} else {
			path.CurveTo(points[:segment.Count]...)
		}
	}
	return path, nil
}

// texels scales a length in font units.
func texels(face *typeface.Face, units, size float64) float64 {
	return units * size / float64(face.UnitsPerEm)
}

// eachGlyph works on glyphs in parallel. The error is that of the first glyph which fails, whatever the timing.
func eachGlyph(ctx context.Context, cores int, fontName string, glyphs []*glyph, work func(*glyph) error) error {
	const batchSize = 256 // It bounds the work that is done after a failure.
	for batch := range slices.Chunk(glyphs, batchSize) {
		faults := make([]error, len(batch))
		interruption := parallel.Do(ctx, cores, len(batch), func(i int) {
			if err := work(batch[i]); err != nil {
				faults[i] = glyphFault(fontName, batch[i].chars[0], err)
			}
		})
		if err := cmp.Or(interruption, cmp.Or(faults...)); err != nil {
			return err
		}
	}
	return nil
}

func glyphFault(fontName string, char rune, err error) error {
	const hint = "restore the file, leave the character out, or for a large glyph lower fontSize"
	return unreadable(fmt.Sprintf("%#U of %s", char, fontName), err, hint)
}

// shows reports whether a glyph serves a character. A blank one does not if the character should be seen,
// as in a font whose pictures lie in colour tables.
func (g *glyph) shows(char rune) bool {
	return !g.bounds.Empty() || !unicode.In(char, unicode.Letter, unicode.Number, unicode.Punct, unicode.Symbol)
}

// reportMissing warns of needed characters that the font lacks, and fails if it has none of those that are wanted.
func (b *bake) reportMissing() error {
	unmet := slices.Clone(b.charset)
	showsAny := false
	for _, g := range b.glyphs {
		for _, char := range g.chars {
			if g.shows(char) {
				unmet[char] = unwanted
				showsAny = true
			}
		}
	}
	const hint = "correct the character set in importSettings, or use another font; " +
		"the engine draws nothing for a character with no outline"
	name := b.Document.Source
	if !showsAny {
		fault := pack.Fault(diag.FontGlyphs, name, "outlines for the character set", "none", hint)
		return fault.Saying("%s has no outline for any character of the set", name)
	}

	var missing []rune
	for code, level := range unmet {
		if level == needed {
			missing = append(missing, rune(code))
		}
	}
	if len(missing) > 0 {
		list := listChars(missing)
		fault := pack.Fault(diag.FontGlyphs, name, "an outline for each character", "none for "+list, hint)
		b.Checker.Add(fault.AsWarning().Saying("%s has no outline for %s", name, list), b.Checker.Anchor)
	}
	return nil
}

func listChars(chars []rune) string {
	const shown = 8
	var names []string
	for _, char := range chars[:min(len(chars), shown)] {
		names = append(names, fmt.Sprintf("%#U", char))
	}
	if len(chars) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(chars)-shown))
	}
	return strings.Join(names, ", ")
}
