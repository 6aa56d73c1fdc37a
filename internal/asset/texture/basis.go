package texture

import (
	"context"
	"image"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/codec/etc1s"
	"github.com/packcook/packcook/internal/codec/ktx2"
	"github.com/packcook/packcook/internal/codec/mipmap"
	"github.com/packcook/packcook/internal/codec/uastc"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// compress encodes an image as Basis Universal. A GPU cannot make the mips of such a texture, so they ship in it.
func compress(ctx context.Context, jobs int, base *image.NRGBA, settings Settings) (pack.Asset, error) {
	levels := []*image.NRGBA{base}
	if settings.Mipmap {
		levels = mipmap.Chain(base, settings.SRGB)
	}
	header := ktx2.Header{Model: settings.model(), Width: base.Rect.Dx(), Height: base.Rect.Dy(), SRGB: settings.SRGB, Alpha: !base.Opaque()}
	var encoded etc1s.Encoded
	var err error
	if header.Model == ktx2.ETC1S {
		encoded, err = etc1s.Encode(ctx, levels, settings.SRGB, jobs)
	} else {
		encoded.Levels, err = encodeUASTC(ctx, jobs, levels)
	}
	if err != nil {
		return pack.Asset{}, err
	}
	return basisAsset(header, len(levels), ktx2.Write(header, encoded.Global, encoded.Levels))
}

func encodeUASTC(ctx context.Context, jobs int, levels []*image.NRGBA) ([][]byte, error) {
	const bandHeight = 16 // whole blocks
	type band struct {
		out    []byte
		texels *image.NRGBA
	}
	var bands []band
	encoded := make([][]byte, len(levels))
	for i, level := range levels {
		width, height := level.Rect.Dx(), level.Rect.Dy()
		encoded[i] = make([]byte, uastc.Size(width, height))
		for top := 0; top < height; top += bandHeight {
			bands = append(bands, band{encoded[i][uastc.Size(width, top):], level.SubImage(image.Rect(0, top, width, top+bandHeight)).(*image.NRGBA)})
		}
	}
	return encoded, parallel.Each(ctx, jobs, len(bands), func(i int) error {
		uastc.Encode(bands[i].out, bands[i].texels)
		return nil
	})
}

// CompressionMemory is about the most that Asset holds beyond the decoded image.
func (s *Source) CompressionMemory(settings Settings) (memory int64) {
	if !s.Compressible() || settings.model() == 0 {
		return 0
	}
	width, height := s.size(settings)
	if settings.Mipmap {
		memory = mipmap.Memory(width, height)
	}
	if settings.model() == ktx2.ETC1S {
		return memory + etc1s.Memory(width, height)
	}
	return memory + 4*int64(uastc.Size(width, height)) + ktx2.DeflateMemory // every level, and the file as it grows
}

// basisAsset describes a KTX2 file. A loader replaces the format with the one that it transcodes to.
func basisAsset(header ktx2.Header, levels int, file []byte) (pack.Asset, error) {
	fields := textureFields(header.Width, header.Height, Settings{SRGB: header.SRGB, Mipmap: levels > 1})
	if levels > 1 {
		fields["mips"] = map[string]any{"kind": "packed", "levelCount": levels}
	}
	if header.Model == ktx2.UASTCHDR {
		fields["format"] = "rgba16float"
	}
	payload, err := jsondoc.From(fields)
	codec := pack.Codec{Name: "basis", Profile: kind.BasisProfiles[header.Model], Version: "1", Container: "ktx2"}
	return pack.Asset{Payload: payload, Artifacts: []pack.Artifact{{Key: "body", MediaType: "image/ktx2", Codec: codec, Data: file}}}, err
}
