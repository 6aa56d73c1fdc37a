package migrate

import (
	"strconv"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// keyEntities turns a list of entities into an object of them. Each one's key is its local id, as in a script's scene.
func keyEntities(e *editor, c *pack.Checker, scene, entities jsondoc.Value) {
	if !canKey(c, scene, entities) {
		return
	}
	list := entities.Span()
	e.splice(list.Start, list.Start+1, "{")
	e.splice(list.End-1, list.End, "}")
	for _, entity := range entities.Items() {
		id := entity.Get("localId")
		start := entity.Span().Start
		e.splice(start, start, keyOf(id)+e.colon(id))
		e.remove(entity, id)
		keyLinks(e, entity.Get("components"))
	}
	e.forms["listed entities"]++
}

// canKey reports what would need a guess. A mount names the entities of another scene by ids, and only that scene
// could tell their keys.
func canKey(c *pack.Checker, scene, entities jsondoc.Value) bool {
	refuse := func(v jsondoc.Value, reason, hint string) bool {
		fault := pack.Fault(diag.MigrationFailed, v.Path(), "a scene that can be given keys", reason, hint)
		c.Add(fault.Saying("%s: the entities keep their list, because %s", v.Path(), reason), v.Position())
		return false
	}
	if mounts := scene.Get("mounts"); mounts.Len() > 0 {
		const hint = "give each entity a key, and replace each mount with an entity that has an instance"
		return refuse(mounts, "the scene has mounts", hint)
	}
	seen := map[int]bool{}
	for _, entity := range entities.Items() {
		id, isWhole := entity.Get("localId").Int()
		if !isWhole || seen[id] {
			const hint = "give each entity a number of its own, and migrate again"
			return refuse(entity.Get("localId"), "this one has no localId of its own", hint)
		}
		seen[id] = true
	}
	return true
}

// keyLinks respells the links of the engine's own components. Those of a game's components look like any number.
func keyLinks(e *editor, components jsondoc.Value) {
	respell := func(link jsondoc.Value) {
		if _, isID := link.Int(); isID {
			e.replace(link, keyOf(link))
		}
	}
	for component, fields := range components.Members() {
		for field, value := range fields.Members() {
			if !kind.IsLink(component, field) {
				continue
			}
			respell(value)
			for _, item := range value.Items() {
				respell(item)
			}
		}
	}
}

func keyOf(localID jsondoc.Value) string {
	id, _ := localID.Int()
	return jsondoc.Quote(strconv.Itoa(id))
}
