package lower

import (
	"cmp"
	"maps"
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
	// placements has those of each entity that has a mesh.
	placements map[int][]placement
	refOf      map[object]int
}

func (t *task) scene(index int) error {
	source := &t.Scenes[index]
	s := &sceneTask{task: t, entityOf: map[int]int{}, placements: map[int][]placement{}, refOf: map[object]int{}}
	for _, root := range source.Roots {
		s.show(root)
	}
	s.showMissingJoints(source)
	for id, node := range s.shown {
		placements, err := s.placementsOf(node)
		if err != nil {
			return err
		}
		s.placements[id] = placements
	}
	skins := s.listRefs()

	entities := make([]record, len(s.shown))
	for id := range s.shown {
		entities[id] = record{"components": s.components(id)}
	}
	// An entity has one mesh, so the instances that need the other go to a child.
	for id := range s.shown {
		if placements := s.placements[id]; len(placements) > 1 {
			entities = append(entities, record{"components": s.childComponents(id, placements[1])})
		}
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
		byKind := slices.Index(order, a.kind) - slices.Index(order, b.kind)
		return cmp.Or(byKind, s.entries[a].SourceIndex-s.entries[b].SourceIndex)
	})
	for _, o := range objects {
		guid := s.entries[o].GUID
		s.refOf[o] = s.addRef(guid)
		if o.kind == kind.Skin {
			skins = append(skins, guid)
		}
	}
	return skins
}

// neededObjects returns what the scene draws with. Nothing else of the model loads with it.
func (s *sceneTask) neededObjects() []object {
	needed := map[object]bool{}
	for _, placements := range s.placements {
		for _, placed := range placements {
			if placed.skeleton != nil {
				needed[*placed.skeleton] = true
				needed[placed.skeleton.as(kind.Skin)] = true
			}
			if !needed[placed.mesh] {
				needed[placed.mesh] = true
				s.addMaterials(needed, placed.mesh.index)
			}
		}
	}
	return slices.Collect(maps.Keys(needed))
}

func (s *sceneTask) addMaterials(needed map[object]bool, mesh int) {
	for _, material := range s.materialsOf(mesh) {
		needed[material] = true
		original := s.originalOf(material.index)
		if original == s.defaultMaterial() {
			continue
		}
		source := &s.materials[original]
		for i := range source.Textures {
			needed[s.textureFor(source, &source.Textures[i])] = true
		}
	}
}

// materialsOf returns a material for each submesh, or none for the engine's default.
func (l *lowering) materialsOf(mesh int) []object {
	if l.isBare(mesh) {
		return nil
	}
	var materials []object
	for _, primitive := range l.Meshes[mesh].Drawn() {
		materials = append(materials, l.materialFor(mesh, primitive))
	}
	return materials
}
