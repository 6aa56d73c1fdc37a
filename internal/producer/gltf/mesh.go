package gltf

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/producer/gltf/model"
	"github.com/packcook/packcook/pack"
)

const maxMorphTargets = 8

// mesh makes one submesh of each primitive, in order.
func (t *task) mesh(index int) error {
	drawn, where := t.drawn(index), label("meshes", index, t.Meshes[index].Name)
	var primitives []*primitive
	for _, i := range drawn {
		p, err := t.primitive(index, i)
		if err != nil {
			return err
		}
		primitives = append(primitives, p)
	}
	t.warnOfLosses(index, where, len(drawn))
	if len(primitives) == 0 { // its row stays, with one triangle of no size
		empty := &primitive{corners: 3, source: new(model.Primitive), Part: meshbin.Part{Count: 3}}
		empty.Floats[meshbin.PositionAt] = make([]float32, 9)
		primitives = append(primitives, empty)
	}
	mask := t.layout(index, where, primitives)
	parts, submeshes, indexCount, vertexCount := make([]meshbin.Part, len(primitives)), make([]record, len(primitives)), 0, 0
	for i, p := range primitives {
		if len(primitives) > 1 { // without indices every submesh would draw from vertex 0
			p.Indices = p.order()
		}
		parts[i], submeshes[i] = p.Part, record{"indexOffset": indexCount, "indexCount": len(p.Indices), "vertexCount": p.Count, "topology": topologies[p.corners]}
		indexCount, vertexCount = indexCount+len(p.Indices), vertexCount+p.Count
	}
	if err := t.checkMeshSize(index, vertexCount*mask.Stride()+4*indexCount); err != nil {
		return err
	}
	version, facts := 2, record{"submeshes": submeshes, "aabb": meshbin.Bounds(parts...)}
	if !t.studio {
		version, facts["materialSlots"] = 4, t.materialSlots(index, drawn, submeshes)
		if count := t.morphCount(index); count > 0 {
			facts["morphTargets"], facts["morphWeights"] = morphTargets(primitives, count), resized(t.Meshes[index].Weights, count)
		}
	} else if mask&meshbin.Skin != 0 {
		facts["skinIndexLen"], facts["skinWeightLen"] = 4*vertexCount, 4*vertexCount
	}
	text, err := json.Marshal(facts, json.Deterministic(true))
	if err != nil {
		return t.Fault(pack.CodeGLTFInvalid, where, "numbers that float32 can hold", "larger ones")
	}
	t.asset.Name = t.Meshes[index].Name
	t.asset.Artifacts = []pack.Artifact{kind.MeshArtifact(version, meshbin.Write(version, mask, parts, text))}
	t.asset.Artifacts[0].Compress = t.settings.Zstd
	return t.payload(record{})
}

func (t *task) warnOfLosses(mesh int, where string, drawn int) {
	primitives := t.Meshes[mesh].Primitives
	has := func(attribute string) bool {
		return slices.ContainsFunc(primitives, func(p model.Primitive) bool { _, ok := p.Attributes[attribute]; return ok })
	}
	if drawn < len(primitives) || drawn == 0 {
		t.repair(where, "primitives with something to draw", "one with nothing, which is left out")
	}
	if targets := t.targetCount(mesh); t.studio && targets > 0 {
		t.drop(where, "no morph targets, which studio-0.3 lacks", fmt.Sprintf("%d, so it has its base shape", targets))
	} else if targets > maxMorphTargets {
		t.drop(where, "at most 8 morph targets", fmt.Sprintf("%d, of which the first 8 are kept", targets))
	}
	if t.studio && has("COLOR_0") {
		t.drop(where, "no vertex colours, which studio-0.3 lacks", "COLOR_0, which is left out")
	}
	for _, attribute := range []string{"COLOR_1", "TEXCOORD_8"} {
		if has(attribute) {
			t.drop(where, "one set of colours and at most 8 of texture coordinates", attribute+", which is left out")
		}
	}
}

// layout returns the attributes of a vertex: those of any primitive, and every UV set that their materials sample.
func (t *task) layout(mesh int, where string, primitives []*primitive) meshbin.Mask {
	mask := meshbin.Base
	if t.joints[mesh] > 0 {
		mask |= meshbin.Skin
	}
	for _, p := range primitives {
		if p.Floats[meshbin.ColorAt] != nil {
			mask |= meshbin.Color
		}
		for set := range meshbin.MaxUVSets {
			if p.Floats[meshbin.UVAt(set)] != nil {
				mask |= meshbin.ExtraUVs(set)
			}
		}
		if p.source.Material == nil {
			continue
		}
		for _, slot := range t.Materials[*p.source.Material].Slots() {
			if set := int(model.Or(slot.Set(), 0)); set < meshbin.MaxUVSets && p.Floats[meshbin.UVAt(set)] == nil {
				t.repair(where, fmt.Sprintf("TEXCOORD_%d, which its material's %s samples", set, slot.Name), "none, so it samples one texel")
				mask |= meshbin.ExtraUVs(set)
			}
		}
	}
	return mask
}

// materialSlots gives each distinct material a slot, and each submesh the number of its own.
func (t *task) materialSlots(mesh int, drawn []int, submeshes []record) (slots []record) {
	if len(drawn) == 0 {
		submeshes[0]["materialSlot"] = 0
		return []record{{"slotName": "Default"}}
	}
	slotOf, taken, ordinals := map[int]int{}, map[string]bool{}, map[string]int{}
	for i, primitive := range drawn {
		material := t.materialOf(mesh, primitive)
		if _, ok := slotOf[material]; !ok {
			base, key := "Default", "gltf:default"
			if material != t.defaultMaterial() {
				base, key = cmp.Or(strings.TrimSpace(t.Materials[material].Name), "Material_"+strconv.Itoa(material)), "gltf:material:"+strconv.Itoa(material)
			}
			name := base
			for taken[name] {
				ordinals[base]++
				name = base + "_" + strconv.Itoa(ordinals[base]+1)
			}
			slot := record{"slotName": name, "sourceKey": key}
			if declared := t.materialFor(mesh, primitive); declared != nil {
				slot["sourceKey"], slot["defaultMaterialRef"] = cmp.Or(declared.SourceKey, key), t.ref(declared.GUID)
			}
			slotOf[material], taken[name], slots = len(slots), true, append(slots, slot)
		}
		submeshes[i]["materialSlot"] = slotOf[material]
	}
	return slots
}
