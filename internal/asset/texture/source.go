// Package texture turns image files into texture and equirect assets, for any importer that meets one.
//
// Open reads a file's header, and Cook makes the asset. What Cook does follows from the texture's Use: how it is
// resized, how its mips are made, and how much error the mode auto accepts. The materials of a model state the use,
// and Guess finds that of a loose image.
//
// The result depends only on the file, the Settings and the target. It is the same on every processor and with any
// number of cores.
package texture

import (
	"errors"
	"fmt"
	"image"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/codec/ktx2"
	"github.com/packcook/packcook/internal/codec/pixels"
	"github.com/packcook/packcook/internal/codec/resample"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// A Source is an image whose header has been read. It is safe for concurrent use.
type Source struct {
	Format pixels.Format
	// Width and Height are the size as stored.
	Width, Height int
	// Memory is about the most that decoding it holds at once.
	Memory int64

	name string
	// inputs are all that the pixels depend on. For a file, that is its bytes.
	inputs [][]byte

	// isUnlabelled marks a container whose colour space is for the settings to say.
	isUnlabelled bool
	// isSky marks an image that becomes an equirect.
	isSky bool

	// Exactly one of these is set.
	file      *pixels.File
	container *ktx2.File
	compute   func() (*image.NRGBA, error)
}

// Open reads the header of the image that diagnostics will call name.
func Open(name string, data []byte) (*Source, error) {
	if ktx2.Is(data) {
		return openKTX2(name, data)
	}
	if ktx2.IsBasis(data) {
		return openBasis(name, data)
	}
	file, err := pixels.Open(data)
	switch {
	case errors.Is(err, pixels.ErrFormat):
		const formats = "a PNG, JPEG, WebP, TGA, BMP, TIFF, GIF, PSD, HDR, OpenEXR or KTX2 image"
		found := fmt.Sprintf("%d bytes that start with %q", len(data), data[:min(len(data), 12)])
		hint := "export it in one of those formats; renaming a file does not convert it"
		fault := pack.Fault(diag.ImageFormat, name, formats, found, hint)
		return nil, fault.Saying("%s is not %s: it has %s", name, formats, found)
	case errors.Is(err, pixels.ErrTooLarge):
		limit := fmt.Sprintf("at most %d pixels", pixels.MaxPixels)
		fault := pack.Fault(diag.ImageSize, name, limit, err.Error(), "export it smaller")
		return nil, fault.Saying("%s has %v; an image may have %s", name, err, limit)
	case err != nil && len(data) > 0 && data[0] == '#':
		return nil, undecodable(name, pixels.Radiance, err)
	case err != nil:
		return nil, undecodable(name, "", err)
	}
	return &Source{
		Format: file.Format,
		Width:  file.Width,
		Height: file.Height,
		Memory: file.Memory,
		name:   name,
		inputs: [][]byte{data},
		isSky:  file.Format == pixels.Radiance,
		file:   file,
	}, nil
}

// Computed returns a source whose pixels an importer makes, such as a map that it converts from others.
//
// The inputs must be everything that the pixels depend on, with a name and version of the computation, because a cache
// may skip compute. Its image must have the given size and tightly packed rows.
func Computed(name string, size image.Point, inputs [][]byte, compute func() (*image.NRGBA, error)) *Source {
	return &Source{
		Width:   size.X,
		Height:  size.Y,
		Memory:  4 * int64(size.X) * int64(size.Y),
		name:    name,
		inputs:  inputs,
		compute: compute,
	}
}

// Kind returns the kind of asset that the image becomes.
func (s *Source) Kind() string {
	if s.isSky {
		return kind.Equirect
	}
	return kind.Texture
}

// Compressible reports whether compressionMode applies to the image.
func (s *Source) Compressible() bool { return !s.isSky && s.Format != KTX2 }

// UseInModel readies the image for a model, whose materials say what its colour space is. It reports false for HDR.
func (s *Source) UseInModel() bool {
	if s.container == nil || s.container.Model == ktx2.UASTCHDR {
		return s.Compressible()
	}
	s.dropLabel()
	return true
}

// Decode returns the 8-bit pixels of a source that is not HDR, whatever its EXIF orientation.
func (s *Source) Decode() (*image.NRGBA, error) { return s.decode(Settings{}) }

func (s *Source) decode(settings Settings) (*image.NRGBA, error) {
	if s.compute != nil {
		return s.compute()
	}
	if s.container != nil {
		return s.decodeContainer()
	}
	decoded, err := s.file.Decode()
	if err != nil {
		return nil, undecodable(s.name, s.Format, err)
	}
	if s.IsFloat() {
		return toBytes(decoded, settings.SRGB), nil
	}
	return decoded.Orient(s.orientation(settings)).NRGBA(), nil
}

func (s *Source) orientation(settings Settings) pixels.Orientation {
	if s.file == nil || !settings.EXIFOrientation {
		return pixels.Upright
	}
	return s.file.Orientation
}

// size returns the size of the texture, unless compression stretches it to whole blocks.
func (s *Source) size(settings Settings) image.Point {
	upright := image.Pt(s.orientation(settings).Size(s.Width, s.Height))
	if s.Kind() == kind.Texture && settings.MaxDimension > 0 {
		return resample.Fit(upright, settings.MaxDimension)
	}
	return upright
}

func sizeText(size image.Point) string { return fmt.Sprintf("%d×%d", size.X, size.Y) }

func tooLarge(name string, limit int, actual, hint string) error {
	expected := fmt.Sprintf("sides of at most %d pixels", limit)
	fault := pack.Fault(diag.ImageSize, name, expected, actual, hint)
	return fault.Saying("%s is too large (%s): it may have %s", name, actual, expected)
}

func undecodable(name string, format pixels.Format, cause error) error {
	code := diag.ImageDecode
	if format == pixels.Radiance || format == pixels.OpenEXR {
		code = diag.HDRDecode
	}
	hint := "restore the file, or export it again with default settings"
	fault := pack.Fault(code, name, "an image that decodes", cause.Error(), hint)
	return fault.Saying("%s cannot be decoded: %v", name, cause)
}
