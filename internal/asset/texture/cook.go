package texture

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// version names the sub-action. Change it, and the Version of each producer that calls Cook, when the output changes.
const version = "texture/1"

// An uncompressed image of fewer texels than this decodes in less time than a look-up takes.
const leastSharedTexels = 128 * 128

// A Sharer runs sub-actions. A *producer.Job is one.
type Sharer interface {
	Share(ctx context.Context, action producer.SubAction) (producer.Piece, error)
	Cores() int
}

// Cook makes the image's asset, which lacks only its GUID and name.
//
// The work, decoding included, is a sub-action that is keyed by the image's bytes and the settings. So every cook
// that meets the same image shares one result, and must not change its bytes. The caller reserves the memory first.
func (s *Source) Cook(ctx context.Context, job Sharer, settings Settings) (pack.Asset, error) {
	isQuick := !settings.Compresses()
	if isQuick && s.Width*s.Height < leastSharedTexels {
		return s.Asset(ctx, job.Cores(), settings)
	}
	key, err := json.Marshal(settings)
	if err != nil {
		return pack.Asset{}, err
	}
	cores := job.Cores()
	piece, err := job.Share(ctx, producer.SubAction{
		Name:   version,
		Inputs: [][]byte{s.data, key},
		Quick:  isQuick,
		Run: func(ctx context.Context) (producer.Piece, error) {
			asset, err := s.Asset(ctx, cores, settings)
			if err != nil {
				return producer.Piece{}, err
			}
			return producer.Piece{Facts: []byte(asset.Payload.JSON()), Artifacts: asset.Artifacts}, nil
		},
	})
	if err != nil {
		return pack.Asset{}, err
	}
	payload, err := jsondoc.Generated(piece.Facts)
	// The checks of a kind may correct an artifact's codec, so each cook gets a list of its own.
	return pack.Asset{Payload: payload, Artifacts: slices.Clone(piece.Artifacts)}, err
}
