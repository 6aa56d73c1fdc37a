// Package preview turns shipped assets into pictures for people: textures, skies, lines of text and thumbnails.
//
// Every picture is decoded from the bytes that a release ships, never from a source, and none needs a GPU. An error
// is a clause that says why an asset cannot be shown. Everything here is safe for concurrent use.
package preview

import (
	"bytes"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"sync"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/codec/resample"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/internal/release/raster"
	"github.com/packcook/packcook/internal/release/stage"
)

const (
	// ThumbnailSide is the longest side of a thumbnail, in pixels.
	ThumbnailSide = 96
	// thumbnailTriangles bounds the time that the thumbnail of a level takes.
	thumbnailTriangles = 500_000
	// thumbnailTextureSide keeps the swatches of a palette texture apart.
	thumbnailTextureSide = 256
)

// HasThumbnail reports whether assets of a kind have one.
func HasThumbnail(assetKind string) bool {
	return stage.Shows(assetKind) || assetKind == kind.Texture || assetKind == kind.Equirect || assetKind == kind.Font
}

// Thumbnails makes the thumbnails of any releases, and decodes a texture once for all the models that have it.
// The zero value is ready for use.
type Thumbnails struct {
	textures TextureCache
}

// File returns the thumbnail of a loaded asset, as a JPEG or a PNG.
func (t *Thumbnails) File(r *release.Release, a *release.Asset) (file []byte, mediaType string, err error) {
	picture, err := t.draw(r, a)
	if err != nil {
		return nil, "", err
	}
	// A small texture is shown enlarged, where the errors of a JPEG would stand out.
	if isFull := max(picture.Rect.Dx(), picture.Rect.Dy()) >= ThumbnailSide; !isFull || !picture.Opaque() {
		return PNG(picture, png.BestSpeed), "image/png", nil
	}
	var encoded bytes.Buffer
	// With no transparency the two types of image agree, and the encoder is quick only with this one.
	err = jpeg.Encode(&encoded, (*image.RGBA)(picture), &jpeg.Options{Quality: 80})
	return encoded.Bytes(), "image/jpeg", err
}

func (t *Thumbnails) draw(r *release.Release, a *release.Asset) (*image.NRGBA, error) {
	switch {
	case stage.Shows(a.Kind):
		options := stage.Options{Textures: t.textures.Within(r, thumbnailTextureSide), MaxTriangles: thumbnailTriangles}
		set := stage.Build(r, a, options)
		if set.Triangles == 0 {
			return nil, errors.New("it has nothing to draw")
		}
		return Smooth(set, stage.Shot{Size: image.Pt(ThumbnailSide, ThumbnailSide), Orbit: raster.ThreeQuarters}), nil
	case a.Kind == kind.Font:
		font, err := OpenFont(r, a)
		if err != nil {
			return nil, err
		}
		line := font.Line(font.Sample(), ThumbnailSide)
		return resample.Resize(line, resample.Fit(line.Rect.Size(), ThumbnailSide), resample.Color), nil
	}
	levels, err := t.textures.Within(r, thumbnailTextureSide)(a)
	if err != nil {
		return nil, err
	}
	return resample.Resize(levels[0], resample.Fit(levels[0].Rect.Size(), ThumbnailSide), resample.Color), nil
}

// Smooth draws a shot with four samples for each pixel.
func Smooth(set *stage.Stage, shot stage.Shot) *image.NRGBA {
	small := image.NewNRGBA(image.Rectangle{Max: shot.Size})
	shot.Size = shot.Size.Mul(2)
	large := set.Draw(shot)
	for y := range small.Rect.Dy() {
		for x := range small.Rect.Dx() {
			var sums [4]int
			for sample := range 4 {
				texel := large.Pix[large.PixOffset(2*x+sample%2, 2*y+sample/2):][:4]
				for channel := range 3 {
					sums[channel] += int(texel[channel]) * int(texel[3])
				}
				sums[3] += int(texel[3])
			}
			if cover := sums[3]; cover > 0 {
				mean := []byte{byte(sums[0] / cover), byte(sums[1] / cover), byte(sums[2] / cover), byte(cover / 4)}
				copy(small.Pix[small.PixOffset(x, y):], mean)
			}
		}
	}
	return small
}

// encoderBuffers spares each picture the megabyte that a compressor takes.
type encoderBuffers struct{ pool sync.Pool }

func (b *encoderBuffers) Get() *png.EncoderBuffer {
	buffer, _ := b.pool.Get().(*png.EncoderBuffer)
	return buffer
}

func (b *encoderBuffers) Put(buffer *png.EncoderBuffer) { b.pool.Put(buffer) }

var pngBuffers encoderBuffers

// PNG encodes a picture, which must not be empty.
func PNG(picture *image.NRGBA, level png.CompressionLevel) []byte {
	var file bytes.Buffer
	encoder := png.Encoder{CompressionLevel: level, BufferPool: &pngBuffers}
	_ = encoder.Encode(&file, picture) // Only an empty picture or a writer can fail.
	return file.Bytes()
}
