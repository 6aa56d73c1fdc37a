package texture

import (
	"context"
	"image"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/codec/etc1s"
	"github.com/packcook/packcook/internal/codec/ktx2"
	"github.com/packcook/packcook/internal/codec/uastc"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
)

// blocks are a texture in a Basis Universal encoding, before they go into a file.
type blocks struct {
	ktx2.Header
	global []byte
	levels [][]byte
}

// compress encodes the levels as a KTX2 file.
func (r *recipe) compress(ctx context.Context, model ktx2.Model, levels []*image.NRGBA) (*encoded, error) {
	b, err := r.encodeBlocks(ctx, model, levels)
	if err != nil {
		return nil, err
	}
	return b.file(), nil
}

func (r *recipe) encodeBlocks(ctx context.Context, model ktx2.Model, levels []*image.NRGBA) (*blocks, error) {
	base := levels[0]
	header := ktx2.Header{Model: model, Width: base.Rect.Dx(), Height: base.Rect.Dy(), SRGB: r.SRGB}
	if model == ktx2.ETC1S {
		result, err := etc1s.Encode(ctx, levels, r.SRGB, r.cores)
		header.Alpha = result.Alpha
		return &blocks{Header: header, global: result.Global, levels: result.Levels}, err
	}
	header.Alpha = !base.Opaque()
	result, err := encodeUASTC(ctx, r.cores, levels)
	return &blocks{Header: header, levels: result}, err
}

// bandHeight is how many rows of texels one core takes at a time. It is a whole number of blocks.
const bandHeight = 4 * blockSide

// bandOf returns the rows of an image from top, as many as one core takes.
func bandOf(picture *image.NRGBA, top int) *image.NRGBA {
	return picture.SubImage(image.Rect(0, top, picture.Rect.Dx(), top+bandHeight)).(*image.NRGBA)
}

func encodeUASTC(ctx context.Context, cores int, levels []*image.NRGBA) ([][]byte, error) {
	type band struct {
		texels *image.NRGBA
		blocks []byte
	}
	var bands []band
	result := make([][]byte, len(levels))
	for i, level := range levels {
		width, height := level.Rect.Dx(), level.Rect.Dy()
		result[i] = make([]byte, uastc.Size(width, height))
		for top := 0; top < height; top += bandHeight {
			bands = append(bands, band{texels: bandOf(level, top), blocks: result[i][uastc.Size(width, top):]})
		}
	}
	err := parallel.Do(ctx, cores, len(bands), func(i int) { uastc.Encode(bands[i].blocks, bands[i].texels) })
	return result, err
}

// decode returns one level, as the runtime's transcoder would. The levels of UASTC must be plain blocks.
func (b *blocks) decode(level int) (*image.NRGBA, error) {
	width, height := b.Size(level)
	if b.Model == ktx2.ETC1S {
		return etc1s.Decode(etc1s.Encoded{Global: b.global, Levels: b.levels, Alpha: b.Alpha}, level, width, height)
	}
	return uastc.Decode(b.levels[level], width, height)
}

func (b *blocks) file() *encoded {
	return describeKTX2(b.Header, len(b.levels), ktx2.Write(b.Header, b.global, b.levels))
}

// describeKTX2 describes a file. A loader replaces the format with the one that it transcodes to.
func describeKTX2(header ktx2.Header, levels int, file []byte) *encoded {
	format := "rgba8unorm"
	if header.Model == ktx2.UASTCHDR {
		format = "rgba16float"
	}
	codec := pack.Codec{Name: "basis", Profile: kind.BasisProfiles[header.Model], Version: "1", Container: "ktx2"}
	return &encoded{
		kind:   kind.Texture,
		size:   image.Pt(header.Width, header.Height),
		format: format,
		srgb:   header.SRGB,
		levels: levels,
		body:   pack.Artifact{MediaType: "image/ktx2", Codec: codec, Data: file},
	}
}
