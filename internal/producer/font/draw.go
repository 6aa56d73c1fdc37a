package font

import (
	"context"
	"image"

	"github.com/go-json-experiment/json"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/codec/typeface"
	"github.com/packcook/packcook/pack"
)

// A plan is all that the texels of an atlas depend on, besides the font file.
// It is the key of the sub-action that draws them, so every field must be exported.
type plan struct {
	FaceIndex            int
	Axes                 map[string]float64
	FontSize, FieldRange float64
	Size                 image.Point
	Glyphs               []placement
}

// A placement is one glyph of a plan.
type placement struct {
	ID   typeface.GlyphID
	At   image.Point
	Zoom int
}

func (p *plan) key() ([]byte, error) { return json.Marshal(p, json.Deterministic(true)) }

// quickGlyphs is about as many glyphs as are drawn in the time that it takes to fetch their atlas from a remote cache.
const quickGlyphs = 256

// draw returns the texels of the atlas, as its artifact.
func (b *bake) draw(ctx context.Context) (pack.Artifact, error) {
	p := plan{
		FaceIndex:  b.faceIndex,
		Axes:       b.axisValues,
		FontSize:   b.fontSize,
		FieldRange: b.fieldRange,
		Size:       b.textureSize,
	}
	for _, g := range b.glyphs {
		p.Glyphs = append(p.Glyphs, placement{ID: g.id, At: g.place, Zoom: g.zoom})
	}
	key, err := p.key()
	if err != nil {
		return pack.Artifact{}, err
	}
	memory := int64(len(b.Source)) + 4*int64(p.Size.X)*int64(p.Size.Y)
	if err := b.Reserve(ctx, memory); err != nil {
		return pack.Artifact{}, err
	}

	cores := b.Cores()
	piece, err := b.Share(ctx, producer.SubAction{
		Name:   "atlas of " + Producer{}.Version(),
		Inputs: [][]byte{key, b.Source},
		Quick:  len(p.Glyphs) <= quickGlyphs,
		Run:    func(ctx context.Context) (producer.Piece, error) { return b.drawGlyphs(ctx, cores) },
	})
	if err != nil {
		return pack.Artifact{}, err
	}
	return piece.Artifacts[0], nil
}

func (b *bake) drawGlyphs(ctx context.Context, cores int) (producer.Piece, error) {
	atlas := image.NewNRGBA(image.Rectangle{Max: b.textureSize})
	err := eachGlyph(ctx, cores, b.Document.Source, b.glyphs, func(g *glyph) error {
		path, err := b.traceZoomed(g)
		if err != nil {
			return err
		}
		return path.Draw(atlas, g.place, b.fieldRange)
	})
	artifact := pack.Artifact{Key: "atlas", MediaType: "application/octet-stream", Data: atlas.Pix}
	return producer.Piece{Artifacts: []pack.Artifact{artifact}}, err
}
