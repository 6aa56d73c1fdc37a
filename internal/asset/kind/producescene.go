package kind

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/pack/authored"
)

func holdsAssets(fieldType string) bool {
	inner := strings.TrimPrefix(fieldType, "array<")
	return strings.HasPrefix(inner, "shared<") || strings.HasPrefix(inner, "asset<")
}

// fieldType falls back on the engine's own hierarchy where no components are declared.
func (p *production) fieldType(component, field string) string {
	if p.Components == nil && component == "ChildOf" && field == "parent" {
		return "entity"
	}
	return p.Components[component][field]
}

// links converts the fields of components that name entities.
func (p *production) links(components *authored.Object, with func(any) any) {
	for component, value := range components.All() {
		fields := authored.As[*authored.Object](value)
		for _, field := range fields.Names() {
			if fieldType := p.fieldType(component, field); fieldType == "entity" {
				convert(fields, field, with)
			} else if strings.HasPrefix(fieldType, "array<entity") {
				convert(fields, field, each(with))
			}
		}
	}
}

func produceScene(p *production) {
	listed := p.source.List("entities") != nil
	if listed && !p.studio {
		p.keyEntities()
	}
	for i, entity := range p.source.Objects("entities") {
		p.lowerComponents(fmt.Sprintf("entities[%d]", i), entity.Object("components"))
	}
	for _, mount := range p.source.Objects("mounts") {
		convert(mount, "source", p.index)
	}
	for key, value := range p.source.Object("entities").All() {
		entity, where := authored.As[*authored.Object](value), "entities."+key
		if p.studio {
			p.expandMaterials(entity.Object("components"))
		}
		p.lowerComponents(where, entity.Object("components"))
		convert(entity.Object("instance"), "source", p.index)
		for i, override := range entity.Object("instance").Objects("overrides") {
			p.lowerComponents(fmt.Sprintf("%s.instance.overrides[%d]", where, i), override.Object("components"))
		}
	}
	convert(p.source, "skinGuids", each(p.index))
	if p.studio && p.source.Object("entities") != nil && !p.failed {
		p.listEntities()
	}
}

// keyEntities gives the entities of an older script their local ids as keys.
func (p *production) keyEntities() {
	key := func(id any) any {
		if number, ok := id.(float64); ok {
			return strconv.Itoa(int(number))
		}
		return id
	}
	keyed := authored.NewObject()
	for i, entity := range p.source.Objects("entities") {
		p.links(entity.Object("components"), key)
		name := authored.As[string](key(entity.Take("localId")))
		if name == "" || keyed.Has(name) {
			p.fail(fmt.Sprintf("entities[%d].localId", i), "a number that no other entity has", strconv.Quote(name), "give each entity its own")
		}
		keyed.Set(name, entity)
	}
	p.source.Set("entities", keyed)
}

func (p *production) lowerComponents(where string, components *authored.Object) {
	if p.Components == nil {
		return
	}
	for component, value := range components.All() {
		schema, declared := p.Components[component]
		if !declared {
			p.fail(where+".components."+component, "a component that sceneComponents declares", "an undeclared one", "add "+component+" to the definition's sceneComponents")
			continue
		}
		fields := authored.As[*authored.Object](value)
		for field, value := range fields.All() {
			switch fieldType, declared := schema[field]; {
			case !declared:
				p.fail(where+".components."+component+"."+field, "a field that sceneComponents declares for "+component, "an undeclared one", "correct its name")
			case strings.HasPrefix(fieldType, "buffer") && authored.Bytes(value) != nil:
				fields.Set(field, authored.Binary{Class: authored.Uint8, Data: authored.Bytes(value)})
			case holdsAssets(fieldType):
				p.lowerHandles(where, component, field, fields)
			}
		}
	}
}

func (p *production) lowerHandles(where, component, field string, fields *authored.Object) {
	handle := func(value any) any {
		if _, isGUID := authored.GUID(value); !isGUID && value != nil && value != 0.0 {
			p.fail(where+".components."+component+"."+field, "a GUID, or 0 for none", authored.Describe(value), "a runtime handle cannot be stored; give the asset's GUID")
		} else if isGUID && p.studio && !studioReadsAsRef(field) {
			return p.text(value)
		} else if isGUID {
			return p.index(value)
		}
		return nil
	}
	if !slices.Contains(p.Handles, component+"."+field) {
		p.Handles = append(p.Handles, component+"."+field)
	}
	if fields.List(field) != nil {
		convert(fields, field, each(handle))
	} else if convert(fields, field, handle); p.studio && fields.Get(field) == nil {
		fields.Take(field)
	}
}
