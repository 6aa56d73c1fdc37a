package gltf

import (
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
	"github.com/packcook/packcook/internal/producer/gltf/document"
)

// The primitive modes.
const (
	modePoints document.Int = iota
	modeLines
	modeLineLoop
	modeLineStrip
	modeTriangles
	modeTriangleStrip
	modeTriangleFan
)

// topologies has what each mode becomes as a list.
var topologies = [...]model.Topology{
	modePoints:        model.Points,
	modeLines:         model.Lines,
	modeLineLoop:      model.Lines,
	modeLineStrip:     model.Lines,
	modeTriangles:     model.Triangles,
	modeTriangleStrip: model.Triangles,
	modeTriangleFan:   model.Triangles,
}

func modeOf(primitive *document.Primitive) document.Int {
	return model.Or(primitive.Mode, modeTriangles)
}

// asList turns loops, strips and fans into lists, and drops an incomplete last element. For indices, both given and
// returned, nil stands for the vertices in order.
func asList(mode document.Int, indices []uint32, vertexCount int) []uint32 {
	size := int(topologies[mode])
	isList := mode == modePoints || mode == modeLines || mode == modeTriangles
	if indices == nil {
		if isList && vertexCount%size == 0 {
			return nil
		}
		indices = geometry.Sequence(vertexCount)
	}
	if isList {
		return indices[:len(indices)/size*size]
	}
	list := make([]uint32, 0, size*len(indices))
	for i := range len(indices) - size + 1 {
		switch mode {
		case modeTriangleStrip:
			// Every other triangle is turned round, so that all face the same way.
			list = append(list, indices[i], indices[i+1+i%2], indices[i+2-i%2])
		case modeTriangleFan:
			list = append(list, indices[i+1], indices[i+2], indices[0])
		default:
			list = append(list, indices[i], indices[i+1])
		}
	}
	if mode == modeLineLoop {
		list = append(list, indices[len(indices)-1], indices[0])
	}
	return list
}
