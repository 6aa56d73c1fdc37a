package kind

import (
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A componentField names one field of one of an entity's components.
type componentField struct {
	component, field string
}

// assetFields are the fields of the engine's own components that hold assets, with the kind of each.
var assetFields = map[componentField]string{
	{component: "MeshFilter", field: "assetHandle"}:      Mesh,
	{component: "MeshRenderer", field: "materials"}:      Material,
	{component: "Skin", field: "skeleton"}:               Skeleton,
	{component: "Skylight", field: "equirect"}:           Equirect,
	{component: "SkyboxBackground", field: "equirect"}:   Equirect,
	{component: "AudioSource", field: "clip"}:            Audio,
	{component: "VideoPlayer", field: "clip"}:            Video,
	{component: "ParticleEffectPlayer", field: "effect"}: ParticleEffect,
}

// holdsName reports whether a field of the engine's own components holds a name, an entity's key or other text.
// Tools often name objects by UUIDs, and those must neither be taken for refs nor be respelled.
func (f componentField) holdsName() bool {
	switch f {
	case componentField{component: "Name", field: "value"},
		componentField{component: "ChildOf", field: "parent"},
		componentField{component: "Children", field: "entities"},
		componentField{component: "GlyphText", field: "text"}:
		return true
	}
	return false
}

// linkTypes are the fields of the engine's own components that name entities, with the type of each.
var linkTypes = map[componentField]string{
	{component: "ChildOf", field: "parent"}:    "entity",
	{component: "Entity", field: "self"}:       "entity",
	{component: "Children", field: "entities"}: "array<entity>",
	{component: "Skin", field: "joints"}:       "array<entity>",
}

// IsLink reports whether a field of one of the engine's own components names an entity, or a list of them.
func IsLink(component, field string) bool {
	return linkTypes[componentField{component: component, field: field}] != ""
}

func (f componentField) isLightRange() bool {
	return f.field == "range" && (f.component == "PointLight" || f.component == "SpotLight")
}

// studioReadsAsRef reports whether the studio-0.3 loader takes an integer in a field of this name for a ref index.
// It does so in any component.
func studioReadsAsRef(field string) bool {
	switch field {
	case "assetHandle", "material", "materials", "skeleton", "clip", "effect", "equirect":
		return true
	}
	return false
}

// components checks the components of one entity or override.
func (s *subject) components(components jsondoc.Value) {
	s.Object(components)
	for component, fields := range components.Members() {
		if s.studio && fields.Type() == jsondoc.Null {
			continue
		}
		s.Object(fields)
		s.obsoleteFields(component, fields)
		for field, value := range fields.Members() {
			s.field(componentField{component: component, field: field}, value)
		}
	}
}

func (s *subject) field(f componentField, value jsondoc.Value) {
	if f.holdsName() {
		return
	}
	kinds, holdsAssets := assetFields[f]
	takesIndex := holdsAssets || s.studio && studioReadsAsRef(f.field)
	// The loaders look for ref indices in a list only under this name, and there only in a list.
	takesList := f.field == "materials"
	switch {
	case value.Type() == jsondoc.Array:
		for _, item := range value.Items() {
			s.fieldValue(item, takesIndex && takesList, kinds)
		}
	case value.Type() == jsondoc.Null && f.isLightRange():
		// A script's Infinity arrives as null.
		s.Fail(value, "a finite number", "write a large number for a light with no limit")
	default:
		s.fieldValue(value, takesIndex && !takesList, kinds)
	}
}

// fieldValue checks a value that may name an asset. Components belong to the game, so anything that is neither a ref
// index nor a GUID passes.
func (s *subject) fieldValue(v jsondoc.Value, takesIndex bool, kinds string) {
	if v.Type() == jsondoc.String {
		if _, isGUID := pack.ParseGUID(v.Text()); isGUID || kinds != "" {
			s.refByGUID(v, kinds)
		}
		return
	}
	if !takesIndex {
		return
	}
	if _, isInteger := v.Int(); isInteger {
		s.refByIndex(v, kinds)
	}
}
