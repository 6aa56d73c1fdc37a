package texture

import (
	"errors"
	"fmt"

	"github.com/packcook/packcook/internal/codec/pixels"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
	"github.com/packcook/packcook/pack/kind"
)

// A Source is an image file whose header has been read.
type Source struct {
	*pixels.File
	name string
}

// Open reads the header of the image that diagnostics will call name.
func Open(name string, data []byte) (*Source, error) {
	file, err := pixels.Open(data)
	switch {
	case errors.Is(err, pixels.ErrFormat):
		return nil, pack.Fault(pack.CodeImageFormat, name, "a PNG, JPEG, WebP or Radiance HDR image", fmt.Sprintf("%d bytes that start with %q", len(data), data[:min(len(data), 12)]),
			"export it in one of those formats; renaming a file does not convert it")
	case errors.Is(err, pixels.ErrTooLarge):
		return nil, pack.Fault(pack.CodeImageSize, name, fmt.Sprintf("at most %d pixels", pixels.MaxPixels), err.Error(), "export it smaller")
	case err != nil:
		return nil, undecodable(name, len(data) > 0 && data[0] == '#', err)
	}
	return &Source{file, name}, nil
}

func undecodable(name string, radiance bool, err error) error {
	code := pack.CodeImageDecode
	if radiance {
		code = pack.CodeHDRDecode
	}
	return pack.Fault(code, name, "an image that decodes", err.Error(), "restore the file, or export it again with default settings")
}

// Kind returns the kind of asset that the image becomes.
func (s *Source) Kind() string {
	if s.Format == pixels.Radiance {
		return kind.Equirect
	}
	return kind.Texture
}

// Asset decodes the image. The asset lacks only its GUID.
func (s *Source) Asset(settings Settings) (pack.Asset, error) {
	width, height, hint := s.Width, s.Height, "export it smaller"
	if s.Kind() == kind.Texture {
		hint += ", or set importSettings.downscaleMaxDimension"
		if settings.MaxDimension > 0 {
			width, height = pixels.Fit(width, height, settings.MaxDimension)
		}
	}
	if max(width, height) > kind.MaxTextureSide {
		return pack.Asset{}, pack.Fault(pack.CodeImageSize, s.name, fmt.Sprintf("sides of at most %d pixels", kind.MaxTextureSide), fmt.Sprintf("%d×%d", width, height), hint)
	}
	image, err := s.Decode()
	if err != nil {
		return pack.Asset{}, undecodable(s.name, s.Format == pixels.Radiance, err)
	}
	fields := map[string]any{"kind": s.Kind(), "width": width, "height": height, "format": "rgba16float", "colorSpace": "linear"}
	body := pack.Artifact{Key: "body", MediaType: "application/x-forgeax-rgba16f", Codec: pack.Codec{Name: "rgba16float"}, Compress: settings.Zstd}
	if s.Kind() == kind.Texture {
		image = image.Resize(width, height)
		body.MediaType, body.Codec = "application/x-forgeax-rgba8", pack.Codec{Name: "rgba8", Version: "1"}
		describeTexture(fields, width, height, settings)
	}
	body.Data = image.Pix
	payload, err := jsondoc.From(fields)
	return pack.Asset{Payload: payload, Artifacts: []pack.Artifact{body}}, err
}

// describeTexture writes the fields of both eras; each ignores the other's.
func describeTexture(fields map[string]any, width, height int, settings Settings) {
	fields["format"] = "rgba8unorm"
	if settings.SRGB {
		fields["format"], fields["colorSpace"] = "rgba8unorm-srgb", "srgb"
	}
	fields["shape"] = map[string]any{"viewDimension": "2d", "extent": map[string]int{"width": width, "height": height}}
	fields["mipmap"], fields["mips"] = settings.Mipmap, map[string]string{"kind": "none"}
	if settings.Mipmap {
		fields["mips"] = map[string]string{"kind": "generate"}
	}
}
