package texture

import (
	"encoding/binary"
	"image"
	"math"
	"slices"
	"sync"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/codec/pixels"
	"github.com/packcook/packcook/internal/codec/resample"
	"github.com/packcook/packcook/pack"
)

// rgba8 stores the texels as they are. The runtime generates their mips, unless it would spoil a cut-out.
func (r *recipe) rgba8(picture *image.NRGBA) *encoded {
	base := r.resized(picture, r.source.size(r.Settings))
	result := &encoded{
		kind:         kind.Texture,
		size:         base.Rect.Size(),
		format:       "rgba8unorm",
		srgb:         r.SRGB,
		levels:       1,
		generateMips: r.Mipmap,
		body: pack.Artifact{
			MediaType: "application/x-forgeax-rgba8",
			Codec:     pack.Codec{Name: "rgba8", Version: "1"},
			Data:      base.Pix,
			Compress:  r.Zstd,
		},
	}
	if !r.loadsRawMips() {
		return result
	}
	if levels := r.neededMips(base); levels != nil {
		texels := make([][]byte, len(levels))
		for i, level := range levels {
			texels[i] = level.Pix
		}
		result.levels = len(levels)
		result.body.Data = slices.Concat(texels...)
	}
	return result
}

// loadsRawMips reports whether the target uploads more than the first level of an uncompressed texture.
func (r *recipe) loadsRawMips() bool { return r.target != pack.Studio }

func (r *recipe) equirect() (*encoded, error) {
	source := r.source
	decoded, err := source.file.Decode()
	if err != nil {
		return nil, undecodable(source.name, source.Format, err)
	}
	body := pack.Artifact{
		MediaType: "application/x-forgeax-rgba16f",
		Codec:     pack.Codec{Name: "rgba16float"},
		Data:      decoded.Pix,
		Compress:  r.Zstd,
	}
	return &encoded{kind: kind.Equirect, size: source.size(r.Settings), format: "rgba16float", body: body}, nil
}

// isHalfFloat reports whether the source is a 16-bit height map that no explicit mode cuts down to 8 bits.
func (s *Source) isHalfFloat(settings Settings) bool {
	isForced := settings.Mode == ModeETC1S || settings.Mode == ModeUASTC
	return s.file != nil && s.file.Is16Bit && settings.use() == Height && !isForced
}

// halfFloats stores 16-bit samples as half floats from 0 to 1.
func (r *recipe) halfFloats() (*encoded, error) {
	source := r.source
	decoded, err := source.file.Decode16()
	if err != nil {
		return nil, undecodable(source.name, source.Format, err)
	}
	decoded = decoded.Orient(source.orientation(r.Settings))
	stored := image.Pt(decoded.Width, decoded.Height)
	return r.halves(resample.Integers, decoded.Pix, stored, "it is a height map of 16 bits"), nil
}

// halves stores wide samples as half floats. reason says why auto leaves them so.
func (r *recipe) halves(wide resample.Wide, samples []byte, stored image.Point, reason string) *encoded {
	size := r.source.size(r.Settings)
	base := wide.Resize(samples, stored, size)

	// The runtime generates mips only for RGBA8.
	levels := [][]byte{base}
	if r.Mipmap && r.loadsRawMips() {
		levels = wide.Chain(base, size)
	}
	format, channels := "rgba16float", 4
	if r.target == pack.Studio {
		// That renderer uploads four bytes for each texel, whatever the format.
		format, channels = "rg16float", 2
	}
	result := &encoded{kind: kind.Texture, size: size, format: format, levels: len(levels)}
	result.body = pack.Artifact{
		MediaType: "application/x-forgeax-" + format,
		Codec:     pack.Codec{Name: format, Version: "1"},
		Data:      toHalves(wide, levels, channels),
		Compress:  r.Zstd,
	}
	if r.Mode == ModeAuto {
		result.choice = r.exactly(reason)
	}
	return result
}

// toHalves converts the first channels of each texel, and joins the levels.
func toHalves(wide resample.Wide, levels [][]byte, channels int) []byte {
	halves := halfTable()
	var data []byte
	for _, samples := range levels {
		data = slices.Grow(data, len(samples)/4*channels)
		for texel := range slices.Chunk(samples, 8) {
			for channel := range channels {
				sample := binary.LittleEndian.Uint16(texel[2*channel:])
				if wide == resample.Integers {
					sample = halves[sample]
				}
				data = binary.LittleEndian.AppendUint16(data, sample)
			}
		}
	}
	return data
}

// halfTable gives the half float that is nearest to each sample divided by 65535.
var halfTable = sync.OnceValue(func() *[1 << 16]uint16 {
	halves := new([1 << 16]uint16)
	for sample := range halves {
		halves[sample] = pixels.Half(float64(sample) / math.MaxUint16)
	}
	return halves
})
