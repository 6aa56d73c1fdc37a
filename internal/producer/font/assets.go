package font

import (
	"math"
	"slices"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

type size struct {
	W int `json:"w"`
	H int `json:"h"`
}

type region struct {
	X int `json:"x"`
	Y int `json:"y"`
	size
}

type metrics struct {
	Advance  float64 `json:"advance"`
	BearingX int     `json:"bearingX"`
	// BearingY is how far the region's bottom lies below the baseline, since the engine's layout
	// puts it there. BMFont's yoffset, which the engine's own importer writes, makes the line uneven.
	BearingY int    `json:"bearingY"`
	Size     size   `json:"size"`
	Region   region `json:"region"`
}

var samplerPayload = map[string]string{
	"kind": kind.Sampler, "addressModeU": "clamp-to-edge", "addressModeV": "clamp-to-edge", "addressModeW": "clamp-to-edge",
	"magFilter": "linear", "minFilter": "linear", "mipmapFilter": "nearest",
}

// assets leaves a declared asset of any other kind for the cook to report.
func (b *bake) assets() (assets []pack.Asset, err error) {
	for _, declared := range b.Document.Assets {
		asset := pack.Asset{GUID: declared.GUID}
		switch declared.Kind {
		case kind.Texture:
			b.texture(&asset, declared.At)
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

func (b *bake) texture(asset *pack.Asset, at pack.Position) {
	asset.Artifacts = []pack.Artifact{{Key: "atlas", MediaType: "application/octet-stream", Data: b.atlas.Pix}}
	fields := authored.NewObject("kind", kind.Texture, "width", float64(b.textureSize.X), "height", float64(b.textureSize.Y), "format", "rgba8unorm", "colorSpace", "linear", "mipmap", false)
	kind.Produce(kind.Context{Target: b.Target, Report: func(d *pack.Diagnostic) { b.Checker.Add(d, at) }}, kind.Texture, fields, asset)
}

// fontPayload names the atlas and the sampler. The check of the kind then lists them in refs.
func (b *bake) fontPayload() (jsondoc.Value, error) {
	glyphs := map[rune]metrics{}
	for _, g := range b.glyphs {
		extent := size{g.bounds.Dx(), g.bounds.Dy()}
		for _, char := range g.chars {
			glyphs[char] = metrics{b.rounded(g.advance), g.bounds.Min.X, g.bounds.Max.Y, extent, region{g.place.X, g.place.Y, extent}}
		}
	}
	payload := map[string]any{"kind": kind.Font, "glyphs": glyphs, "common": map[string]any{
		"lineHeight": b.rounded(b.face.LineHeight), "base": b.rounded(b.face.Ascender),
		"distanceRange": b.fieldRange, "pxRange": b.fieldRange, "atlasWidth": b.textureSize.X, "atlasHeight": b.textureSize.Y,
	}}
	for _, use := range []struct{ field, kind string }{{"atlasGuid", kind.Texture}, {"samplerGuid", kind.Sampler}} {
		i := slices.IndexFunc(b.Document.Assets, func(declared pack.Declared) bool { return declared.Kind == use.kind })
		if i < 0 {
			return jsondoc.Value{}, pack.Fault(pack.CodeSidecarOutdated, "subAssets", "a "+use.kind+" for the font to use", "none", "run packcook import")
		}
		payload[use.field] = b.Document.Assets[i].GUID.String()
	}
	return jsondoc.From(payload)
}

// rounded scales font units, and keeps the digits of the payload few.
func (b *bake) rounded(units int) float64 { return math.Round(b.texels(float64(units))*1e4) / 1e4 }
