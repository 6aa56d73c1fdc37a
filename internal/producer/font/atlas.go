package font

import (
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/pack"
)

// gutter keeps filtering at the border of a region from reaching its neighbour.
const gutter = 1

// arrange gives each glyph its place, and settles the atlas's size.
func (b *bake) arrange(context.Context) error {
	tallestFirst := slices.DeleteFunc(slices.Clone(b.glyphs), func(g *glyph) bool { return g.bounds.Empty() })
	slices.SortStableFunc(tallestFirst, func(a, b *glyph) int { return b.bounds.Dy() - a.bounds.Dy() })
	if b.textureSize != (image.Point{}) && fits(shelve(tallestFirst, b.textureSize.X), b.textureSize) {
		return nil
	}
	expected, hint := fmt.Sprintf("%d×%[1]d", kind.MaxTextureSide), "lower fontSize or fieldRange, or share the characters among several sidecars"
	for side := 64; side <= kind.MaxTextureSide; side *= 2 {
		used := shelve(tallestFirst, side)
		if !fits(used, image.Pt(side, side)) {
			continue
		} else if b.textureSize == (image.Point{}) {
			b.textureSize = image.Pt(side, max(used.Y, 1))
			return nil
		}
		expected, hint = fmt.Sprintf("%d×%d", b.textureSize.X, b.textureSize.Y), fmt.Sprintf(`set importSettings.textureSize to "auto" or %d, or lower fontSize`, side)
		break
	}
	return pack.Fault(pack.CodeFontAtlasFull, b.Document.Source, "glyphs that fit an atlas of "+expected, fmt.Sprintf("%d at size %g, which do not", len(b.glyphs), b.fontSize), hint)
}

func fits(used, size image.Point) bool { return used.X <= size.X && used.Y <= size.Y }

// shelve places glyphs in rows of a width, and returns the size that they cover.
func shelve(glyphs []*glyph, width int) (used image.Point) {
	var next image.Point
	for _, g := range glyphs {
		if next.X+g.bounds.Dx() > width {
			next = image.Pt(0, used.Y+gutter)
		}
		end := next.Add(g.bounds.Size())
		g.place, next.X, used = next, end.X+gutter, image.Pt(max(used.X, end.X), max(used.Y, end.Y))
	}
	return used
}
