package kind

import "github.com/packcook/packcook/pack/authored"

// expandMaterials lists a material for each submesh, because studio-0.3 has no material slots.
// It can do so only where the mesh is an output of the same script, and every slot has a material.
func (p *production) expandMaterials(components *authored.Object) {
	guid, ok := authored.GUID(components.Object("MeshFilter").Get("assetHandle"))
	renderer := components.Object("MeshRenderer")
	if !ok || renderer == nil || p.Sibling == nil {
		return
	}
	mesh := p.Sibling(guid)
	var materials []any
	for _, submesh := range mesh.Objects("submeshes") {
		slot := int(authored.As[float64](submesh.Get("materialSlot")))
		material := slotMaterial(slot, mesh.List("materialSlots"), renderer.List("materials"))
		if material == nil {
			return
		}
		materials = append(materials, material)
	}
	if materials != nil {
		renderer.Set("materials", materials)
	}
}

// slotMaterial returns the renderer's override for a slot, or else the slot's default, or nil.
func slotMaterial(slot int, slots, overrides []any) any {
	if slot < 0 || slot >= len(slots) {
		return nil
	}
	if slot < len(overrides) && overrides[slot] != nil && overrides[slot] != 0.0 {
		return overrides[slot]
	}
	return asObject(slots[slot]).Get("defaultMaterial")
}

// listEntities converts a keyed scene, whose GUIDs are refs by now, to the listed form.
func (p *production) listEntities() {
	n := p.numberOwnScene()
	entities := []any{}
	var mounts []any
	for key, value := range p.source.Object("entities").All() {
		entity := asObject(value)
		p.convertLinks(entity.Object("components"), func(address any) any { return p.localID(n, key, address) })
		// The loader ignores the key. It lets a script read the scene back as it was written.
		item := authored.NewObject("localId", n.ids[key], "key", key, "components", entity.Get("components"))
		instance := entity.Object("instance")
		if instance == nil || p.failed {
			entities = append(entities, item)
			continue
		}
		p.makeMount(item, instance, n.firstMember[key], n.nested[key])
		mounts = append(mounts, item)
	}
	p.source.Set("entities", entities)
	if mounts != nil {
		p.source.Set("mounts", mounts)
	}
}

// localID resolves a link that the entity with some key has.
func (p *production) localID(n *numbering, key string, address any) any {
	id, ok := n.id(address)
	switch {
	case ok:
		return float64(id)
	case address != nil:
		p.fail("entities."+key, "links to entities of this scene", authored.Describe(address), "correct the key")
	}
	return nil
}

// makeMount turns a listed entity into the mount of its instance, whose entities take the ids from firstMember on.
func (p *production) makeMount(mount, instance *authored.Object, firstMember int, nested *numbering) {
	mount.Set("source", instance.Get("source"))
	mount.Set("memberFirst", firstMember)
	mount.Set("memberCount", nested.size)
	if childOf := mount.Object("components").Take("ChildOf"); childOf != nil {
		mount.Set("parent", asObject(childOf).Get("parent"))
	}

	where := "entities." + mount.Text("key") + ".instance.overrides"
	overrides := []any{}
	for _, override := range instance.Objects("overrides") {
		target := override.Get("target")
		id, ok := nested.id(target)
		if !ok {
			p.fail(where, "a target in the nested scene", authored.Describe(target), "correct the path of keys")
		}
		p.refuseLinks(where, override.Object("components"))
		overrides = append(overrides, p.fieldOverrides(firstMember+id, override.Object("components"))...)
	}
	mount.Set("overrides", overrides)
}

// refuseLinks reports each link in an override. The studio-0.3 loader would take its value for a live entity.
func (p *production) refuseLinks(where string, components *authored.Object) {
	const expected = "no link to an entity in an override, which studio-0.3 cannot follow"
	const hint = "set the link in the nested scene or from the game's code, or build with --target current"
	p.convertLinks(components, func(link any) any {
		if link != nil {
			p.fail(where, expected, authored.Describe(link), hint)
		}
		return link
	})
}

// fieldOverrides splits the components of an override into the listed form's records, one for each field.
func (p *production) fieldOverrides(localID int, components *authored.Object) []any {
	var records []any
	for component, fields := range components.All() {
		for field, value := range asObject(fields).All() {
			// The loader resolves no ref index in an override.
			if isHandleType(p.fieldType(component, field)) {
				value = guidsAt(p.Refs)(value)
			}
			record := authored.NewObject("localId", localID, "comp", component, "field", field, "value", value)
			records = append(records, record)
		}
	}
	return records
}
