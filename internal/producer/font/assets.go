package font

import (
	"math"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

// metrics are one glyph of a font's payload. All but the region are in texels at the font's size.
type metrics struct {
	Advance  float64 `json:"advance"`
	BearingX float64 `json:"bearingX"`
	// BearingY is how far the region's bottom lies below the baseline, since the engine's layout puts it there.
	// BMFont's yoffset, which the engine's own importer writes, makes the line uneven.
	BearingY float64 `json:"bearingY"`
	Size     size    `json:"size"`
	Region   region  `json:"region"`
}

// A size is that of the quad which the engine draws.
type size struct {
	W float64 `json:"w"`
	H float64 `json:"h"`
}

// A region is the part of the atlas that the quad shows.
type region struct {
	X int `json:"x"`
	Y int `json:"y"`
	W int `json:"w"`
	H int `json:"h"`
}

var samplerPayload = map[string]string{
	"kind":         kind.Sampler,
	"addressModeU": "clamp-to-edge",
	"addressModeV": "clamp-to-edge",
	"addressModeW": "clamp-to-edge",
	"magFilter":    "linear",
	"minFilter":    "linear",
	"mipmapFilter": "nearest",
}

// assets makes what the sidecar declares. It leaves an asset of any other kind for the cook to report.
func (b *bake) assets(atlas pack.Artifact) ([]pack.Asset, error) {
	var assets []pack.Asset
	for _, declared := range b.Document.Assets {
		asset := pack.Asset{GUID: declared.GUID}
		var err error
		switch declared.Kind {
		case kind.Texture:
			atlas.Compress = b.zstd
			asset.Artifacts = []pack.Artifact{atlas}
			b.describeAtlas(&asset, declared.At)
		case kind.Sampler:
			asset.Payload, err = jsondoc.From(samplerPayload)
		case kind.Font:
			asset.Payload, err = b.fontPayload()
		default:
			continue
		}
		if err != nil {
			return nil, err
		}
		assets = append(assets, asset)
	}
	return assets, nil
}

// describeAtlas gives the texture its payload, in the forms of both targets.
func (b *bake) describeAtlas(asset *pack.Asset, at pack.Position) {
	fields := authored.NewObject(
		"kind", kind.Texture,
		"width", b.textureSize.X,
		"height", b.textureSize.Y,
		"format", "rgba8unorm",
		"colorSpace", "linear",
		"mipmap", false,
	)
	report := func(d *pack.Diagnostic) { b.Checker.Add(d, at) }
	kind.Produce(kind.Context{Target: b.Target, Report: report}, kind.Texture, fields, asset)
}

// fontPayload names the atlas and the sampler. The check of the kind then lists them in refs.
func (b *bake) fontPayload() (jsondoc.Value, error) {
	atlas, err := b.declared(kind.Texture)
	if err != nil {
		return jsondoc.Value{}, err
	}
	sampler, err := b.declared(kind.Sampler)
	if err != nil {
		return jsondoc.Value{}, err
	}
	glyphs := map[rune]metrics{}
	for _, g := range b.glyphs {
		for _, char := range g.chars {
			glyphs[char] = b.metricsOf(g)
		}
	}
	ascender, lineHeight := b.face.LineMetrics()
	return jsondoc.From(map[string]any{
		"kind":        kind.Font,
		"atlasGuid":   atlas,
		"samplerGuid": sampler,
		"glyphs":      glyphs,
		"common": map[string]any{
			"lineHeight":    b.scaled(lineHeight),
			"base":          b.scaled(ascender),
			"distanceRange": b.fieldRange,
			"pxRange":       b.fieldRange,
			"atlasWidth":    b.textureSize.X,
			"atlasHeight":   b.textureSize.Y,
		},
	})
}

// declared returns the sidecar's first asset of a kind.
func (b *bake) declared(assetKind string) (pack.GUID, error) {
	for _, asset := range b.Document.Assets {
		if asset.Kind == assetKind {
			return asset.GUID, nil
		}
	}
	expected := "a " + assetKind + " for the font to use"
	fault := pack.Fault(diag.SidecarOutdated, "subAssets", expected, "none", "run packcook import")
	return pack.GUID{}, fault.Saying("the sidecar does not declare %s", expected)
}

func (b *bake) metricsOf(g *glyph) metrics {
	unzoomed := func(texels int) float64 { return rounded(float64(texels) / float64(g.zoom)) }
	return metrics{
		Advance:  b.scaled(g.advance),
		BearingX: unzoomed(g.bounds.Min.X),
		BearingY: unzoomed(g.bounds.Max.Y),
		Size:     size{W: unzoomed(g.bounds.Dx()), H: unzoomed(g.bounds.Dy())},
		Region:   region{X: g.place.X, Y: g.place.Y, W: g.bounds.Dx(), H: g.bounds.Dy()},
	}
}

// scaled turns font units into texels.
func (b *bake) scaled(units float64) float64 { return rounded(texels(b.face, units, b.fontSize)) }

// rounded keeps the digits of the payload few.
func rounded(length float64) float64 { return math.Round(length*1e4) / 1e4 }
