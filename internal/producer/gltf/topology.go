package gltf

import (
	"github.com/packcook/packcook/internal/codec/geometry"
	"github.com/packcook/packcook/internal/producer/gltf/model"
)

// The primitive modes.
const (
	modePoints model.Int = iota
	modeLines
	modeLineLoop
	modeLineStrip
	modeTriangles
	modeTriangleStrip
	modeTriangleFan
)

// cornersOfOne has the corners of one point, line or triangle, by mode.
var cornersOfOne = [...]int{1, 2, 2, 2, 3, 3, 3}

// topologies has the engine's names, by the corners of one element.
var topologies = [...]string{1: "point-list", 2: "line-list", 3: "triangle-list"}

// asList turns loops, strips and fans into lists, which can share an index
// buffer, and drops an incomplete last element. nil stands for the vertices in order.
func asList(mode model.Int, indices []uint32, vertexCount int) []uint32 {
	size, isList := cornersOfOne[mode], mode == modePoints || mode == modeLines || mode == modeTriangles
	if indices == nil && isList && vertexCount%size == 0 {
		return nil
	} else if indices == nil {
		indices = geometry.Sequence(vertexCount)
	}
	if isList {
		return indices[:len(indices)/size*size]
	}
	list := make([]uint32, 0, size*len(indices))
	for i := range len(indices) - size + 1 {
		switch mode {
		case modeTriangleStrip:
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
