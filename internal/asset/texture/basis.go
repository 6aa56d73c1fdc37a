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

// An encoding is a way to make blocks.
type encoding struct {
	model ktx2.Model
	// price is the error that UASTC accepts to save one bit of the file, or 0.
	price int
}

// compress makes a KTX2 file in the model that the settings name, whatever its error. It trades only as much more
// error for size as auto would accept.
func (r *recipe) compress(ctx context.Context, model ktx2.Model, picture *image.NRGBA) (*encoded, error) {
	levels := r.blockLevels(picture)
	if model == ktx2.UASTC && r.trades() {
		result, err := r.smallestUASTC(ctx, r.trial(model, r.use(), r.styleOf(levels[0])).gauge, levels, levels[0])
		if err != nil {
			return nil, err
		}
		return result.file(), nil
	}
	b, err := r.encodeBlocks(ctx, encoding{model: model}, levels)
	if err != nil {
		return nil, err
	}
	return b.file(), nil
}

func (r *recipe) encodeBlocks(ctx context.Context, how encoding, levels []*image.NRGBA) (*blocks, error) {
	base := levels[0]
	header := ktx2.Header{Model: how.model, Width: base.Rect.Dx(), Height: base.Rect.Dy(), SRGB: r.SRGB}
	if how.model == ktx2.ETC1S {
		result, err := etc1s.Encode(ctx, levels, r.SRGB, r.cores)
		header.Alpha = result.Alpha
		return &blocks{Header: header, global: result.Global, levels: result.Levels}, err
	}
	header.Alpha = !base.Opaque()
	result, err := encodeUASTC(ctx, r.cores, levels, how.price)
	return &blocks{Header: header, levels: result}, err
}

// bandHeight is how many rows of texels one core takes at a time. It is a whole number of blocks.
const bandHeight = 4 * blockSide

const (
	// tradedBlocks is about how many blocks of UASTC may borrow from each other. More would gain little, and leave
	// fewer parts for the cores to share.
	tradedBlocks = 16384
	// mostTraders bounds the memory for those blocks.
	mostTraders = 8
)

// encodeUASTC divides the levels into bands by their size alone, so the bytes do not depend on the cores.
func encodeUASTC(ctx context.Context, cores int, levels []*image.NRGBA, price int) ([][]byte, error) {
	type band struct {
		texels *image.NRGBA
		blocks []byte
	}
	var bands []band
	result := make([][]byte, len(levels))
	for i, level := range levels {
		width, height := level.Rect.Dx(), level.Rect.Dy()
		result[i] = make([]byte, uastc.Size(width, height))
		rows := bandHeight
		if price > 0 {
			rows = tradedBlocks / ((width + blockSide - 1) / blockSide) * blockSide
		}
		for top := 0; top < height; top += rows {
			texels := level.SubImage(image.Rect(0, top, width, top+rows)).(*image.NRGBA)
			bands = append(bands, band{texels: texels, blocks: result[i][uastc.Size(width, top):]})
		}
	}
	if price > 0 {
		trade := func(i int) { uastc.Trade(bands[i].blocks, bands[i].texels, price) }
		return result, parallel.Do(ctx, min(cores, mostTraders), len(bands), trade)
	}
	return result, parallel.Do(ctx, cores, len(bands), func(i int) { uastc.Encode(bands[i].blocks, bands[i].texels) })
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
