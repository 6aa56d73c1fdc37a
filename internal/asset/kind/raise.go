package kind

import (
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A reading is one shipped asset on its way back to the form that a script writes.
type reading struct {
	*pack.Asset
	value *authored.Object
}

// Raise is the inverse of Produce: it gives an asset that has passed Lower with
// typed arrays for its artifacts, and GUIDs for its ref indices.
func Raise(name string, asset *pack.Asset) *authored.Object {
	r := &reading{asset, authored.As[*authored.Object](authored.From(asset.Payload))}
	if rules := rulesOf(name); rules != nil && rules.raise != nil {
		rules.raise(r)
	}
	return r.value
}

// guidsAt returns a function that turns a ref index, or a list of them, into GUID text.
func guidsAt(refs []pack.Ref) func(any) any {
	one := func(value any) any {
		if index, ok := value.(float64); ok && index >= 0 && int(index) < len(refs) {
			return refs[int(index)].GUID.String()
		}
		return value
	}
	return func(value any) any { return one(each(one)(value)) }
}

func (r *reading) text(value any) any { return guidsAt(r.Refs)(value) }

// bytes is text for the fields that the engine's types give as AssetGuid.
func (r *reading) bytes(value any) any {
	if guid, ok := authored.GUID(r.text(value)); ok {
		return authored.GUIDBytes(guid)
	}
	return value
}

func floats(value any) any {
	if numbers := authored.Numbers[float32](value); numbers != nil {
		return authored.Typed(authored.Float32, numbers)
	}
	return value
}

// restores returns the raise function of a kind whose bulk data is one artifact.
func restores(field string, keys ...string) func(*reading) {
	return func(r *reading) {
		if artifact := r.Artifact(keys...); artifact != nil {
			r.value.Set(field, authored.Binary{Class: authored.Uint8, Data: artifact.Data})
		}
	}
}

func raiseMesh(r *reading) {
	if body := r.Artifact("body"); body != nil {
		mesh, _ := meshbin.Inspect(body.Data)
		facts, _ := jsondoc.Generated(mesh.Facts)
		r.value = authored.As[*authored.Object](authored.From(facts))
		r.value.Set("kind", Mesh)
		r.value.Set("vertices", authored.Binary{Class: authored.Float32, Data: mesh.VertexBytes})
		if mesh.Indices > 0 {
			r.value.Set("indices", authored.Binary{Class: map[int]string{2: authored.Uint16, 4: authored.Uint32}[len(mesh.IndexBytes)/mesh.Indices], Data: mesh.IndexBytes})
		}
		part, attributes := meshbin.Split(mesh.VertexBytes, mesh.Mask), authored.NewObject()
		for bit, attribute := range meshbin.Attributes {
			if part.Floats[bit] != nil {
				attributes.Set(attribute.Name, authored.Typed(authored.Float32, part.Floats[bit]))
			} else if 1<<bit == meshbin.SkinIndex && part.Joints != nil {
				attributes.Set(attribute.Name, authored.Typed(authored.Uint16, part.Joints))
			}
		}
		r.value.Set("attributes", attributes)
	} else {
		convert(r.value, "vertices", floats)
		convert(r.value, "indices", func(value any) any { return authored.Typed(authored.Uint32, authored.Numbers[uint32](value)) })
	}
	convert(r.value, "aabb", floats)
	convert(r.value, "morphWeights", floats)
	for _, target := range r.value.Objects("morphTargets") {
		for _, channel := range target.Names() {
			convert(target, channel, floats)
		}
	}
	for _, names := range meshRefFields {
		for _, item := range r.value.Objects(names.list) {
			if index := item.Take(names.shipped); index != nil {
				item.Set(names.authored, r.bytes(index))
			}
		}
	}
}

func raiseMaterial(r *reading) {
	convert(r.value, "parent", r.bytes)
	if r.value.Has("parent") && len(r.value.List("parameters")) == 0 {
		r.value.Take("parameters") // added for studio-0.3
	}
	for _, value := range r.value.Object("values").All() {
		convert(authored.As[*authored.Object](value), "texture", r.bytes)
		convert(authored.As[*authored.Object](value), "sampler", r.bytes)
	}
}

func raiseScene(r *reading) {
	raise := func(components *authored.Object) {
		for component, fields := range components.All() {
			for _, field := range authored.As[*authored.Object](fields).Names() {
				if _, engine := assetFields[componentField{component, field}]; engine || slices.Contains(r.Handles, component+"."+field) {
					convert(authored.As[*authored.Object](fields), field, r.text)
				}
			}
		}
	}
	r.rekey()
	for _, entity := range r.value.Objects("entities") {
		raise(entity.Object("components"))
	}
	for _, value := range r.value.Object("entities").All() {
		entity := authored.As[*authored.Object](value)
		raise(entity.Object("components"))
		convert(entity.Object("instance"), "source", r.text)
		for _, override := range entity.Object("instance").Objects("overrides") {
			raise(override.Object("components"))
		}
	}
	for _, mount := range r.value.Objects("mounts") {
		convert(mount, "source", r.text)
	}
	convert(r.value, "skinGuids", r.text)
}

// rekey undoes listEntities for a scene with no nested ones.
func (r *reading) rekey() {
	keys, keyed := map[any]any{}, authored.NewObject()
	for _, entity := range r.value.Objects("entities") {
		if keys[entity.Get("localId")] = entity.Get("key"); entity.Text("key") == "" {
			return
		}
	}
	if len(keys) == 0 || r.value.Has("mounts") {
		return
	}
	for _, entity := range r.value.Objects("entities") {
		convert(entity.Object("components").Object("ChildOf"), "parent", func(id any) any { return keys[id] })
		keyed.Set(entity.Text("key"), authored.NewObject("components", entity.Get("components")))
	}
	r.value.Set("entities", keyed)
}

func raiseFont(r *reading) {
	for _, name := range []string{"atlasGuid", "samplerGuid"} {
		r.value.Set(strings.TrimSuffix(name, "Guid"), r.bytes(r.value.Take(name)))
	}
}

func raiseSkeleton(r *reading) { convert(r.value, "inverseBindMatrices", floats) }

func raiseClip(r *reading) {
	for _, channel := range r.value.Objects("channels") {
		convert(channel.Object("sampler"), "input", floats)
		convert(channel.Object("sampler"), "output", floats)
	}
}

func raiseGraph(r *reading) {
	for _, node := range r.value.Objects("nodes") {
		convert(node, "clip", r.text)
	}
}

func raiseIESProfile(r *reading) {
	r.value.Set("data", authored.Binary{Class: authored.Uint8, Data: authored.Bytes(r.value.Get("data"))})
}
