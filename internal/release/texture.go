package release

import (
	"strings"

	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/format/packfile"
)

// previewSide is enough texels for a thumbnail.
const previewSide = 256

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

// Texture returns nil unless the asset is a loaded texture or equirect. It reads the payload of either era.
func (a *Asset) Texture() *Texture {
	payload := a.content.Get("payload")
	if a.Kind != "texture" && a.Kind != "equirect" || !payload.Exists() {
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

// Texels returns a size and the RGBA bytes of a loaded texture, or nil if it is damaged or in another format.
// A Basis texture with mips gives a small level.
func (r *Release) Texels(a *Asset) (width, height int, pixels []byte) {
	described := a.Texture()
	descriptor := a.content.Get("artifacts").Get("body")
	basis := descriptor.Get("assetCodec").Get("name").Text() == "basis"
	if described == nil || !basis && !strings.HasPrefix(described.Format, "rgba8") {
		return 0, 0, nil
	}
	stored, err := r.files.read(a.body.artifactName(descriptor), nil, maxArtifactBytes)
	if err != nil {
		return 0, 0, nil
	}
	artifact, err := packfile.ReadArtifact("body", descriptor, stored)
	if err != nil {
		return 0, 0, nil
	}
	if basis {
		return previewOf(artifact.Data)
	}
	if min(described.Width, described.Height) < 1 || len(artifact.Data)/4/described.Width < described.Height {
		return 0, 0, nil
	}
	return described.Width, described.Height, artifact.Data
}

func previewOf(ktx2 []byte) (width, height int, pixels []byte) {
	picture := texture.Preview(ktx2, previewSide)
	if picture == nil {
		return 0, 0, nil
	}
	return picture.Rect.Dx(), picture.Rect.Dy(), picture.Pix
}
