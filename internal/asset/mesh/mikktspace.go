package mesh

import (
	"context"
	"errors"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// sharedTangentTriangles is the size from which MikkTSpace is a sub-action. Below it, the work takes a millisecond or
// two, and an entry in the cache would save little. The result is the same either way.
const sharedTangentTriangles = 1 << 12

// splitTangents are the tangents of a surface whose vertices were copied wherever their corners disagreed.
type splitTangents struct {
	indices []uint32
	// vertexOf and tangents are by new vertex.
	vertexOf []uint32
	tangents []float32
}

func mikkTSpace(ctx context.Context, surface *geometry.Surface) (splitTangents, error) {
	ofCorners, err := surface.MikkTSpace(ctx)
	if err != nil {
		return splitTangents{}, err
	}
	indices, vertexOf, cornerOf := geometry.Split(surface.Indices, len(surface.Positions)/3, ofCorners)
	tangents := make([]float32, 0, 4*len(cornerOf))
	for _, corner := range cornerOf {
		tangents = append(tangents, ofCorners[corner][:]...)
	}
	return splitTangents{indices: indices, vertexOf: vertexOf, tangents: tangents}, nil
}

// exactTangents runs MikkTSpace, as a sub-action if the surface is large enough for that to pay.
func (l *lowering) exactTangents(ctx context.Context, surface *geometry.Surface) (splitTangents, error) {
	if l.Share == nil || len(surface.Indices) < 3*sharedTangentTriangles {
		return mikkTSpace(ctx, surface)
	}
	piece, err := l.Share(ctx, tangentAction(surface))
	if err != nil {
		return splitTangents{}, err
	}
	return decodeTangents(piece.Facts, len(surface.Indices))
}

// tangentAction names the tangents of a surface by all of its lists.
func tangentAction(surface *geometry.Surface) producer.SubAction {
	return producer.SubAction{
		Name: "tangents/1",
		Inputs: [][]byte{
			geometry.AsBytes(surface.Positions), geometry.AsBytes(surface.Normals), geometry.AsBytes(surface.UVs),
			geometry.AsBytes(surface.Indices),
		},
		Quick: true,
		Run: func(ctx context.Context) (producer.Piece, error) {
			split, err := mikkTSpace(ctx, surface)
			return producer.Piece{Facts: split.encode()}, err
		},
	}
}

// encode joins the three lists. They are in this machine's byte order, as the inputs that name them are.
func (s splitTangents) encode() []byte {
	data := make([]byte, 0, 4*(len(s.indices)+len(s.vertexOf)+len(s.tangents)))
	data = append(data, geometry.AsBytes(s.indices)...)
	data = append(data, geometry.AsBytes(s.vertexOf)...)
	return append(data, geometry.AsBytes(s.tangents)...)
}

func decodeTangents(data []byte, cornerCount int) (splitTangents, error) {
	const bytesPerVertex = 4 + 16
	vertexBytes := len(data) - 4*cornerCount
	if vertexBytes <= 0 || vertexBytes%bytesPerVertex != 0 {
		return splitTangents{}, errors.New("cached tangents that do not fit their mesh")
	}
	tangentsAt := 4*cornerCount + vertexBytes/bytesPerVertex*4
	return splitTangents{
		indices:  geometry.FromBytes[uint32](data[:4*cornerCount]),
		vertexOf: geometry.FromBytes[uint32](data[4*cornerCount : tangentsAt]),
		tangents: geometry.FromBytes[float32](data[tangentsAt:]),
	}, nil
}
