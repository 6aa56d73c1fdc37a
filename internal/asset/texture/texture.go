package texture

import (
	"context"
	"errors"
	"fmt"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/codec/ktx2"
	"github.com/packcook/packcook/internal/codec/pixels"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A Source is an image file whose header has been read.
type Source struct {
	Format        pixels.Format
	Width, Height int
	// Memory is about the most that decoding it holds at once.
	Memory int64

	name      string
	file      *pixels.File // unless it is KTX2
	container *ktx2.File   // if it is
	data      []byte
}

// Open reads the header of the image that diagnostics will call name.
func Open(name string, data []byte) (*Source, error) {
	if ktx2.Is(data) {
		return openKTX2(name, data)
	}
	file, err := pixels.Open(data)
	switch {
	case errors.Is(err, pixels.ErrFormat):
		return nil, pack.Fault(pack.CodeImageFormat, name, "a PNG, JPEG, WebP, Radiance HDR or KTX2 image", fmt.Sprintf("%d bytes that start with %q", len(data), data[:min(len(data), 12)]),
			"export it in one of those formats; renaming a file does not convert it")
	case errors.Is(err, pixels.ErrTooLarge):
		return nil, pack.Fault(pack.CodeImageSize, name, fmt.Sprintf("at most %d pixels", pixels.MaxPixels), err.Error(), "export it smaller")
	case err != nil:
		return nil, undecodable(name, len(data) > 0 && data[0] == '#', err)
	}
	return &Source{Format: file.Format, Width: file.Width, Height: file.Height, Memory: file.Memory, name: name, file: file, data: data}, nil
}

func tooLarge(name string, limit int, actual, hint string) error {
	return pack.Fault(pack.CodeImageSize, name, fmt.Sprintf("sides of at most %d pixels", limit), actual, hint)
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

// Compressible reports whether compressionMode applies to the image.
func (s *Source) Compressible() bool { return s.Format != pixels.Radiance && s.Format != KTX2 }

// NewSettings returns the importSettings of a new sidecar. They take an image for colour, as most are.
func (s *Source) NewSettings() map[string]any {
	switch s.Format {
	case pixels.Radiance:
		return nil
	case KTX2:
		return map[string]any{"colorSpace": colorSpace(s.container.SRGB)}
	}
	return map[string]any{"colorSpace": "srgb", "mipmap": "auto"}
}

func (s *Source) size(settings Settings) (width, height int) {
	if s.Kind() == kind.Texture && settings.MaxDimension > 0 {
		return pixels.Fit(s.Width, s.Height, settings.MaxDimension)
	}
	return s.Width, s.Height
}

// Asset decodes the image, and compresses it on at most jobs cores if the settings say so. The asset lacks only its GUID.
func (s *Source) Asset(ctx context.Context, jobs int, settings Settings) (pack.Asset, error) {
	if s.Format == KTX2 {
		return s.passThrough(ctx, jobs, settings)
	}
	width, height := s.size(settings)
	if max(width, height) > kind.MaxTextureSide {
		hint := "export it smaller"
		if s.Kind() == kind.Texture {
			hint += ", or set importSettings.downscaleMaxDimension"
		}
		return pack.Asset{}, tooLarge(s.name, kind.MaxTextureSide, fmt.Sprintf("%d×%d", width, height), hint)
	}
	image, err := s.file.Decode()
	if err != nil {
		return pack.Asset{}, undecodable(s.name, s.Format == pixels.Radiance, err)
	}
	fields := map[string]any{"kind": kind.Equirect, "width": width, "height": height, "format": "rgba16float", "colorSpace": "linear"}
	body := pack.Artifact{Key: "body", MediaType: "application/x-forgeax-rgba16f", Codec: pack.Codec{Name: "rgba16float"}, Compress: settings.Zstd}
	if s.Kind() == kind.Texture {
		if image = image.Resize(width, height); settings.model() != 0 {
			return compress(ctx, jobs, image.NRGBA(), settings)
		}
		body.MediaType, body.Codec = "application/x-forgeax-rgba8", pack.Codec{Name: "rgba8", Version: "1"}
		fields = textureFields(width, height, settings)
	}
	body.Data = image.Pix
	payload, err := jsondoc.From(fields)
	return pack.Asset{Payload: payload, Artifacts: []pack.Artifact{body}}, err
}

// textureFields returns the fields of both eras; each ignores the other's.
func textureFields(width, height int, settings Settings) map[string]any {
	fields := map[string]any{
		"kind": kind.Texture, "format": "rgba8unorm", "colorSpace": colorSpace(settings.SRGB),
		"width": width, "height": height, "mipmap": settings.Mipmap,
		"shape": map[string]any{"viewDimension": "2d", "extent": map[string]int{"width": width, "height": height}},
		"mips":  map[string]string{"kind": "none"},
	}
	if settings.SRGB {
		fields["format"] = "rgba8unorm-srgb"
	}
	if settings.Mipmap {
		fields["mips"] = map[string]string{"kind": "generate"}
	}
	return fields
}

func colorSpace(srgb bool) string {
	if srgb {
		return "srgb"
	}
	return "linear"
}
