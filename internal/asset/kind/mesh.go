package kind

import (
	"fmt"
	"strings"

	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

const (
	maxLODs         = 7
	maxMorphTargets = 8
)

// checkMesh takes any of three forms: a binary artifact, the name of a builtin, or numbers in the payload.
func checkMesh(s *subject) {
	geometry := s.Payload.Get("geometry")
	body := s.Artifact("body")
	switch {
	case body != nil:
		s.binaryMesh(body)
	case geometry.Exists() && !s.Payload.Get("vertices").Exists():
		s.proceduralMesh(geometry)
	default:
		if counts, ok := s.inlineCounts(); ok {
			s.meshFacts(s.Payload, counts)
		}
	}
}

func (s *subject) proceduralMesh(geometry jsondoc.Value) {
	var tokens []string
	for _, builtin := range Builtins {
		tokens = append(tokens, builtin.Geometry)
	}
	if s.OneOf(geometry, tokens...) != "" && s.studio && !IsBuiltin(s.Asset.GUID) {
		s.otherEra(geometry, "vertices", "refer to the builtin mesh by its own GUID")
	}
}

func (s *subject) binaryMesh(body *pack.Artifact) {
	version := meshbin.Version(body.Data)
	isStudio := version == meshbin.StudioVersion
	isCurrent := version > meshbin.StudioVersion
	if isStudio && !s.studio || isCurrent && s.studio {
		expected := "a mesh binary that " + string(s.target) + " reads"
		s.fault(s.Payload, expected, fmt.Sprintf("version %d", version), s.otherEraHint("import the model again"))
		return
	}
	file, err := meshbin.Inspect(body.Data)
	if err != nil {
		s.fault(s.Payload, "a valid mesh binary in the body artifact", err.Error(), "import the model again")
		return
	}
	s.embedded(body.Key, file.Facts, func(s *subject, facts jsondoc.Value) {
		s.Filled(facts.Get("submeshes"))
		if s.studio {
			s.Array(facts.Get("aabb"))
		} else {
			s.Filled(facts.Get("materialSlots"))
		}
		s.meshFacts(facts, file.Counts)
		if version >= meshbin.MorphDataVersion {
			s.morphData(facts.Get("morphTargetMasks"), &file)
		}
	})
}

func (s *subject) morphData(masks jsondoc.Value, file *meshbin.File) {
	if !s.Need(masks.Len() <= maxMorphTargets, masks, "at most 8 morph targets") {
		return
	}
	_, whole := file.Morphs(authored.Numbers[uint8](authored.From(masks)))
	s.Need(whole, masks, "morph targets whose channels each cover every vertex")
}

// inlineCounts checks the vertices and the indices of a payload, and reports whether they could be counted.
func (s *subject) inlineCounts() (meshbin.Counts, bool) {
	vertices := s.Payload.Get("vertices")
	floatCount, ok := s.numbers(vertices)
	stride := s.inlineStride(s.Payload.Get("attributes"))
	if !ok || !s.Need(floatCount%stride == 0, vertices, fmt.Sprintf("%d numbers for each vertex", stride)) {
		return meshbin.Counts{}, false
	}
	indices := s.Payload.Get("indices")
	if indices.Exists() && !s.Array(indices) {
		return meshbin.Counts{}, false
	}
	counts := meshbin.Counts{Vertices: floatCount / stride}
	for _, item := range indices.Items() {
		index, ok := s.Integer(item, 0, counts.Vertices-1)
		if !ok {
			return counts, false
		}
		counts.Indices++
		counts.LargestIndex = max(counts.LargestIndex, index)
	}
	return counts, true
}

// inlineStride returns the floats in a vertex, which the loaders derive from the keys of attributes.
func (s *subject) inlineStride(attributes jsondoc.Value) int {
	mask := meshbin.MaskOf(func(name string) bool { return attributes.Get(name).Exists() })
	if s.studio || mask&meshbin.Position == 0 {
		mask |= meshbin.Base
	}
	if s.studio {
		mask &^= meshbin.Color
	}
	return mask.Stride() / 4
}

// meshFacts checks the fields that an inline payload and a binary's JSON share.
func (s *subject) meshFacts(facts jsondoc.Value, counts meshbin.Counts) {
	if counts.Indices > 0 && counts.LargestIndex+1 != counts.Vertices {
		expected := fmt.Sprintf("a largest index of %d, the last vertex", counts.Vertices-1)
		hint := "remove the vertices at the end that no index uses"
		s.fault(facts.Get("indices"), expected, fmt.Sprint(counts.LargestIndex), hint)
	}
	s.Need(s.studio || counts.Vertices > 0, facts.Get("vertices"), "at least one vertex")
	if aabb := facts.Get("aabb"); aabb.Exists() {
		s.vector(aabb, 6)
	}
	slots := 1
	if !s.studio {
		slots = max(s.materialSlots(facts.Get("materialSlots")), 1)
		s.lods(facts.Get("lods"))
		s.morphTargets(facts.Get("morphTargets"), counts.Vertices)
	}
	submeshes := facts.Get("submeshes")
	if counts.Indices == 0 && submeshes.Len() > 1 {
		hint := "add sequential indices: every submesh would draw from vertex 0"
		s.Fail(submeshes, "one submesh, since there are no indices", hint)
	}
	for _, submesh := range submeshes.Items() {
		if !s.Object(submesh) {
			continue
		}
		s.submesh(submesh, counts)
		slot := submesh.Get("materialSlot")
		if !s.studio && (slot.Exists() || facts.Get("materialSlots").Exists()) {
			s.Integer(slot, 0, slots-1)
		}
	}
}

func (s *subject) submesh(submesh jsondoc.Value, counts meshbin.Counts) {
	offset, _ := s.Integer(submesh.Get("indexOffset"), 0, counts.Indices)
	s.Integer(submesh.Get("indexCount"), 0, counts.Indices-offset)

	topology := submesh.Get("topology")
	name := s.OneOf(topology, "point-list", "line-list", "line-strip", "triangle-list", "triangle-strip")
	isStrip := strings.HasSuffix(name, "-strip")
	s.Need(counts.Indices > 0 || !isStrip, topology, "a list topology, since there are no indices")
	s.Need(counts.Vertices > 0 || name == "triangle-list", topology, `"triangle-list", since the mesh is empty`)
}

// materialSlots checks the slots of a mesh, and counts them.
func (s *subject) materialSlots(slots jsondoc.Value) int {
	if !slots.Exists() || !s.Filled(slots) {
		return 0
	}
	names := map[string]bool{}
	keys := map[string]bool{}
	for _, slot := range slots.Items() {
		name := strings.TrimSpace(slot.Get("slotName").Text())
		s.Need(name != "" && !names[name], slot.Get("slotName"), "a name that no other slot has")
		names[name] = true

		key := slot.Get("sourceKey").Text()
		s.Need(key == "" || !keys[key], slot.Get("sourceKey"), "a source key that no other slot has")
		keys[key] = true

		if material := slot.Get("defaultMaterialRef"); material.Exists() {
			s.refByIndex(material, Material)
		}
	}
	return slots.Len()
}

// lods checks that each level of detail is for less of the screen than the one before.
func (s *subject) lods(lods jsondoc.Value) {
	s.Need(lods.Len() <= maxLODs, lods, "at most 7 levels")
	previous := 1.0
	for _, lod := range lods.Items() {
		if mesh := lod.Get("meshRef"); mesh.Exists() {
			s.refByIndex(mesh, Mesh)
		}
		field := lod.Get("screenCoverage")
		coverage, _ := field.Float()
		s.Need(0 < coverage && coverage < previous, field, fmt.Sprintf("a number above 0 and below %g", previous))
		previous = coverage
	}
}

func (s *subject) morphTargets(targets jsondoc.Value, vertices int) {
	s.Need(targets.Len() <= maxMorphTargets, targets, "at most 8 morph targets")
	for _, target := range targets.Items() {
		s.Need(target.Len() > 0, target, "a morph target with at least one channel")
		for channel, deltas := range target.Members() {
			switch channel {
			case "position", "normal":
				s.vector(deltas, 3*vertices)
			case "tangent":
				s.vector(deltas, 4*vertices)
			}
		}
	}
}
