package font

import (
	"fmt"
	"image"
	"slices"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// gutter keeps filtering at the border of a region from reaching its neighbour.
const gutter = 1

// arrange gives each glyph its place, and settles the atlas's size.
func (b *bake) arrange() error {
	glyphs := slices.DeleteFunc(slices.Clone(b.glyphs), func(g *glyph) bool { return g.bounds.Empty() })
	// Rows waste least when their glyphs are alike in height.
	slices.SortStableFunc(glyphs, func(a, b *glyph) int { return b.bounds.Dy() - a.bounds.Dy() })

	isAuto := b.textureSize == image.Point{}
	if used := shelve(glyphs, b.textureSize.X); !isAuto && fits(used, b.textureSize) {
		if b.trimAtlas {
			b.textureSize.Y = max(used.Y, 1)
		}
		return nil
	}
	smallest, found := shelveSmallest(glyphs)
	switch {
	case !found:
		const hint = "lower fontSize or fieldRange, or share the characters among several sidecars"
		return b.atlasFull(image.Pt(kind.MaxTextureSide, kind.MaxTextureSide), hint)
	case b.hasTextureSize && !isAuto:
		hint := fmt.Sprintf(`set importSettings.textureSize to "auto" or %d, or lower fontSize`, smallest.X)
		return b.atlasFull(b.textureSize, hint)
	}
	b.textureSize = smallest
	return nil
}

func (b *bake) atlasFull(size image.Point, hint string) error {
	name := b.Document.Source
	atlas := fmt.Sprintf("an atlas of %d×%d", size.X, size.Y)
	actual := fmt.Sprintf("%d at size %g, which do not", len(b.glyphs), b.fontSize)
	return pack.Fault(diag.FontAtlasFull, name, "glyphs that fit "+atlas, actual, hint).
		Saying("the %d glyphs of %s do not fit %s at size %g", len(b.glyphs), name, atlas, b.fontSize)
}

func fits(used, size image.Point) bool { return used.X <= size.X && used.Y <= size.Y }

// shelveSmallest places glyphs in the smallest square that holds them and whose side is a power of two.
// It returns that side as the width, and the height that they use.
func shelveSmallest(glyphs []*glyph) (size image.Point, found bool) {
	for side := 64; side <= kind.MaxTextureSide; side *= 2 {
		if used := shelve(glyphs, side); fits(used, image.Pt(side, side)) {
			return image.Pt(side, max(used.Y, 1)), true
		}
	}
	return image.Point{}, false
}

// shelve places glyphs in rows of a width, and returns the size that they cover.
func shelve(glyphs []*glyph, width int) (used image.Point) {
	var next image.Point
	for _, g := range glyphs {
		if next.X+g.bounds.Dx() > width {
			next = image.Pt(0, used.Y+gutter)
		}
		g.place = next
		end := next.Add(g.bounds.Size())
		used = image.Pt(max(used.X, end.X), max(used.Y, end.Y))
		next.X = end.X + gutter
	}
	return used
}
