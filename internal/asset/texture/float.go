package texture

import (
	"context"
	"encoding/binary"
	"image"
	"slices"

	"github.com/x448/float16"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/codec/pixels"
	"github.com/packcook/packcook/internal/codec/resample"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// This file is about OpenEXR, whose samples are half floats of linear light. Such an image is a sky or a texture.

// IsFloat reports whether the image may be cooked as a sky or as a texture.
func (s *Source) IsFloat() bool { return s.Format == pixels.OpenEXR }

// LooksLikeSky reports an image that IsFloat, has the shape of a panorama, and is not named as a material's map.
func (s *Source) LooksLikeSky() bool {
	maps := slices.Concat(normalWords, heightWords, dataWords, scalarWords, greyDataWords)
	return s.IsFloat() && s.Width == 2*s.Height && !wordsOf(s.name).endsWith(maps)
}

// UseAsSky makes an equirect of an image that IsFloat.
func (s *Source) UseAsSky() {
	s.isSky = true
	s.inputs = append(s.inputs, []byte(kind.Equirect))
}

// fromFloats keeps the floats, unless the settings ask for compression and the samples can bear it.
func (r *recipe) fromFloats(ctx context.Context) (*encoded, error) {
	source := r.source
	decoded, err := source.file.Decode()
	if err != nil {
		return nil, undecodable(source.name, source.Format, err)
	}
	isForced := r.Mode == ModeETC1S || r.Mode == ModeUASTC
	isHeight := r.use() == Height
	// The renderer of studio-0.3 has no float format with room for colour.
	wantsBytes := !isHeight && (r.Mode == ModeAuto || r.target == pack.Studio)
	if isForced || wantsBytes && isWithinOne(decoded.Pix) {
		return r.fromPixels(ctx, toBytes(decoded, r.SRGB))
	}
	if !isHeight && r.target == pack.Studio {
		const hint = `for a sky, make its kind "equirect"; for heights, set "use": "height"; ` +
			`or set "compressionMode": "uastc", which cuts the samples off at 0 and 1`
		fault := pack.Fault(diag.ImageFormat, source.name, "samples from 0 to 1", "others", hint)
		return nil, fault.Saying("%s has samples outside 0 to 1, which no texture of studio-0.3 can hold", source.name)
	}
	stored := image.Pt(decoded.Width, decoded.Height)
	return r.halves(resample.Halves, decoded.Pix, stored, "it has floats that 8 bits cannot hold"), nil
}

func floatAt(halves []byte, index int) float32 {
	return float16.Frombits(binary.LittleEndian.Uint16(halves[2*index:])).Float32()
}

// isWithinOne allows the little that a renderer's filters overshoot by.
func isWithinOne(halves []byte) bool {
	const slack = 1.0 / 64
	for i := range len(halves) / 2 {
		if sample := floatAt(halves, i); sample < -slack || sample > 1+slack {
			return false
		}
	}
	return true
}

// toBytes cuts the samples off at 0 and 1.
func toBytes(decoded *pixels.Image, srgb bool) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, decoded.Width, decoded.Height))
	for i := range picture.Pix {
		sample := min(max(floatAt(decoded.Pix, i), 0), 1)
		if isAlpha := i%4 == 3; srgb && !isAlpha {
			picture.Pix[i] = resample.ByteOf(sample)
		} else {
			picture.Pix[i] = byte(float32(sample*255) + 0.5)
		}
	}
	return picture
}
