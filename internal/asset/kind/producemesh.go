package kind

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/packcook/packcook/internal/asset/mesh"
	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// meshRefFields are the fields of a mesh that name other assets: by GUID as authored, and by ref index as shipped.
var meshRefFields = []struct{ list, authored, shipped string }{
	{list: "materialSlots", authored: "defaultMaterial", shipped: "defaultMaterialRef"},
	{list: "lods", authored: "mesh", shipped: "meshRef"},
}

// produceMesh parses an authored mesh into the neutral model, and ships what package mesh makes of it. Submeshes,
// material slots, morph targets and levels of detail are in the engine's own form already, so they pass through.
func produceMesh(p *production) {
	if p.Artifact("body") != nil || p.source.Has("geometry") {
		return
	}
	vertices := p.meshGeometry()
	if p.failed {
		return
	}
	lowered, err := lowerAuthoredMesh(vertices, p.Target)
	if err != nil {
		fault := pack.Diagnose(err)
		p.fail("vertices", fault.Expected, fault.Actual, fault.Hint)
		return
	}
	facts := authored.NewObject("submeshes", p.submeshes(lowered), "aabb", p.source.Get("aabb"))
	if facts.Get("aabb") == nil {
		facts.Set("aabb", authored.Typed(authored.Float32, lowered.Bounds()))
	}
	if length := lowered.RepeatedSkinLength(); length > 0 {
		facts.Set("skinIndexLen", length)
		facts.Set("skinWeightLen", length)
	}
	if p.Target == pack.Studio {
		p.warnOfStudioLosses(vertices)
	} else {
		p.addCurrentFacts(facts, lowered.VertexCount())
	}
	p.source = authored.NewObject("kind", Mesh)
	p.Artifacts = append(p.Artifacts, lowered.Artifact(authored.JSON(facts)))
}

func lowerAuthoredMesh(vertices *model.Geometry, target pack.Target) (*mesh.Lowered, error) {
	source := &model.Mesh{Primitives: []model.Primitive{{
		Topology:    model.Triangles,
		Material:    model.None,
		VertexCount: vertices.Count,
		CornerCount: max(len(vertices.Indices), vertices.Count),
		Load:        func(model.Selection, *model.Log) (*model.Geometry, error) { return vertices, nil },
	}}}
	// Fixed vertices take a single pass, which is not worth cancelling, and give no warnings.
	return mesh.Lower(context.Background(), source, mesh.Options{Target: target}, new(model.Source).NewLog())
}

// meshGeometry reads the vertices and the indices.
func (p *production) meshGeometry() *model.Geometry {
	part := p.meshVertices()
	if p.failed {
		return nil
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
		return vertices
	}
	if largest := int(slices.Max(vertices.Indices)); largest >= part.Count {
		expected := fmt.Sprintf("indices below the %d vertices", part.Count)
		p.fail("indices", expected, strconv.Itoa(largest), "correct them")
	}
	return vertices
}

// meshVertices reads the interleaved list, whose layout the keys of attributes give, or else the attributes themselves.
func (p *production) meshVertices() meshbin.Part {
	attributes := p.source.Object("attributes")
	mask := meshbin.MaskOf(func(name string) bool { return attributes.Get(name) != nil })
	count := len(authored.Numbers[float32](attributes.Get("position"))) / 3

	var part meshbin.Part
	if interleaved := authored.Numbers[float32](p.source.Get("vertices")); len(interleaved) > 0 {
		part = p.interleavedVertices(interleaved, mask, count)
	} else {
		part = p.separateVertices(attributes, mask, count)
	}
	// In the interleaved list, joints have passed through floats.
	if joints := authored.Numbers[uint16](attributes.Get("skinIndex")); joints != nil && len(joints) == 4*part.Count {
		part.Joints = joints
	}
	if part.Count == 0 && !p.failed {
		p.fail("vertices", "at least one vertex", "none", "give vertices, or attributes.position")
	}
	return part
}

func (p *production) interleavedVertices(interleaved []float32, mask meshbin.Mask, count int) meshbin.Part {
	// The keys alone give the layout only if they account for the whole list.
	if len(interleaved) != count*mask.Stride()/4 {
		mask |= meshbin.Base
	}
	if size := mask.Stride() / 4; len(interleaved)%size != 0 {
		expected := fmt.Sprintf("%d numbers for each vertex, as the keys of attributes say", size)
		p.fail("vertices", expected, fmt.Sprintf("%d in all", len(interleaved)), "interleave the attributes again")
		return meshbin.Part{}
	}
	return meshbin.Split(authored.Typed(authored.Float32, interleaved).Data, mask)
}

func (p *production) separateVertices(attributes *authored.Object, mask meshbin.Mask, count int) meshbin.Part {
	part := meshbin.Part{Count: count}
	for at, attribute := range mask.All() {
		if at == meshbin.JointsAt {
			part.Joints = make([]uint16, 4*count)
			continue
		}
		values := authored.Numbers[float32](attributes.Get(attribute.Name))
		if want := count * attribute.Bytes / 4; values != nil && len(values) != want {
			expected := fmt.Sprintf("%d numbers", want)
			p.fail("attributes."+attribute.Name, expected, strconv.Itoa(len(values)), "give it for every vertex")
		}
		part.Floats[at] = values
	}
	return part
}

// submeshes returns the authored ones, or else one for the whole mesh. Each has a material slot.
func (p *production) submeshes(lowered *mesh.Lowered) []any {
	submeshes := p.source.List("submeshes")
	if len(submeshes) == 0 {
		whole := lowered.Submeshes()[0]
		submeshes = []any{authored.NewObject(
			"indexOffset", whole.IndexOffset,
			"indexCount", whole.IndexCount,
			"vertexCount", whole.VertexCount,
			"topology", whole.Topology,
		)}
	}
	for i, item := range submeshes {
		if submesh := authored.As[*authored.Object](item); submesh != nil && !submesh.Has("materialSlot") {
			submesh.Set("materialSlot", i)
		}
	}
	return submeshes
}

func (p *production) warnOfStudioLosses(vertices *model.Geometry) {
	if vertices.Colors != nil {
		p.drop("attributes.color", "vertex colours")
	}
	if len(p.source.List("morphTargets")) > 0 {
		p.drop("morphTargets", "morph targets")
	}
	if len(p.source.List("lods")) > 0 {
		p.drop("lods", "levels of detail")
	}
}

// addCurrentFacts moves into facts the fields that only the current target has.
func (p *production) addCurrentFacts(facts *authored.Object, vertexCount int) {
	if len(p.source.List("materialSlots")) == 0 {
		slots := []any{authored.NewObject("slotName", "Default")}
		for i := 1; i < len(facts.List("submeshes")); i++ {
			slots = append(slots, authored.NewObject("slotName", "Slot_"+strconv.Itoa(i)))
		}
		p.source.Set("materialSlots", slots)
	}
	for _, field := range meshRefFields {
		for _, item := range p.source.Objects(field.list) {
			if named := item.Take(field.authored); named != nil {
				item.Set(field.shipped, p.index(named))
			}
		}
	}
	for _, target := range p.source.Objects("morphTargets") {
		trimMorphTarget(target, vertexCount)
	}
	for _, field := range []string{"materialSlots", "lods", "lodHysteresis", "morphTargets", "morphWeights"} {
		if value := p.source.Get(field); value != nil && string(authored.JSON(value)) != "[]" {
			facts.Set(field, value)
		}
	}
}

// trimMorphTarget drops the numbers of the unused vertices that the lowering took off the end of the mesh.
func trimMorphTarget(target *authored.Object, vertexCount int) {
	for channel, value := range target.All() {
		size := 3
		if channel == "tangent" {
			size = 4
		}
		deltas := authored.Numbers[float32](value)
		target.Set(channel, authored.Typed(authored.Float32, deltas[:min(len(deltas), size*vertexCount)]))
	}
}
