package migrate

import (
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

func migrateScene(e *editor, c *pack.Checker, target pack.Target, scene jsondoc.Value) {
	entities := scene.Get("entities")
	if nodes := kind.Obsolete(scene, "nodes", "entities"); nodes.Exists() {
		entities = nodes
		e.rename(nodes, "entities")
		e.forms["nodes"]++
	}
	for _, list := range []jsondoc.Value{entities, scene.Get("mounts")} {
		for _, entity := range list.Items() {
			migrateComponents(e, entity.Get("components"))
		}
	}
	for _, entity := range entities.Members() {
		migrateComponents(e, entity.Get("components"))
	}
	// A build lists a keyed scene for studio-0.3 itself, so only this direction needs the file to change.
	if target == pack.Current && entities.Type() == jsondoc.Array {
		keyEntities(e, c, scene, entities)
	}
}

func migrateComponents(e *editor, components jsondoc.Value) {
	for component, fields := range components.Members() {
		for _, vector := range kind.SplitVectors[component] {
			joinVector(e, component, fields, vector)
		}
	}
	renderer := components.Get("MeshRenderer")
	if material := kind.Obsolete(renderer, "material", "materials"); material.Exists() {
		e.rename(material, "materials")
		e.replace(material, "["+e.written(material)+"]")
		e.forms["MeshRenderer.material"]++
	}
}

// joinVector writes the parts of a vector as one array. A part that was left out had its default.
func joinVector(e *editor, component string, fields jsondoc.Value, vector kind.SplitVector) {
	parts := present(fields, vector.Parts...)
	if len(parts) == 0 || fields.Get(vector.Name).Exists() {
		return
	}
	numbers := make([]string, len(vector.Parts))
	for i, name := range vector.Parts {
		numbers[i] = vector.Defaults[i]
		if part := fields.Get(name); part.Exists() {
			numbers[i] = e.written(part)
		}
	}
	comma := "," + e.colon(parts[0])[1:]
	e.gather(fields, parts, vector.Name, "["+strings.Join(numbers, comma)+"]")
	e.forms[component+"."+vector.Parts[0]]++
}
