package release

import (
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A Texture is what a payload says of its image.
type Texture struct {
	Width      int    `json:"width"`
	Height     int    `json:"height"`
	Format     string `json:"format"`
	ColorSpace string `json:"colorSpace"`
	Mipmap     bool   `json:"mipmap"`
	// Auto is what the compressionMode auto chose, if that was the mode.
	Auto *texture.Choice `json:"autoCompression,omitzero"`
}

// Texture returns nil unless the asset is a loaded texture or equirect.
func (a *Asset) Texture() *Texture { return TextureIn(a.Kind, a.Payload()) }

// TextureIn reads the payload of either era, and returns nil unless it is that of a texture or an equirect.
func TextureIn(assetKind string, payload jsondoc.Value) *Texture {
	if assetKind != "texture" && assetKind != "equirect" || !payload.Exists() {
		return nil
	}
	extent := payload
	if shape := payload.Get("shape"); shape.Exists() {
		extent = shape.Get("extent")
	}
	width, _ := extent.Get("width").Int()
	height, _ := extent.Get("height").Int()
	mips := payload.Get("mips").Get("kind").Text()
	return &Texture{
		Width:      width,
		Height:     height,
		Format:     payload.Get("format").Text(),
		ColorSpace: payload.Get("colorSpace").Text(),
		Mipmap:     payload.Get("mipmap").True() || mips == "generate" || mips == "packed",
		Auto:       texture.ChoiceIn(payload),
	}
}
