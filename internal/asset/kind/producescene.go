package kind

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/pack/authored"
)

// produceScene takes a scene in either form, and gives it in the form that the target reads.
func produceScene(p *production) {
	isListed := p.source.List("entities") != nil
	if isListed && !p.studio {
		p.keyEntities()
	}
	// The scene has one form by now, so either the first two loops or the third find nothing.
	for i, entity := range p.source.Objects("entities") {
		p.lowerComponents(fmt.Sprintf("entities[%d]", i), entity.Object("components"))
	}
	for _, mount := range p.source.Objects("mounts") {
		convert(mount, "source", p.index)
	}
	for key, entity := range p.source.Object("entities").All() {
		p.lowerKeyedEntity("entities."+key, asObject(entity))
	}
	convert(p.source, "skinGuids", each(p.index))

	isKeyed := p.source.Object("entities") != nil
	if isKeyed && p.studio && !p.failed {
		p.listEntities()
	}
}

// lowerKeyedEntity turns the GUIDs in an entity into refs. where is its path, for diagnostics.
func (p *production) lowerKeyedEntity(where string, entity *authored.Object) {
	if p.studio {
		p.expandMaterials(entity.Object("components"))
	}
	p.lowerComponents(where, entity.Object("components"))
	instance := entity.Object("instance")
	convert(instance, "source", p.index)
	for i, override := range instance.Objects("overrides") {
		p.lowerComponents(fmt.Sprintf("%s.instance.overrides[%d]", where, i), override.Object("components"))
	}
}

// keyEntities converts a listed scene to the keyed form. Each entity's key is its local id.
func (p *production) keyEntities() {
	keyOf := func(id any) any {
		if number, ok := id.(float64); ok {
			return strconv.Itoa(int(number))
		}
		return id
	}
	keyed := authored.NewObject()
	for i, entity := range p.source.Objects("entities") {
		p.convertLinks(entity.Object("components"), keyOf)
		key := authored.As[string](keyOf(entity.Take("localId")))
		if key == "" || keyed.Has(key) {
			where := fmt.Sprintf("entities[%d].localId", i)
			p.fail(where, "a number that no other entity has", strconv.Quote(key), "give each entity its own")
		}
		keyed.Set(key, entity)
	}
	p.source.Set("entities", keyed)
}

// fieldType returns the declared type of a field. Where no components are declared, it knows only which of the
// engine's own fields name entities and assets.
func (p *production) fieldType(component, field string) string {
	if p.Components != nil {
		return p.Components[component][field]
	}
	f := componentField{component: component, field: field}
	if held := assetFields[f]; held != "" {
		return "shared<" + held + ">"
	}
	return linkTypes[f]
}

// isHandleType reports whether a field of some type holds an asset, or a list of them.
func isHandleType(fieldType string) bool {
	itemType := strings.TrimPrefix(fieldType, "array<")
	return strings.HasPrefix(itemType, "shared<") || strings.HasPrefix(itemType, "asset<")
}

// convertLinks converts the values in components that name entities.
func (p *production) convertLinks(components *authored.Object, with conversion) {
	for component, value := range components.All() {
		fields := asObject(value)
		for _, field := range fields.Names() {
			switch fieldType := p.fieldType(component, field); {
			case fieldType == "entity":
				convert(fields, field, with)
			case strings.HasPrefix(fieldType, "array<entity"):
				convert(fields, field, each(with))
			}
		}
	}
}

// lowerComponents checks components against those that the script declares, and turns their GUIDs into refs.
func (p *production) lowerComponents(where string, components *authored.Object) {
	if p.Components == nil {
		return
	}
	for component, fields := range components.All() {
		if _, declared := p.Components[component]; !declared {
			hint := "add " + component + " to the definition's sceneComponents"
			p.fail(where+".components."+component, "a component that sceneComponents declares", "an undeclared one", hint)
			continue
		}
		for _, field := range asObject(fields).Names() {
			p.lowerField(where, componentField{component: component, field: field}, asObject(fields))
		}
	}
}

func (f componentField) String() string { return f.component + "." + f.field }

func (p *production) lowerField(where string, f componentField, fields *authored.Object) {
	switch fieldType, declared := p.Components[f.component][f.field]; {
	case !declared:
		expected := "a field that sceneComponents declares for " + f.component
		p.fail(where+".components."+f.String(), expected, "an undeclared one", "correct its name")
	case strings.HasPrefix(fieldType, "buffer"):
		if data := authored.Bytes(fields.Get(f.field)); data != nil {
			fields.Set(f.field, byteArray(data))
		}
	case isHandleType(fieldType):
		p.lowerHandles(where, f, fields)
	}
}

// lowerHandles turns the GUIDs in one field into refs, and notes the field in Handles so that Raise can find it.
func (p *production) lowerHandles(where string, f componentField, fields *authored.Object) {
	if !slices.Contains(p.Handles, f.String()) {
		p.Handles = append(p.Handles, f.String())
	}
	lower := func(handle any) any { return p.lowerHandle(where, f, handle) }
	if fields.List(f.field) != nil {
		convert(fields, f.field, each(lower))
		return
	}
	convert(fields, f.field, lower)
	// For studio-0.3, a field with no asset is left out rather than null.
	if p.studio && fields.Get(f.field) == nil {
		fields.Take(f.field)
	}
}

// lowerHandle returns a ref index, GUID text where the loader would not resolve an index, or nil for no asset.
func (p *production) lowerHandle(where string, f componentField, handle any) any {
	if handle == nil || handle == 0.0 {
		return nil
	}
	if _, isGUID := authored.GUID(handle); !isGUID {
		const hint = "a runtime handle cannot be stored; give the asset's GUID"
		p.fail(where+".components."+f.String(), "a GUID, or 0 for none", authored.Describe(handle), hint)
		return nil
	}
	if p.studio && !studioReadsAsRef(f.field) {
		return p.text(handle)
	}
	return p.index(handle)
}
