package kind

import (
	"slices"

	"github.com/packcook/packcook/pack/authored"
)

func raiseScene(r *reading) {
	r.restoreKeys()
	// The scene has one form, so either the first two loops or the third find nothing.
	for _, entity := range r.value.Objects("entities") {
		r.raiseComponents(entity.Object("components"))
	}
	for _, mount := range r.value.Objects("mounts") {
		convert(mount, "source", r.text)
	}
	for _, value := range r.value.Object("entities").All() {
		entity := asObject(value)
		r.raiseComponents(entity.Object("components"))
		instance := entity.Object("instance")
		convert(instance, "source", r.text)
		for _, override := range instance.Objects("overrides") {
			r.raiseComponents(override.Object("components"))
		}
	}
	convert(r.value, "skinGuids", r.text)
}

// raiseComponents turns ref indices into GUID text, in the fields that are known to hold assets.
func (r *reading) raiseComponents(components *authored.Object) {
	for component, value := range components.All() {
		fields := asObject(value)
		for _, field := range fields.Names() {
			f := componentField{component: component, field: field}
			if assetFields[f] != "" || slices.Contains(r.Handles, f.String()) {
				convert(fields, field, r.text)
			}
		}
	}
}

// restoreKeys undoes listEntities. It leaves alone a scene that was written as a list, or that nests others.
func (r *reading) restoreKeys() {
	keyOfID := map[any]any{}
	for _, entity := range r.value.Objects("entities") {
		if entity.Text("key") == "" {
			return
		}
		keyOfID[entity.Get("localId")] = entity.Get("key")
	}
	if len(keyOfID) == 0 || r.value.Has("mounts") {
		return
	}
	keyed := authored.NewObject()
	for _, entity := range r.value.Objects("entities") {
		convert(entity.Object("components").Object("ChildOf"), "parent", func(id any) any { return keyOfID[id] })
		keyed.Set(entity.Text("key"), authored.NewObject("components", entity.Get("components")))
	}
	r.value.Set("entities", keyed)
}
