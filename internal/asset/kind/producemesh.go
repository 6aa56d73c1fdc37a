package kind

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

var meshRefFields = []struct{ list, authored, shipped string }{{"materialSlots", "defaultMaterial", "defaultMaterialRef"}, {"lods", "mesh", "meshRef"}}

func produceMesh(p *production) {
	if p.Artifact("body") != nil || p.source.Has("geometry") {
		return
	}
	mask, part := p.vertices()
	if p.failed {
		return
	}
	if part.Indices = authored.Numbers[uint32](p.source.Get("indices")); len(part.Indices) > 0 {
		largest := int(slices.Max(part.Indices))
		if largest >= part.Count {
			p.fail("indices", fmt.Sprintf("indices below the %d vertices", part.Count), strconv.Itoa(largest), "correct them")
			return
		}
		part.Count = largest + 1 // the loaders refuse unused vertices at the end
	}
	facts := authored.NewObject("submeshes", p.submeshes(&part), "aabb", p.source.Get("aabb"))
	if facts.Get("aabb") == nil {
		facts.Set("aabb", authored.Typed(authored.Float32, meshbin.Bounds(part)))
	}
	version := 4
	if p.studio {
		version = 2
		p.studioMeshFacts(facts, &mask, part.Count)
	} else {
		p.currentMeshFacts(facts, part.Count)
	}
	p.source = authored.NewObject("kind", Mesh)
	p.Artifacts = append(p.Artifacts, MeshArtifact(version, meshbin.Write(version, mask, []meshbin.Part{part}, authored.JSON(facts))))
}

// MeshArtifact describes a mesh binary.
func MeshArtifact(version int, data []byte) pack.Artifact {
	return pack.Artifact{Key: "body", MediaType: "application/x-forgeax-mesh", Codec: pack.Codec{Name: "mesh-binary", Version: strconv.Itoa(version)}, Data: data}
}

// vertices reads the interleaved list, whose layout the keys of attributes give, or else the attributes themselves.
func (p *production) vertices() (mask meshbin.Mask, part meshbin.Part) {
	attributes, vertices := p.source.Object("attributes"), authored.Numbers[float32](p.source.Get("vertices"))
	for bit, attribute := range meshbin.Attributes {
		if attributes.Get(attribute.Name) != nil {
			mask |= 1 << bit
		}
	}
	count := len(authored.Numbers[float32](attributes.Get("position"))) / 3
	if len(vertices) > 0 {
		if len(vertices) != count*mask.Stride()/4 {
			mask |= meshbin.Base
		}
		if len(vertices)%(mask.Stride()/4) != 0 {
			p.fail("vertices", fmt.Sprintf("%d numbers for each vertex, as the keys of attributes say", mask.Stride()/4), fmt.Sprintf("%d in all", len(vertices)), "interleave the attributes again")
			return mask, part
		}
		part = meshbin.Split(authored.Typed(authored.Float32, vertices).Data, mask)
	} else {
		part = p.separateAttributes(attributes, count)
	}
	if joints := authored.Numbers[uint16](attributes.Get("skinIndex")); len(joints) == 4*part.Count && joints != nil {
		part.Joints = joints // in the interleaved list they would pass through floats
	}
	if part.Count == 0 {
		p.fail("vertices", "at least one vertex", "none", "give vertices, or attributes.position")
	}
	for at, value := range map[int][]float32{meshbin.NormalAt: {0, 1, 0}, meshbin.TangentAt: {1, 0, 0, 1}} {
		if part.Floats[at] == nil {
			part.Floats[at] = slices.Repeat(value, part.Count)
		}
	}
	return mask | meshbin.Base, part
}

func (p *production) separateAttributes(attributes *authored.Object, count int) meshbin.Part {
	part := meshbin.Part{Count: count}
	for bit, attribute := range meshbin.Attributes {
		values := authored.Numbers[float32](attributes.Get(attribute.Name))
		if values == nil || 1<<bit == meshbin.SkinIndex {
			continue
		}
		if part.Floats[bit] = values; len(values) != count*attribute.Bytes/4 {
			p.fail("attributes."+attribute.Name, fmt.Sprintf("%d numbers", count*attribute.Bytes/4), strconv.Itoa(len(values)), "give it for every vertex")
		}
	}
	return part
}

func (p *production) submeshes(part *meshbin.Part) []any {
	submeshes := p.source.List("submeshes")
	if len(submeshes) == 0 {
		submeshes = []any{authored.NewObject("indexOffset", 0, "indexCount", len(part.Indices), "vertexCount", part.Count, "topology", "triangle-list")}
	}
	for i, item := range submeshes {
		if submesh := authored.As[*authored.Object](item); submesh != nil && !submesh.Has("materialSlot") {
			submesh.Set("materialSlot", i)
		}
	}
	return submeshes
}

func (p *production) studioMeshFacts(facts *authored.Object, mask *meshbin.Mask, vertices int) {
	if *mask&meshbin.Color != 0 {
		p.drop("attributes.color", "vertex colours")
	}
	if len(p.source.List("morphTargets")) > 0 {
		p.drop("morphTargets", "morph targets")
	}
	if len(p.source.List("lods")) > 0 {
		p.drop("lods", "levels of detail")
	}
	for set := range meshbin.MaxUVSets { // version 2 counts its sets, so it has no gaps
		if *mask>>meshbin.UVAt(set)&1 != 0 {
			*mask |= meshbin.ExtraUVs(set)
		}
	}
	if *mask &^= meshbin.Color; *mask&meshbin.Skin != 0 {
		*mask |= meshbin.Skin
		facts.Set("skinIndexLen", 4*vertices)
		facts.Set("skinWeightLen", 4*vertices)
	}
}

func (p *production) currentMeshFacts(facts *authored.Object, vertices int) {
	if len(p.source.List("materialSlots")) == 0 {
		slots := []any{authored.NewObject("slotName", "Default")}
		for i := 1; i < len(facts.List("submeshes")); i++ {
			slots = append(slots, authored.NewObject("slotName", "Slot_"+strconv.Itoa(i)))
		}
		p.source.Set("materialSlots", slots)
	}
	for _, names := range meshRefFields {
		for _, item := range p.source.Objects(names.list) {
			if named := item.Take(names.authored); named != nil {
				item.Set(names.shipped, p.index(named))
			}
		}
	}
	for _, target := range p.source.Objects("morphTargets") {
		for channel, value := range target.All() {
			deltas, size := authored.Numbers[float32](value), map[bool]int{true: 4, false: 3}[channel == "tangent"]
			target.Set(channel, authored.Typed(authored.Float32, deltas[:min(len(deltas), size*vertices)]))
		}
	}
	for _, field := range []string{"materialSlots", "lods", "lodHysteresis", "morphTargets", "morphWeights"} {
		if value := p.source.Get(field); value != nil && string(authored.JSON(value)) != "[]" {
			facts.Set(field, value)
		}
	}
}
