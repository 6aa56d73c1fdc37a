package font

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"strings"
	"unicode"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/codec/msdf"
	"github.com/packcook/packcook/internal/codec/typeface"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
)

// A bake is one font on its way to an atlas.
type bake struct {
	*producer.Job
	settings
	face   *typeface.Face
	glyphs []*glyph
	atlas  *image.NRGBA
}

type glyph struct {
	id    typeface.GlyphID
	chars []rune // several can share a glyph
	// advance is in font units.
	advance int
	// bounds are texels from the pen, with Y growing downward.
	bounds image.Rectangle
	// place is the top left of its region in the atlas.
	place image.Point
}

// texels scales a length in font units.
func (b *bake) texels(units float64) float64 { return units * b.fontSize / float64(b.face.UnitsPerEm) }

func describe(char rune) string { return fmt.Sprintf("%#U", char) }

// choose finds the glyphs of the character set.
func (b *bake) choose(context.Context) error {
	byID := map[typeface.GlyphID]*glyph{}
	for code, level := range b.charset {
		if level == unwanted {
			continue
		}
		id, err := b.face.Lookup(rune(code))
		if err != nil {
			return b.glyphFault(rune(code), err)
		} else if id == 0 {
			continue
		}
		if byID[id] == nil {
			byID[id] = &glyph{id: id}
			b.glyphs = append(b.glyphs, byID[id])
		}
		byID[id].chars = append(byID[id].chars, rune(code))
	}
	return nil
}

// reportMissing counts a blank glyph as missing where it should show, as it is in a font whose pictures are in colour tables.
func (b *bake) reportMissing(context.Context) error {
	unmet, met := slices.Clone(b.charset), false
	for _, g := range b.glyphs {
		for _, char := range g.chars {
			if !g.bounds.Empty() || !unicode.In(char, unicode.Letter, unicode.Number, unicode.Punct, unicode.Symbol) {
				unmet[char], met = unwanted, true
			}
		}
	}
	var missing []rune
	for code, level := range unmet {
		if level == needed {
			missing = append(missing, rune(code))
		}
	}
	const hint = "correct the character set in importSettings, or use another font; the engine draws nothing for a character with no outline"
	if !met {
		return pack.Fault(pack.CodeFontGlyphs, b.Document.Source, "outlines for the character set", "none", hint)
	} else if len(missing) > 0 {
		b.Checker.Add(pack.Fault(pack.CodeFontGlyphs, b.Document.Source, "an outline for each character", "none for "+listed(missing), hint).AsWarning(), b.Checker.Anchor)
	}
	return nil
}

func listed(chars []rune) string {
	const shown = 8
	var names []string
	for _, char := range chars[:min(len(chars), shown)] {
		names = append(names, describe(char))
	}
	if len(chars) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(chars)-shown))
	}
	return strings.Join(names, ", ")
}

func (b *bake) glyphFault(char rune, err error) error {
	return unreadable(b.Document.Source+": "+describe(char), err, "restore the file, leave the character out, or for a large glyph lower fontSize")
}

// eachPath works on every glyph's outline. They are read anew each time, since
// those of a large font would take more memory than its atlas. The error is
// that of the first glyph which fails, whatever the timing.
func (b *bake) eachPath(ctx context.Context, work func(*glyph, *msdf.Path) error) error {
	const batch = 256 // bounds the work that is done after a failure
	for start := 0; start < len(b.glyphs); start += batch {
		var faults [batch]error
		interruption := parallel.Do(ctx, b.Cores(), min(batch, len(b.glyphs)-start), func(i int) {
			g := b.glyphs[start+i]
			path, err := b.path(g.id)
			if err == nil {
				err = work(g, path)
			}
			if err != nil {
				faults[i] = b.glyphFault(g.chars[0], err)
			}
		})
		if err := cmp.Or(interruption, cmp.Or(faults[:]...)); err != nil {
			return err
		}
	}
	return nil
}

func (b *bake) path(id typeface.GlyphID) (*msdf.Path, error) {
	segments, err := b.face.Outline(id)
	path := new(msdf.Path)
	for _, segment := range segments {
		var points [3]msdf.Point
		for i, p := range segment.Points {
			points[i] = msdf.Point{X: b.texels(p.X), Y: -b.texels(p.Y)}
		}
		if segment.Starts {
			path.MoveTo(points[0])
		} else {
			path.CurveTo(points[:segment.Count]...)
		}
	}
	return path, err
}

func (b *bake) measure(ctx context.Context) error {
	return b.eachPath(ctx, func(g *glyph, path *msdf.Path) (err error) {
		if g.advance, err = b.face.Advance(g.id); err == nil {
			g.bounds, err = path.Bounds(b.fieldRange)
		}
		return err
	})
}

func (b *bake) draw(ctx context.Context) error {
	// The face holds a copy of the source's tables.
	if err := b.Reserve(ctx, 2*int64(len(b.Source))+4*int64(b.textureSize.X)*int64(b.textureSize.Y)); err != nil {
		return err
	}
	b.atlas = image.NewNRGBA(image.Rectangle{Max: b.textureSize})
	return b.eachPath(ctx, func(g *glyph, path *msdf.Path) error { return path.Draw(b.atlas, g.place, b.fieldRange) })
}
