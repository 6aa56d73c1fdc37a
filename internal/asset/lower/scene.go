package lower

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/pack"
)

// A sceneTask makes one scene. Every node that it shows becomes an entity, depth first.
type sceneTask struct {
	*task
	// shown has the node of each entity, and entityOf is its reverse.
	shown    []int
	entityOf map[int]int
	refOf    map[pack.GUID]int
}

func (t *task) scene(index int) error {
	source := &t.Scenes[index]
	s := &sceneTask{task: t, entityOf: map[int]int{}, refOf: map[pack.GUID]int{}}
	for _, root := range source.Roots {
		s.show(root)
	}
	s.showMissingJoints(source)
	skins := s.listRefs()

	entities := make([]record, len(s.shown))
	for id, node := range s.shown {
		components, err := s.components(node)
		if err != nil {
			return err
		}
		entities[id] = record{"components": components}
	}
	payload := record{"entities": t.entityTable(entities)}
	if len(skins) > 0 {
		payload["skinGuids"] = skins
	}
	t.asset.Name = source.Name
	return t.setPayload(source.Object, payload)
}

// entityTable returns the entities in the target's form: a list with ids for studio-0.3, and an object for current.
func (l *lowering) entityTable(entities []record) any {
	if !l.studio {
		return keyedEntities(entities)
	}
	for id, entity := range entities {
		entity["localId"] = id
	}
	return entities
}

// entityAddress returns how one entity refers to another.
func (l *lowering) entityAddress(id int) any {
	if l.studio {
		return id
	}
	return entityKey(id)
}

func entityKey(id int) string { return "node-" + strconv.Itoa(id) }

// keyedEntities is written in its own order, so that parents come before their children.
type keyedEntities []record

// MarshalJSONTo implements json.MarshalerTo.
func (entities keyedEntities) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if err := encoder.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for id, entity := range entities {
		if err := encoder.WriteToken(jsontext.String(entityKey(id))); err != nil {
			return err
		}
		if err := json.MarshalEncode(encoder, entity); err != nil {
			return err
		}
	}
	return encoder.WriteToken(jsontext.EndObject)
}

// show makes an entity of each node of a tree that has none yet.
func (s *sceneTask) show(root int) {
	stack := []int{root}
	for len(stack) > 0 {
		node := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if _, seen := s.entityOf[node]; seen {
			continue
		}
		s.entityOf[node] = len(s.shown)
		s.shown = append(s.shown, node)
		for _, child := range slices.Backward(s.Nodes[node].Children) {
			stack = append(stack, child)
		}
	}
}

// showMissingJoints adds the trees of joints that the scene lacks, since the engine looks for them nowhere else.
func (s *sceneTask) showMissingJoints(scene *model.Scene) {
	checked := map[int]bool{}
	// The list grows while it is walked, and an added tree may have skins of its own.
	for i := 0; i < len(s.shown); i++ {
		node := &s.Nodes[s.shown[i]]
		if !s.isSkinned(node) || checked[node.Skin] {
			continue
		}
		checked[node.Skin] = true
		for _, joint := range s.Skins[node.Skin].Joints {
			if _, present := s.entityOf[joint]; !present {
				s.log.Repair(scene.Label(), "the joints of its skins",
					"a skin but not its joint "+s.Nodes[joint].Label()+", whose tree is added")
				s.show(s.rootOf(joint))
			}
		}
	}
}

// listRefs fills the refs in the engine's order, and returns the skins among them.
func (s *sceneTask) listRefs() (skins []pack.GUID) {
	// The current target reaches materials through meshes.
	order := []string{kind.Mesh, kind.Skeleton, kind.Skin}
	if s.studio {
		order = []string{kind.Mesh, kind.Material, kind.Texture, kind.Skeleton, kind.Skin}
	}
	objects := slices.DeleteFunc(s.neededObjects(), func(o object) bool { return !slices.Contains(order, o.kind) })
	slices.SortFunc(objects, func(a, b object) int {
		return cmp.Or(slices.Index(order, a.kind)-slices.Index(order, b.kind), a.index-b.index)
	})
	for _, o := range slices.Compact(objects) {
		guid := s.declared[o].GUID
		s.refOf[guid] = s.addRef(guid)
		if o.kind == kind.Skin {
			skins = append(skins, guid)
		}
	}
	return skins
}

// neededObjects returns what loads with the scene, with repeats. As in the engine, the only scene of a file loads all
// of it, and each of several loads what it shows.
func (s *sceneTask) neededObjects() []object {
	var objects []object
	if len(s.Scenes) == 1 {
		for o := range s.declared {
			objects = append(objects, o)
		}
	}
	listed := map[int]bool{}
	for _, index := range s.shown {
		node := &s.Nodes[index]
		if s.isSkinned(node) {
			objects = append(objects, object{kind: kind.Skeleton, index: node.Skin})
			objects = append(objects, object{kind: kind.Skin, index: node.Skin})
		}
		if node.Mesh == model.None || listed[node.Mesh] {
			continue
		}
		listed[node.Mesh] = true
		objects = append(objects, object{kind: kind.Mesh, index: node.Mesh})
		for _, material := range s.materialsOf(node.Mesh) {
			objects = append(objects, object{kind: kind.Material, index: material.SourceIndex})
		}
	}
	return objects
}

// materialsOf returns a material for each submesh, or none for the engine's default.
// Where the sidecar lacks the default material, a submesh borrows its mesh's first.
func (l *lowering) materialsOf(mesh int) []*pack.Declared {
	var materials []*pack.Declared
	for _, primitive := range l.Meshes[mesh].Drawn() {
		materials = append(materials, l.materialFor(mesh, primitive))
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
