package kind

import (
	"strconv"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

type componentField struct{ component, field string }

// assetFields are the fields of the engine's own components that hold assets.
var assetFields = map[componentField]string{
	{"MeshFilter", "assetHandle"}:      Mesh,
	{"MeshRenderer", "materials"}:      Material,
	{"Skin", "skeleton"}:               Skeleton,
	{"Skylight", "equirect"}:           Equirect,
	{"SkyboxBackground", "equirect"}:   Equirect,
	{"AudioSource", "clip"}:            Audio,
	{"VideoPlayer", "clip"}:            Video,
	{"ParticleEffectPlayer", "effect"}: ParticleEffect,
}

// studioReadsAsRef reports whether the 0.3 loader takes an integer in a field
// of this name for a ref index, which it does in any component.
func studioReadsAsRef(field string) bool {
	switch field {
	case "assetHandle", "material", "materials", "skeleton", "clip", "effect", "equirect":
		return true
	}
	return false
}

func checkScene(s *subject) {
	if s.renamed(s.Payload, "nodes", "entities") {
		return
	}
	entities := s.Payload.Get("entities")
	switch {
	case s.studio && entities.Type() == jsondoc.Object:
		s.otherEra(entities, "an array of {localId, components}", "write the entities as an array")
	case !s.studio && entities.Type() == jsondoc.Array:
		s.otherEra(entities, "an object of entities by key", "give each entity a key, and link entities by key")
	case s.studio && s.Array(entities):
		s.listedEntities(entities)
	case !s.studio && s.Object(entities):
		s.keyedEntities(entities)
	}
	if skins := s.Payload.Get("skinGuids"); skins.Exists() && s.Array(skins) {
		for _, skin := range skins.Items() {
			s.ref(skin, Skin)
		}
	}
}

// listedEntities checks the studio-0.3 form.
func (s *subject) listedEntities(entities jsondoc.Value) {
	var tree hierarchy
	for _, entity := range entities.Items() {
		if !s.Object(entity) {
			continue
		}
		if instance := entity.Get("instance"); instance.Exists() {
			s.otherEra(instance, "a nested scene under mounts", "move it to mounts")
		}
		s.listedEntity(&tree, entity, entity.Get("components").Get("ChildOf").Get("parent"))
	}
	var members [][2]int // the local ids that nested scenes take, as [first, end)
	if mounts := s.Payload.Get("mounts"); mounts.Exists() && s.Array(mounts) {
		for _, mount := range mounts.Items() {
			if s.Object(mount) {
				s.listedEntity(&tree, mount, mount.Get("parent"))
				members = append(members, s.mount(mount))
			}
		}
	}
	tree.check(s, func(parent jsondoc.Value) (string, bool) {
		id, ok := s.Integer(parent, 0, pack.Unbounded)
		for _, span := range members {
			ok = ok && (id < span[0] || id >= span[1])
		}
		return strconv.Itoa(id), ok
	})
}

func (s *subject) listedEntity(tree *hierarchy, entity, parent jsondoc.Value) {
	if id, ok := s.Integer(entity.Get("localId"), 0, pack.Unbounded); ok && !tree.add(strconv.Itoa(id), parent) {
		s.Fail(entity.Get("localId"), "a localId that no other entity or mount has", "")
	}
	if components := entity.Get("components"); components.Exists() {
		s.components(components)
	}
}

func (s *subject) mount(mount jsondoc.Value) [2]int {
	s.ref(mount.Get("source"), Scene)
	first, _ := s.Integer(mount.Get("memberFirst"), 0, pack.Unbounded)
	count, _ := s.Integer(mount.Get("memberCount"), 0, pack.Unbounded)
	for _, override := range mount.Get("overrides").Items() {
		s.Integer(override.Get("localId"), first, first+count-1)
		s.Text(override.Get("comp"))
	}
	return [2]int{first, first + count}
}

// keyedEntities checks the current form.
func (s *subject) keyedEntities(entities jsondoc.Value) {
	if mounts := s.Payload.Get("mounts"); mounts.Len() > 0 {
		s.otherEra(mounts, "nested scenes as the instance of an entity", "replace each mount with an entity that has an instance")
	}
	var tree hierarchy
	for key, entity := range entities.Members() {
		if !s.Need(key != "", entity, "an entity with a non-empty key") || !s.Object(entity) {
			continue
		}
		s.components(entity.Get("components"))
		tree.add(key, entity.Get("components").Get("ChildOf").Get("parent"))
		if instance := entity.Get("instance"); instance.Exists() && s.Object(instance) {
			s.ref(instance.Get("source"), Scene)
			for _, override := range instance.Get("overrides").Items() {
				target := override.Get("target")
				s.Need(target.Len() > 0 || target.Text() != "", target, "a non-empty path of entity keys")
				s.components(override.Get("components"))
			}
		}
	}
	tree.check(s, func(parent jsondoc.Value) (string, bool) {
		if parent.Type() == jsondoc.Number {
			s.otherEra(parent, "the key of an entity", "write the parent's key")
		}
		return parent.Text(), parent.Type() == jsondoc.String
	})
}

func (s *subject) components(components jsondoc.Value) {
	s.Object(components)
	for component, fields := range components.Members() {
		if s.studio && fields.Type() == jsondoc.Null || !s.Object(fields) {
			continue
		}
		for field, value := range fields.Members() {
			kinds, engine := assetFields[componentField{component, field}]
			indexed := engine || s.studio && studioReadsAsRef(field)
			switch {
			case value.Type() == jsondoc.Array:
				for _, item := range value.Items() {
					s.fieldValue(item, indexed && field == "materials", kinds)
				}
			case value.Type() == jsondoc.Null && field == "range" && (component == "PointLight" || component == "SpotLight"):
				s.Fail(value, "a finite number", "write a large number for a light with no limit")
			default:
				s.fieldValue(value, indexed && field != "materials", kinds)
			}
		}
	}
}

// fieldValue checks a value that may name an asset. Components belong to the
// game, so anything that is neither a ref index nor a GUID passes.
func (s *subject) fieldValue(v jsondoc.Value, indexed bool, kinds string) {
	if _, isGUID := pack.ParseGUID(v.Text()); isGUID || kinds != "" && v.Type() == jsondoc.String {
		s.refByGUID(v, kinds)
	} else if indexed {
		if _, isInteger := v.Int(); isInteger {
			s.refByIndex(v, kinds)
		}
	}
}
