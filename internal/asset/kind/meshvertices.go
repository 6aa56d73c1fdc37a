package kind

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/asset/mesh"
	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/pack/authored"
)

// The values of attributeStorage. With either, attributes has empty arrays that only give the layout of vertices.
const (
	interleavedStorage = "interleaved"
	streamsStorage     = "static-streams"
)

// smallWeights gives the format and the width in bytes of the skin weights of each class of integers.
var smallWeights = map[string]struct {
	format meshbin.Mask
	width  int
}{
	authored.Uint8:  {format: meshbin.ByteWeights, width: 1},
	authored.Uint16: {format: meshbin.ShortWeights, width: 2},
}

// meshGeometry reads the vertices and the indices of an authored mesh as plain floats, and tells how they were packed.
func (p *production) meshGeometry() (*model.Geometry, mesh.Packing) {
	mask := p.meshLayout()
	if p.failed {
		return nil, mesh.Packing{}
	}
	part := p.meshVertices(mask)
	if p.failed {
		return nil, mesh.Packing{}
	}
	packing := mesh.Packing{
		Frames:  part.Frames,
		Weights: mask & (meshbin.ByteWeights | meshbin.ShortWeights),
		Streams: p.source.Text("attributeStorage") == streamsStorage && p.isOnlyGeometry(),
	}
	if part.Frames != nil {
		part.Floats[meshbin.NormalAt], part.Floats[meshbin.TangentAt] = meshbin.UnpackFrames(part.Frames)
	}
	vertices := &model.Geometry{
		Fixed:     true,
		Count:     part.Count,
		Positions: part.Floats[meshbin.PositionAt],
		Normals:   part.Floats[meshbin.NormalAt],
		Tangents:  part.Floats[meshbin.TangentAt],
		Colors:    part.Floats[meshbin.ColorAt],
		Joints:    part.Joints,
		Weights:   part.Floats[meshbin.WeightsAt],
		Indices:   authored.Numbers[uint32](p.source.Get("indices")),
	}
	for set := range meshbin.MaxUVSets {
		vertices.UVs = append(vertices.UVs, part.Floats[meshbin.UVAt(set)])
	}
	if len(vertices.Indices) == 0 {
		return vertices, packing
	}
	if largest := int(slices.Max(vertices.Indices)); largest >= part.Count {
		expected := fmt.Sprintf("indices below the %d vertices", part.Count)
		p.fail("indices", expected, strconv.Itoa(largest), "correct them")
	}
	return vertices, packing
}

// isOnlyGeometry reports whether the mesh is triangles with nothing attached, as the loader demands of one in streams.
func (p *production) isOnlyGeometry() bool {
	for _, submesh := range p.source.Objects("submeshes") {
		if !strings.HasPrefix(submesh.Text("topology"), "triangle-") {
			return false
		}
	}
	attached := []string{"morphTargets", "morphWeights", "collision", "cardLayout"}
	return !slices.ContainsFunc(attached, func(field string) bool { return isGiven(p.source.Get(field)) })
}

// meshLayout returns the layout that the keys of attributes give.
func (p *production) meshLayout() meshbin.Mask {
	attributes := p.source.Object("attributes")
	mask := meshbin.MaskOf(func(name string) bool { return attributes.Get(name) != nil })
	mask |= smallWeights[authored.As[authored.Binary](attributes.Get("skinWeight")).Class].format
	if mask&meshbin.Frame != 0 && mask&meshbin.Directions != 0 {
		p.fail("attributes.tangentFrame", "no normal or tangent beside it", "both forms", "remove one of the two")
	}
	switch storage := p.source.Get("attributeStorage"); authored.As[string](storage) {
	case interleavedStorage:
		if mask&meshbin.Position == 0 {
			p.fail("attributes.position", "an empty Float32Array", "nothing", "declare each attribute of the vertices")
		}
	case streamsStorage:
		if !mask.CanStream() {
			p.fail("attributes", "a position and more, and no skin", "a layout that static streams cannot have",
				`interleave the vertices, and set attributeStorage to "interleaved"`)
		}
	default:
		if storage != nil {
			p.fail("attributeStorage", `"interleaved" or "static-streams"`, authored.Describe(storage), "correct it")
		}
	}
	return mask
}

// meshVertices reads the list of whole vertices, or else the attributes themselves.
func (p *production) meshVertices(mask meshbin.Mask) meshbin.Part {
	attributes := p.source.Object("attributes")
	count := len(authored.Numbers[float32](attributes.Get("position"))) / 3

	var part meshbin.Part
	if data := floatBytes(p.source.Get("vertices")); len(data) > 0 {
		part = p.wholeVertices(data, mask, count)
	} else {
		part = p.separateVertices(attributes, mask, count)
	}
	// In the interleaved list, joints and frames may have passed through floats.
	if frames := authored.Numbers[uint32](attributes.Get("tangentFrame")); frames != nil && len(frames) == part.Count {
		part.Frames = frames
	}
	if joints := authored.Numbers[uint16](attributes.Get("skinIndex")); joints != nil && len(joints) == 4*part.Count {
		part.Joints = joints
	}
	if part.Count == 0 && !p.failed {
		p.fail("vertices", "at least one vertex", "none", "give vertices, or attributes.position")
	}
	return part
}

// floatBytes leaves a Float32Array as it is, because integers among its floats may look like NaN and would change.
func floatBytes(value any) []byte {
	if typed := authored.As[authored.Binary](value); typed.Class == authored.Float32 {
		return typed.Data
	}
	return authored.Typed(authored.Float32, authored.Numbers[float32](value)).Data
}

func (p *production) wholeVertices(data []byte, mask meshbin.Mask, count int) meshbin.Part {
	storage := p.source.Text("attributeStorage")
	// Unless they are said to, the keys alone give the layout only if they account for the whole list.
	if storage == "" && len(data) != count*mask.Stride() {
		mask = mask.WithBase()
	}
	if len(data)%mask.Stride() != 0 {
		expected := fmt.Sprintf("%d numbers for each vertex, as the keys of attributes say", mask.Stride()/4)
		p.fail("vertices", expected, fmt.Sprintf("%d in all", len(data)/4), "interleave the attributes again")
		return meshbin.Part{}
	}
	if storage == streamsStorage {
		data = meshbin.FromStreams(data, mask)
	}
	return meshbin.Split(data, mask)
}

func (p *production) separateVertices(attributes *authored.Object, mask meshbin.Mask, count int) meshbin.Part {
	part := meshbin.Part{Count: count}
	for at, attribute := range mask.All() {
		if at == meshbin.JointsAt {
			part.Joints = make([]uint16, 4*count)
			continue
		}
		given := attributes.Get(attribute.Name)
		values := authored.Numbers[float32](given)
		if attribute != meshbin.Attributes[at] {
			typed := authored.As[authored.Binary](given)
			values = meshbin.AppendSmallWeights([]float32{}, typed.Data, smallWeights[typed.Class].width)
		}
		if want := count * meshbin.Attributes[at].Bytes / 4; values != nil && len(values) != want {
			expected := fmt.Sprintf("%d numbers", want)
			p.fail("attributes."+attribute.Name, expected, strconv.Itoa(len(values)), "give it for every vertex")
		}
		if at != meshbin.FrameAt {
			part.Floats[at] = values
		}
	}
	return part
}
