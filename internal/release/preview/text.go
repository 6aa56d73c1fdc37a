package preview

import (
	"errors"
	"image"
	"math"
	"slices"
	"strconv"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// maxLineWidth is the most pixels of a line of text that are drawn.
const maxLineWidth = 8192

// A Font is a shipped font with its atlas.
type Font struct {
	glyphs map[rune]glyph
	atlas  *image.NRGBA
	// lineHeight and base are in the units of the glyphs' metrics, and fieldRange is in texels.
	lineHeight, base, fieldRange float64
}

type glyph struct {
	advance, left, descent, width, height float64
	region                                image.Rectangle
}

// OpenFont reads a loaded font.
func OpenFont(r *release.Release, a *release.Asset) (*Font, error) {
	shipped, err := r.Shipped(a)
	if err != nil {
		return nil, err
	}
	guid, _ := pack.ParseGUID(shipped.Payload.Get("atlasGuid").Text())
	atlasAsset := r.Lookup(guid)
	if a.Kind != kind.Font || atlasAsset == nil {
		return nil, errors.New("it has no atlas in this catalog")
	}
	atlas, err := OpenTexture(r, atlasAsset)
	if err != nil {
		return nil, err
	}
	common := shipped.Payload.Get("common")
	f := &Font{
		glyphs:     map[rune]glyph{},
		lineHeight: number(common, "lineHeight"),
		base:       number(common, "base"),
		fieldRange: number(common, "distanceRange"),
	}
	if f.atlas, err = atlas.Level(0, 0); err != nil {
		return nil, err
	}
	for key, metrics := range shipped.Payload.Get("glyphs").Members() {
		codePoint, _ := strconv.Atoi(key) // The font has passed the checks of its kind.
		f.glyphs[rune(codePoint)] = glyphOf(metrics)
	}
	return f, nil
}

func number(object jsondoc.Value, name string) float64 {
	value, _ := object.Get(name).Float()
	return value
}

func glyphOf(metrics jsondoc.Value) glyph {
	region := metrics.Get("region")
	corner := image.Pt(int(number(region, "x")), int(number(region, "y")))
	return glyph{
		advance: number(metrics, "advance"),
		left:    number(metrics, "bearingX"),
		descent: number(metrics, "bearingY"),
		width:   number(metrics.Get("size"), "w"),
		height:  number(metrics.Get("size"), "h"),
		region:  image.Rectangle{Max: image.Pt(int(number(region, "w")), int(number(region, "h")))}.Add(corner),
	}
}

// Characters returns all that the font has, in order.
func (f *Font) Characters() string {
	var all []rune
	for character := range f.glyphs {
		all = append(all, character)
	}
	slices.Sort(all)
	return string(all)
}

// Sample returns two characters that stand for the font.
func (f *Font) Sample() string {
	if _, isLatin := f.glyphs['a']; isLatin {
		return "Aa"
	}
	all := []rune(f.Characters())
	return string(all[len(all)/2:][:min(2, len(all)-len(all)/2)])
}

// Line draws a text in black on white, as the engine lays it out, some pixels high. What the font lacks is left out.
func (f *Font) Line(text string, height int) *image.NRGBA {
	scale := float64(height) / max(f.lineHeight, 1e-6)
	margin := float64(height) / 8
	width := 2 * margin
	for _, character := range text {
		width += f.glyphs[character].advance * scale
	}
	line := image.NewNRGBA(image.Rect(0, 0, int(min(max(width, 1), maxLineWidth)), height+int(2*margin)))
	for i := range line.Pix {
		line.Pix[i] = 255
	}
	pen := margin
	for _, character := range text {
		g := f.glyphs[character]
		f.stamp(line, g, pen+g.left*scale, margin+(f.base+g.descent-g.height)*scale, scale)
		pen += g.advance * scale
	}
	return line
}

// stamp draws a glyph whose quad has its top left corner at a point.
func (f *Font) stamp(line *image.NRGBA, g glyph, left, top, scale float64) {
	if g.region.Empty() || !g.region.In(f.atlas.Rect) || g.width <= 0 || g.height <= 0 {
		return
	}
	width, height := g.width*scale, g.height*scale
	texelsAcross, texelsDown := float64(g.region.Dx())/width, float64(g.region.Dy())/height
	pixelRange := max(f.fieldRange/texelsAcross, 1)
	quad := image.Rect(int(left+0.5), int(top+0.5), int(left+width+0.5), int(top+height+0.5)).Intersect(line.Rect)
	for y := quad.Min.Y; y < quad.Max.Y; y++ {
		for x := quad.Min.X; x < quad.Max.X; x++ {
			distance := f.distance(g.region, (float64(x)+0.5-left)*texelsAcross, (float64(y)+0.5-top)*texelsDown)
			paper := byte(255 * min(max(0.5-distance*pixelRange, 0), 1))
			pixel := line.Pix[line.PixOffset(x, y):][:3]
			for channel := range pixel {
				pixel[channel] = min(pixel[channel], paper)
			}
		}
	}
}

// distance reads the field at a point of a region, as the engine's shader does. It is positive inside the glyph.
func (f *Font) distance(region image.Rectangle, x, y float64) float64 {
	left, top := math.Floor(x-0.5), math.Floor(y-0.5)
	across, down := x-0.5-left, y-0.5-top
	var red, green, blue float64
	for i, weight := range [4]float64{(1 - across) * (1 - down), across * (1 - down), (1 - across) * down, across * down} {
		column := min(max(int(left)+i%2, 0), region.Dx()-1)
		row := min(max(int(top)+i/2, 0), region.Dy()-1)
		texel := f.atlas.NRGBAAt(region.Min.X+column, region.Min.Y+row)
		red += weight * float64(texel.R)
		green += weight * float64(texel.G)
		blue += weight * float64(texel.B)
	}
	median := max(min(red, green), min(max(red, green), blue))
	return median/255 - 0.5
}
