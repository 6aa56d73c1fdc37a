package kind

import (
	"context"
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
	vertices, packing := p.meshGeometry()
	if p.failed {
		return
	}
	authoredVertices := vertices.Count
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
		lowered.Pack(packing)
		p.addCurrentFacts(facts, lowered, authoredVertices)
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
	for _, lacked := range []struct{ field, what string }{
		{field: "morphTargets", what: "morph targets"},
		{field: "lods", what: "levels of detail"},
		{field: "collision", what: "collision meshes"},
		{field: "cardLayout", what: "mesh cards"},
		{field: "distanceField", what: "distance fields"},
	} {
		if isGiven(p.source.Get(lacked.field)) {
			p.drop(lacked.field, lacked.what)
		}
	}
}

// isGiven reports whether a field has a value, and one that is not an empty list.
func isGiven(value any) bool {
	switch v := value.(type) {
	case []any:
		return len(v) > 0
	case authored.Binary:
		return len(v.Data) > 0
	}
	return value != nil
}

// addCurrentFacts moves into facts the fields that only the current target has.
func (p *production) addCurrentFacts(facts *authored.Object, lowered *mesh.Lowered, authoredVertices int) {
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
	if isGiven(p.source.Get("collision")) {
		p.rebuildCollision(facts, lowered)
	}
	if isGiven(p.source.Get("cardLayout")) && lowered.VertexCount() < authoredVertices {
		p.fail("cardLayout", "cards of the vertices that ship", "cards of a mesh that ends in unused vertices",
			"remove those vertices before making the cards")
	}
	if isGiven(p.source.Get("distanceField")) {
		p.fail("distanceField", "a mesh with no distance field, since packcook cannot write one", "one",
			"remove it, or import the mesh from a model with the setting meshDistanceField")
	}
	p.lowerMorphTargets(facts, lowered)
	passed := []string{"materialSlots", "lods", "lodHysteresis", "morphTargets", "morphWeights", "cardLayout"}
	for _, field := range passed {
		if value := p.source.Get(field); isGiven(value) {
			facts.Set(field, value)
		}
	}
}

// rebuildCollision makes the collision from the vertices that ship, since the loader accepts no other.
func (p *production) rebuildCollision(facts *authored.Object, lowered *mesh.Lowered) {
	var submeshes []mesh.Submesh
	for _, submesh := range facts.Objects("submeshes") {
		count := func(field string) int { return int(authored.As[float64](submesh.Get(field))) }
		submeshes = append(submeshes, mesh.Submesh{
			IndexOffset: count("indexOffset"),
			IndexCount:  count("indexCount"),
			VertexCount: count("vertexCount"),
			Topology:    submesh.Text("topology"),
		})
	}
	collision, err := lowered.Collision(submeshes, isGiven(p.source.Get("morphTargets")))
	if err != nil {
		p.fail("collision", mesh.CollisionMeshes, err.Error(), "remove collision from this mesh")
		return
	}
	facts.Set("collision", authored.NewObject(
		"positions", authored.Typed("Float64Array", collision.Positions),
		"indices", authored.Typed(authored.Uint32, collision.Indices),
	))
}

// lowerMorphTargets drops the numbers of the unused vertices that the lowering took off the end of the mesh. It then
// moves the targets into the binary, if its version has them there.
func (p *production) lowerMorphTargets(facts *authored.Object, lowered *mesh.Lowered) {
	var morphs []meshbin.Morph
	for _, target := range p.source.Objects("morphTargets") {
		var morph meshbin.Morph
		for channel, form := range meshbin.MorphChannels {
			if !target.Has(form.Name) {
				continue
			}
			deltas := authored.Numbers[float32](target.Get(form.Name))
			trimmed := authored.Typed(authored.Float32, deltas[:min(len(deltas), form.Size*lowered.VertexCount())])
			target.Set(form.Name, trimmed)
			morph[channel] = trimmed.Data
		}
		morphs = append(morphs, morph)
	}
	if len(morphs) > 0 && lowered.HasMorphData() {
		p.source.Take("morphTargets")
		facts.Set("morphTargetMasks", byteArray(lowered.SetMorphs(morphs)))
	}
}
