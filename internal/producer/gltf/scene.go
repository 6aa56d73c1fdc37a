package gltf

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/producer/gltf/model"
	"github.com/packcook/packcook/pack"
)

// A sceneTask makes one scene. Every node becomes an entity, depth first.
type sceneTask struct {
	*task
	nodes    []int
	entityOf map[int]int
	refOf    map[pack.GUID]int
}

func (t *task) scene(index int) error {
	s := &sceneTask{task: t, entityOf: map[int]int{}, refOf: map[pack.GUID]int{}}
	s.collect(index)
	skins := s.listRefs()
	entities := make([]record, len(s.nodes))
	for id, node := range s.nodes {
		components, err := s.components(node)
		if err != nil {
			return err
		}
		if entities[id] = (record{"components": components}); t.studio {
			entities[id]["localId"] = id
		}
	}
	payload := record{"entities": keyedEntities(entities)}
	if t.studio {
		payload["entities"] = entities
	}
	if len(skins) > 0 {
		payload["skinGuids"] = skins
	}
	t.asset.Name = t.Scenes[index].Name
	if err := t.payload(payload); err != nil {
		return t.Fault(pack.CodeGLTFInvalid, label("scenes", index, t.asset.Name), "transforms that float32 can hold", "larger ones")
	}
	return nil
}

// keyedEntities is the form of current, written with parents before their children.
type keyedEntities []record

func entityKey(id int) string { return "node-" + strconv.Itoa(id) }

// MarshalJSONTo implements json.MarshalerTo.
func (entities keyedEntities) MarshalJSONTo(encoder *jsontext.Encoder) error {
	err := encoder.WriteToken(jsontext.BeginObject)
	for id := 0; id < len(entities) && err == nil; id++ {
		err = cmp.Or(encoder.WriteToken(jsontext.String(entityKey(id))), json.MarshalEncode(encoder, entities[id]))
	}
	return cmp.Or(err, encoder.WriteToken(jsontext.EndObject))
}

func (s *sceneTask) collect(index int) {
	scene, listed := &s.Scenes[index], map[int]bool{}
	for _, node := range scene.Nodes {
		listed[int(node)] = true
	}
	for i, node := range scene.Nodes {
		root := int(node)
		if s.Parents[root] >= 0 {
			s.repair(fmt.Sprintf("scenes[%d].nodes[%d]", index, i), "a root node", label("nodes", root, s.names[root])+", which has a parent; it appears once")
		}
		for above := s.Parents[root]; above >= 0; above = s.Parents[above] {
			if listed[above] {
				root = above
			}
		}
		s.visit(root)
	}
	// The engine looks for joints among the scene's own entities.
	checked := map[model.Int]bool{}
	for i := 0; i < len(s.nodes); i++ {
		node := &s.Nodes[s.nodes[i]]
		if !s.skins(node) || checked[*node.Skin] {
			continue
		}
		checked[*node.Skin] = true
		for _, joint := range s.Skins[*node.Skin].Joints {
			if _, present := s.entityOf[int(joint)]; !present {
				s.repair(label("scenes", index, scene.Name), "the joints of its skins", "not "+label("nodes", int(joint), s.names[joint])+", whose tree is added")
				root := int(joint)
				for s.Parents[root] >= 0 {
					root = s.Parents[root]
				}
				s.visit(root)
			}
		}
	}
}

func (s *sceneTask) visit(root int) {
	for stack := []int{root}; len(stack) > 0; {
		node := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if _, seen := s.entityOf[node]; seen {
			continue
		}
		s.entityOf[node], s.nodes = len(s.nodes), append(s.nodes, node)
		for _, child := range slices.Backward(s.Nodes[node].Children) {
			stack = append(stack, int(child))
		}
	}
}

// listRefs fills the refs in the engine's order, and returns the skins among
// them. As in the engine, the only scene of a file loads all of it; each of
// several lists what it shows.
func (s *sceneTask) listRefs() (skins []pack.GUID) {
	order := []string{kind.Mesh, kind.Skeleton, kind.Skin} // current reaches materials through meshes
	if s.studio {
		order = []string{kind.Mesh, kind.Material, kind.Texture, kind.Skeleton, kind.Skin}
	}
	var objects []object
	if len(s.Scenes) == 1 {
		for o := range s.declared {
			objects = append(objects, o)
		}
	}
	shown := map[int]bool{}
	for _, i := range s.nodes {
		node := &s.Nodes[i]
		if s.skins(node) {
			objects = append(objects, object{kind.Skeleton, int(*node.Skin)}, object{kind.Skin, int(*node.Skin)})
		}
		if node.Mesh == nil || shown[int(*node.Mesh)] {
			continue
		}
		shown[int(*node.Mesh)], objects = true, append(objects, object{kind.Mesh, int(*node.Mesh)})
		for _, material := range s.materialsOf(int(*node.Mesh)) {
			objects = append(objects, object{kind.Material, material.SourceIndex})
		}
	}
	objects = slices.DeleteFunc(objects, func(o object) bool { return !slices.Contains(order, o.kind) })
	slices.SortFunc(objects, func(a, b object) int {
		return cmp.Or(slices.Index(order, a.kind)-slices.Index(order, b.kind), a.index-b.index)
	})
	for _, o := range slices.Compact(objects) {
		guid := s.declared[o].GUID
		if s.refOf[guid] = s.ref(guid); o.kind == kind.Skin {
			skins = append(skins, guid)
		}
	}
	return skins
}

// materialsOf returns a material for each submesh, or none for the engine's default.
// Where the sidecar lacks glTF's default material, a submesh borrows its mesh's first.
func (c *conversion) materialsOf(mesh int) []*pack.Declared {
	var materials []*pack.Declared
	for _, primitive := range c.drawn(mesh) {
		materials = append(materials, c.materialFor(mesh, primitive))
	}
	first := cmp.Or(materials...)
	if first == nil {
		return nil
	}
	for i := range materials {
		materials[i] = cmp.Or(materials[i], first)
	}
	return materials
}
