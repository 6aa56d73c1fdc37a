package texture

import (
	"context"
	"encoding/json"
	"image"
	"slices"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/codec/etc1s"
	"github.com/packcook/packcook/internal/codec/ktx2"
	"github.com/packcook/packcook/internal/codec/pixels"
	"github.com/packcook/packcook/internal/codec/resample"
	"github.com/packcook/packcook/internal/codec/uastc"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// version names the sub-action. Change it, and the Version of each producer that calls Cook, when the output changes.
const version = "texture/5"

// An uncompressed image of fewer texels than this decodes in less time than a look-up takes.
const leastSharedTexels = 128 * 128

// Cook makes the image's asset, which lacks only its GUID and name.
//
// The work, decoding included, is a sub-action that is keyed by the image's bytes and the settings. So every cook
// that meets the same image shares one result, and must not change its bytes. The caller reserves the memory first.
func (s *Source) Cook(ctx context.Context, job *producer.Job, settings Settings) (pack.Asset, error) {
	settings = s.effective(settings)
	r := &recipe{Settings: settings, source: s, target: job.Target, cores: job.Cores()}
	r.unwrapsZstd = job.Target.UnwrapsZstd(job.LoaderFeatures)
	isQuick := !settings.Compresses()
	if isQuick && s.Width*s.Height < leastSharedTexels {
		return r.asset(ctx)
	}
	key, err := json.Marshal(settings)
	if err != nil {
		return pack.Asset{}, err
	}
	piece, err := job.Share(ctx, producer.SubAction{
		Name:   version,
		Inputs: append([][]byte{key}, s.inputs...),
		Quick:  isQuick,
		Run:    r.piece,
	})
	if err != nil {
		return pack.Asset{}, err
	}
	payload, err := jsondoc.Generated(piece.Facts)
	// The check of a kind may correct an artifact's codec, so each cook gets a list of its own.
	return pack.Asset{Payload: payload, Artifacts: slices.Clone(piece.Artifacts)}, err
}

// effective clears the settings that make no difference to this image, so that builds which differ only in those share
// its sub-action.
func (s *Source) effective(settings Settings) Settings {
	unlimited := settings
	unlimited.MaxDimension = 0
	if s.size(unlimited) == s.size(settings) && s.blockSize(unlimited) == s.blockSize(settings) {
		settings = unlimited
	}
	if !settings.trades() {
		settings.Quality = 0
	}
	isBasis := settings.Mode == ModeETC1S || settings.Mode == ModeUASTC
	if isBasis && s.Compressible() {
		settings.Zstd = false
	}
	return settings
}

// CompressionMemory is about the most that Cook holds beyond the source's own Memory.
func (s *Source) CompressionMemory(settings Settings) int64 {
	if s.container != nil {
		if !needsCorrection(s.container, settings) {
			return 0
		}
		settings = correctedSettings(s.container, settings)
	}
	size := s.size(settings)
	rgba8 := 4 * int64(size.X) * int64(size.Y)
	var memory int64
	if size != image.Pt(s.Width, s.Height) || s.orientation(settings) != pixels.Upright {
		memory += 4 * int64(s.Width) * int64(s.Height)
	}
	switch {
	case s.Kind() != kind.Texture:
		return 0
	case s.isHalfFloat(settings), s.IsFloat() && !settings.Compresses():
		return 2*memory + s.Memory + 4*rgba8
	case !settings.Compresses() && settings.use() == CutOut:
		return memory + 3*resample.Memory(size) + rgba8
	case !settings.Compresses():
		return memory
	}
	if s.IsFloat() {
		memory += 4 * rgba8 // The samples become bytes, or else stay floats and get mips.
	}
	if settings.Mipmap {
		memory += resample.Memory(size)
	}
	if size.X%blockSide != 0 || size.Y%blockSide != 0 {
		memory += 2 * rgba8 // One copy is stretched, and auto shrinks its result again to measure it.
	}
	forETC1S := etc1s.Memory(size.X, size.Y)
	forUASTC := 4*int64(uastc.Size(size.X, size.Y)) + ktx2.DeflateMemory // Every level, and the file as it grows.
	if settings.trades() {
		forUASTC += rgba8 + mostTraders*uastc.TradeMemory(tradedBlocks) // A trade is decoded, to be measured.
	}
	switch settings.Mode {
	case ModeETC1S:
		return memory + forETC1S
	case ModeUASTC:
		return memory + forUASTC
	}
	return memory + rgba8 + max(forETC1S, forUASTC)
}

// A recipe is all that one texture is made from.
type recipe struct {
	Settings
	source *Source
	target pack.Target
	// unwrapsZstd says that the loader can remove a zstd wrapper.
	unwrapsZstd bool
	cores       int
}

func (r *recipe) piece(ctx context.Context) (producer.Piece, error) {
	asset, err := r.asset(ctx)
	if err != nil {
		return producer.Piece{}, err
	}
	return producer.Piece{Facts: asset.Payload.AppendTo(nil), Artifacts: asset.Artifacts}, nil
}

func (r *recipe) asset(ctx context.Context) (pack.Asset, error) {
	result, err := r.encode(ctx)
	if err != nil {
		return pack.Asset{}, err
	}
	return result.asset()
}

func (r *recipe) encode(ctx context.Context) (*encoded, error) {
	source := r.source
	if source.container != nil {
		return r.fromKTX2(ctx)
	}
	if size := source.size(r.Settings); max(size.X, size.Y) > kind.MaxTextureSide {
		hint := "export it smaller"
		if source.Kind() == kind.Texture {
			hint += ", or set importSettings.downscaleMaxDimension"
		}
		return nil, tooLarge(source.name, kind.MaxTextureSide, sizeText(size), hint)
	}
	switch {
	case source.Kind() == kind.Equirect:
		return r.equirect()
	case source.IsFloat():
		return r.fromFloats(ctx)
	case source.isHalfFloat(r.Settings):
		return r.halfFloats()
	}
	picture, err := source.decode(r.Settings)
	if err != nil {
		return nil, err
	}
	return r.fromPixels(ctx, picture)
}

// fromPixels encodes an upright image at its full size.
func (r *recipe) fromPixels(ctx context.Context, picture *image.NRGBA) (*encoded, error) {
	switch r.Mode {
	case ModeAuto:
		return r.auto(ctx, picture)
	case ModeETC1S:
		return r.compress(ctx, ktx2.ETC1S, picture)
	case ModeUASTC:
		return r.compress(ctx, ktx2.UASTC, picture)
	}
	return r.rgba8(picture), nil
}
