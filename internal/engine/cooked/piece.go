package cooked

import (
	"errors"
	"slices"

	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/pack"
)

// A Piece is the result of a sub-action, with its artifacts sealed. Cooks share it, so it never changes.
type Piece struct {
	Facts     []byte
	Artifacts []pack.Artifact
	// Seals match Artifacts by position.
	Seals []Seal
}

// Size returns about how much memory the piece holds.
func (p *Piece) Size() int64 {
	const overhead = 512
	size := int64(overhead + cap(p.Facts))
	for i, seal := range p.Seals {
		size += int64(cap(p.Artifacts[i].Data))
		if seal.Wrapped {
			size += int64(cap(seal.File.Data))
		}
	}
	return size
}

// Encode returns the piece as a store's entry has it. Its files are those that ship, so that a store which keeps
// equal files once holds no second copy for the cooks that use the piece.
func (p *Piece) Encode() (summary []byte, files []pack.File) {
	for _, seal := range p.Seals {
		files = append(files, seal.File)
	}
	return wire.Append(nil, p, describePiece), files
}

// DecodePiece reads what Encode gave.
func DecodePiece(summary []byte, files []pack.File) (*Piece, error) {
	p := new(Piece)
	if err := wire.Decode(summary, p, describePiece); err != nil {
		return nil, err
	}
	if len(files) != len(p.Artifacts) || len(files) != len(p.Seals) {
		return nil, errors.New("a stored piece has the wrong number of files")
	}
	p.Facts = slices.Clone(p.Facts) // The summary may lie in a larger buffer, which the piece would keep alive.
	for i, file := range files {
		p.Seals[i].File = file
		var err error
		if p.Artifacts[i].Data, err = p.Seals[i].content(); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func describePiece(c *wire.Codec, p *Piece) {
	wire.Bytes(c, &p.Facts)
	wire.Slice(c, &p.Artifacts, func(c *wire.Codec, artifact *pack.Artifact) {
		codec := &artifact.Codec
		describeStrings(c, &artifact.Key, &artifact.MediaType, &codec.Name, &codec.Profile, &codec.Version, &codec.Container)
		wire.Bool(c, &artifact.Compress)
		wire.Bool(c, &artifact.Stream)
	})
	wire.Slice(c, &p.Seals, func(c *wire.Codec, seal *Seal) {
		wire.Bool(c, &seal.Wrapped)
		wire.Fixed(c, seal.Digest[:])
	})
}
