package kind

import (
	"math"
	"slices"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// maxNesting bounds scenes within scenes, and so ends a cycle of them.
const maxNesting = 64

// expandMaterials lists a material for each submesh, as 0.3 wants, where the mesh has slots and is a sibling.
func (p *production) expandMaterials(components *authored.Object) {
	guid, ok := authored.GUID(components.Object("MeshFilter").Get("assetHandle"))
	renderer := components.Object("MeshRenderer")
	if !ok || renderer == nil || p.Sibling == nil {
		return
	}
	mesh, overrides := p.Sibling(guid), renderer.List("materials")
	slots := mesh.List("materialSlots")
	var materials []any
	for _, submesh := range mesh.Objects("submeshes") {
		slot := int(authored.As[float64](submesh.Get("materialSlot")))
		if slot < 0 || slot >= len(slots) {
			return
		}
		material := authored.As[*authored.Object](slots[slot]).Get("defaultMaterial")
		if slot < len(overrides) && overrides[slot] != nil && overrides[slot] != 0.0 {
			material = overrides[slot]
		}
		materials = append(materials, material)
	}
	if materials != nil && !slices.ContainsFunc(materials, func(material any) bool { return material == nil }) {
		renderer.Set("materials", materials)
	}
}

// A numbering gives the local ids of a scene: its entities in order, then the members of each nested scene.
type numbering struct {
	ids    map[string]int
	first  map[string]int
	nested map[string]*numbering
	size   int
}

// id follows a key, or a path of keys into nested scenes.
func (n *numbering) id(address any) (int, bool) {
	path, isPath := address.([]any)
	if !isPath {
		path = []any{address}
	} else if len(path) == 0 {
		return 0, false
	}
	key := authored.As[string](path[0])
	if len(path) == 1 || n.nested[key] == nil {
		id, ok := n.ids[key]
		return id, ok && len(path) == 1
	}
	id, ok := n.nested[key].id(path[1:])
	return n.first[key] + id, ok
}

func (p *production) number(scene *authored.Object, sourceOf func(any) (pack.GUID, bool), depth int) *numbering {
	n := &numbering{ids: map[string]int{}, first: map[string]int{}, nested: map[string]*numbering{}}
	for _, list := range []string{"entities", "mounts"} { // a scene that has the 0.3 form already
		for _, item := range scene.Objects(list) {
			whole := func(field string) int { return int(authored.As[float64](item.Get(field))) }
			n.size = max(n.size, whole("localId")+1, whole("memberFirst")+whole("memberCount"))
			if key := item.Text("key"); key != "" {
				n.ids[key], n.first[key] = whole("localId"), whole("memberFirst")
				if guid, ok := sourceOf(item.Get("source")); ok && depth < maxNesting {
					n.nested[key] = p.numberNested(guid, depth+1)
				}
			}
		}
	}
	for _, key := range scene.Object("entities").Names() {
		n.ids[key], n.size = n.size, n.size+1
	}
	for key, entity := range scene.Object("entities").All() {
		instance := authored.As[*authored.Object](entity).Object("instance")
		if instance == nil || p.failed {
			continue
		}
		if guid, ok := sourceOf(instance.Get("source")); ok && depth < maxNesting {
			n.nested[key] = p.numberNested(guid, depth+1)
		}
		if n.nested[key] == nil {
			p.fail("entities."+key+".instance.source", "a scene that can be read, and that does not contain this one", "another", "correct the GUID")
			break
		}
		n.first[key] = n.size
		if n.size += n.nested[key].size; n.size > math.MaxInt32 {
			p.fail("entities."+key+".instance", "fewer than 2³¹ entities, with those of nested scenes", "more", "use fewer instances")
		}
	}
	return n
}

// numberNested reads a scene once, however many instances it has. It returns nil if there is no such asset.
func (p *production) numberNested(guid pack.GUID, depth int) *numbering {
	if p.numbered[guid] == nil {
		scene := p.Sibling(guid)
		if scene == nil {
			scene = p.Read(guid)
		}
		if scene != nil {
			p.numbered[guid] = p.number(scene, authored.GUID, depth)
		}
	}
	return p.numbered[guid]
}

// listEntities converts a keyed scene, with its refs lowered, to the form of studio-0.3.
func (p *production) listEntities() {
	p.numbered = map[pack.GUID]*numbering{}
	n := p.number(p.source, func(source any) (pack.GUID, bool) {
		if index, ok := source.(float64); ok && index >= 0 && int(index) < len(p.Refs) {
			return p.Refs[int(index)].GUID, true
		}
		return pack.GUID{}, false
	}, 0)
	entities, mounts := []any{}, []any{}
	for key, value := range p.source.Object("entities").All() {
		entity := authored.As[*authored.Object](value)
		localID := func(address any) any {
			id, ok := n.id(address)
			if !ok && address != nil {
				p.fail("entities."+key, "links to entities of this scene", authored.Describe(address), "correct the key")
			} else if !ok {
				return nil
			}
			return float64(id)
		}
		p.links(entity.Object("components"), localID)
		// The loader ignores the key; it lets a script read the scene back as it was written.
		item := authored.NewObject("localId", n.ids[key], "key", key, "components", entity.Get("components"))
		if instance := entity.Object("instance"); instance != nil && !p.failed {
			mounts = append(mounts, p.mount(item, instance, n.first[key], n.nested[key]))
		} else {
			entities = append(entities, item)
		}
	}
	if p.source.Set("entities", entities); len(mounts) > 0 {
		p.source.Set("mounts", mounts)
	}
}

func (p *production) mount(mount, instance *authored.Object, first int, nested *numbering) *authored.Object {
	mount.Set("source", instance.Get("source"))
	mount.Set("memberFirst", first)
	mount.Set("memberCount", nested.size)
	if childOf := mount.Object("components").Take("ChildOf"); childOf != nil {
		mount.Set("parent", authored.As[*authored.Object](childOf).Get("parent"))
	}
	overrides := []any{}
	for _, override := range instance.Objects("overrides") {
		id, ok := nested.id(override.Get("target"))
		if !ok {
			p.fail("entities."+mount.Text("key")+".instance.overrides", "a target in the nested scene", authored.Describe(override.Get("target")), "correct the path of keys")
		}
		p.links(override.Object("components"), func(link any) any {
			if link != nil { // its loader would take the value for a live entity
				p.fail("entities."+mount.Text("key")+".instance.overrides", "no link to an entity in an override, which studio-0.3 cannot follow", authored.Describe(link),
					"set the link in the nested scene or from the game's code, or build with --target current")
			}
			return link
		})
		for component, fields := range override.Object("components").All() {
			for field, value := range authored.As[*authored.Object](fields).All() {
				if holdsAssets(p.fieldType(component, field)) { // 0.3 resolves no ref index in an override
					value = guidsAt(p.Refs)(value)
				}
				overrides = append(overrides, authored.NewObject("localId", first+id, "comp", component, "field", field, "value", value))
			}
		}
	}
	mount.Set("overrides", overrides)
	return mount
}
