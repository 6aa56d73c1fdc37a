package kind

import (
	"strconv"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A scene has one of two forms. The current target reads the keyed form: entities is an object, entities name each
// other by key, and a nested scene is the instance of an entity. studio-0.3 reads the listed form: entities is an
// array, entities name each other by localId, and each nested scene is a mount, which takes a span of local ids.

func checkScene(s *subject) {
	if s.obsolete(Obsolete(s.Payload, "nodes", "entities"), "nodes", "entities") {
		return
	}
	entities := s.Payload.Get("entities")
	switch {
	case s.studio && entities.Type() == jsondoc.Object:
		s.otherEra(entities, "an array of {localId, components}", "write the entities as an array")
	case !s.studio && entities.Type() == jsondoc.Array:
		s.otherEra(entities, "an object of entities by key", "run packcook migrate, which gives each entity a key")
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

func parentLink(entity jsondoc.Value) jsondoc.Value {
	return entity.Get("components").Get("ChildOf").Get("parent")
}

func (s *subject) keyedEntities(entities jsondoc.Value) {
	if mounts := s.Payload.Get("mounts"); mounts.Len() > 0 {
		const repair = "replace each mount with an entity that has an instance"
		s.otherEra(mounts, "nested scenes as the instance of an entity", repair)
	}
	var tree hierarchy
	for key, entity := range entities.Members() {
		if !s.Need(key != "", entity, "an entity with a non-empty key") || !s.Object(entity) {
			continue
		}
		s.components(entity.Get("components"))
		tree.add(key, parentLink(entity))
		if instance := entity.Get("instance"); instance.Exists() && s.Object(instance) {
			s.instance(instance)
		}
	}
	tree.check(s, func(link jsondoc.Value) (string, bool) {
		if link.Type() == jsondoc.Number {
			s.otherEra(link, "the key of an entity", "write the parent's key")
		}
		// An array is a path of keys into a nested scene.
		return link.Text(), link.Type() == jsondoc.String
	})
}

func (s *subject) instance(instance jsondoc.Value) {
	s.ref(instance.Get("source"), Scene)
	for _, override := range instance.Get("overrides").Items() {
		target := override.Get("target")
		s.Need(target.Len() > 0 || target.Text() != "", target, "a non-empty path of entity keys")
		s.components(override.Get("components"))
	}
}

// An idSpan is the local ids that the entities of one nested scene take.
type idSpan struct {
	first, count int
}

func (s *subject) listedEntities(entities jsondoc.Value) {
	var tree hierarchy
	for _, entity := range entities.Items() {
		if !s.Object(entity) {
			continue
		}
		if instance := entity.Get("instance"); instance.Exists() {
			s.otherEra(instance, "a nested scene under mounts", "move it to mounts")
		}
		s.listedEntity(&tree, entity, parentLink(entity))
	}
	nested := s.mounts(&tree)
	tree.check(s, func(link jsondoc.Value) (string, bool) {
		id, isLocal := s.Integer(link, 0, pack.Unbounded)
		for _, span := range nested {
			if span.first <= id && id < span.first+span.count {
				isLocal = false
			}
		}
		return strconv.Itoa(id), isLocal
	})
}

// listedEntity checks what an entity and a mount have in common.
func (s *subject) listedEntity(tree *hierarchy, entity, parent jsondoc.Value) {
	localID := entity.Get("localId")
	if id, ok := s.Integer(localID, 0, pack.Unbounded); ok {
		isNew := tree.add(strconv.Itoa(id), parent)
		s.Need(isNew, localID, "a localId that no other entity or mount has")
	}
	if components := entity.Get("components"); components.Exists() {
		s.components(components)
	}
}

func (s *subject) mounts(tree *hierarchy) []idSpan {
	mounts := s.Payload.Get("mounts")
	if !mounts.Exists() || !s.Array(mounts) {
		return nil
	}
	var spans []idSpan
	for _, mount := range mounts.Items() {
		if s.Object(mount) {
			s.listedEntity(tree, mount, mount.Get("parent"))
			spans = append(spans, s.mount(mount))
		}
	}
	return spans
}

func (s *subject) mount(mount jsondoc.Value) idSpan {
	s.ref(mount.Get("source"), Scene)
	first, _ := s.Integer(mount.Get("memberFirst"), 0, pack.Unbounded)
	count, _ := s.Integer(mount.Get("memberCount"), 0, pack.Unbounded)
	for _, override := range mount.Get("overrides").Items() {
		s.Integer(override.Get("localId"), first, first+count-1)
		s.Text(override.Get("comp"))
	}
	return idSpan{first: first, count: count}
}
