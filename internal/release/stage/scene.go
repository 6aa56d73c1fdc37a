package stage

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// maxNestedEntities bounds the entities that scenes take from those that they nest, which can multiply at each level.
const maxNestedEntities = 300_000

// An entity is one of a scene, or of a scene that it nests. Scenes share components, so none may be changed.
type entity struct {
	// id is a key, the keys on the way into nested scenes, or a local id. parent is another's, or "".
	id, parent string
	components map[string]*authored.Object
	// instance is the id of the entity that nests this one's scene, or "" at the top.
	instance string
	// skins are those of the entity's own scene.
	skins []any
	// nests is the keyed form's instance or the listed form's mount, if the entity has one.
	nests *authored.Object
}

// keySeparator joins the keys of an id.
const keySeparator = "\x00"

// idOf reads a link to an entity, in the form of either target.
func idOf(link any) string {
	switch link := link.(type) {
	case string:
		return link
	case float64:
		return strconv.Itoa(int(link))
	case []any:
		keys := make([]string, len(link))
		for i, key := range link {
			keys[i] = authored.As[string](key)
		}
		return strings.Join(keys, keySeparator)
	}
	return ""
}

// entitiesOf lists a scene's own entities. The scene has one form, so some of the loops find nothing.
func entitiesOf(scene *authored.Object) (entities []entity) {
	add := func(id any, value, nests *authored.Object) {
		e := entity{id: idOf(id), components: map[string]*authored.Object{}, skins: scene.List("skinGuids"), nests: nests}
		for name, fields := range value.Object("components").All() {
			e.components[name] = authored.As[*authored.Object](fields)
		}
		e.parent = idOf(e.components["ChildOf"].Get("parent"))
		if value.Has("parent") {
			e.parent = idOf(value.Get("parent"))
		}
		entities = append(entities, e)
	}
	for key, item := range scene.Object("entities").All() {
		value := authored.As[*authored.Object](item)
		add(key, value, value.Object("instance"))
	}
	for _, value := range scene.Objects("entities") {
		add(value.Get("localId"), value, nil)
	}
	for _, mount := range scene.Objects("mounts") {
		add(mount.Get("localId"), mount, mount)
	}
	return entities
}

// flatten returns the entities of a scene and of all that it nests. A scene that nests itself does so in vain.
func (b *builder) flatten(guid pack.GUID) []entity {
	if entities, known := b.scenes[guid]; known {
		return entities
	}
	b.scenes[guid] = nil
	own := entitiesOf(b.raise(guid, kind.Scene))
	all := slices.Clone(own)
	for _, host := range own {
		source, nests := authored.GUID(host.nests.Get("source"))
		if !nests {
			continue
		}
		members := b.flatten(source)
		if b.nestedEntities+len(members) > maxNestedEntities {
			b.lack("Nested scenes beyond the first %d entities are left out.", maxNestedEntities)
			break
		}
		b.nestedEntities += len(members)
		all = append(all, host.adopt(members)...)
	}
	b.scenes[guid] = all
	return all
}

// adopt returns the entities of a nested scene as the scene of their host has them, with its overrides.
func (e *entity) adopt(members []entity) []entity {
	adopted := slices.Clone(members)
	byID := make(map[string]*entity, len(members))
	for i := range adopted {
		member := &adopted[i]
		member.id = e.memberID(member.id)
		member.parent = e.memberID(member.parent)
		member.instance = e.memberID(member.instance)
		byID[member.id] = member
	}
	for _, override := range e.nests.Objects("overrides") {
		if !e.isMount() {
			for name, fields := range override.Object("components").All() {
				byID[e.memberID(idOf(override.Get("target")))].override(name, authored.As[*authored.Object](fields))
			}
			continue
		}
		fields := override.Object("value")
		if override.Has("field") {
			fields = authored.NewObject(override.Text("field"), override.Get("value"))
		}
		byID[idOf(override.Get("localId"))].override(override.Text("comp"), fields)
	}
	return adopted
}

func (e *entity) isMount() bool { return e.nests.Has("memberFirst") }

// memberID turns an id of the nested scene into one of the host's scene. No id at all stands for the host.
func (e *entity) memberID(id string) string {
	switch {
	case id == "":
		return e.id
	case e.isMount():
		local, _ := strconv.Atoi(id) // The listed form has only numbers.
		return strconv.Itoa(int(authored.As[float64](e.nests.Get("memberFirst"))) + local)
	}
	return e.id + keySeparator + id
}

// override sets some fields of a component. e may be nil.
func (e *entity) override(component string, fields *authored.Object) {
	if e == nil {
		return
	}
	merged := authored.NewObject()
	for _, layer := range []*authored.Object{e.components[component], fields} {
		for name, value := range layer.All() {
			merged.Set(name, value)
		}
	}
	e.components = maps.Clone(e.components)
	e.components[component] = merged
}

// parentsFirst orders entities, and leaves out any that descend from themselves.
func parentsFirst(entities []entity) []entity {
	known := make(map[string]bool, len(entities))
	for _, e := range entities {
		known[e.id] = true
	}
	var ordered []entity
	children := map[string][]entity{}
	for _, e := range entities {
		if known[e.parent] {
			children[e.parent] = append(children[e.parent], e)
		} else {
			ordered = append(ordered, e)
		}
	}
	for i := 0; i < len(ordered); i++ {
		ordered = append(ordered, children[ordered[i].id]...)
		delete(children, ordered[i].id)
	}
	return ordered
}

// A jointName finds a node among those of one nested scene.
type jointName struct{ instance, name string }

func (b *builder) addScene(guid pack.GUID) {
	entities := parentsFirst(b.flatten(guid))
	positions := make(map[string]int, len(entities))
	named := map[jointName]int{}
	for i, e := range entities {
		parent, hasParent := positions[e.parent]
		if !hasParent {
			parent = noParent
		}
		positions[e.id] = i
		named[jointName{instance: e.instance, name: e.components["Name"].Text("value")}] = i
		b.nodes = append(b.nodes, node{
			parent:   parent,
			pose:     poseOf(e.components),
			targetID: e.components["AnimationTargetId"].Text("value"),
		})
	}
	for i := range entities {
		b.addMeshOf(&entities[i], i, named)
	}
}

// addMeshOf adds what an entity draws, if anything.
func (b *builder) addMeshOf(e *entity, position int, named map[jointName]int) {
	guid, draws := authored.GUID(e.components["MeshFilter"].Get("assetHandle"))
	if !draws {
		return
	}
	m := b.mesh(guid)
	if m == nil {
		return
	}
	p := prop{node: position, mesh: m, parts: b.partsOf(m, e.components["MeshRenderer"].List("materials"))}
	if m.isSkinned() {
		p.rig = b.rigOf(e, named)
	}
	instances := authored.Numbers[float32](e.components["Instances"].Get("transforms"))
	if len(instances) == 0 {
		instances = identity[:]
	}
	for ; len(instances) >= len(identity); instances = instances[len(identity):] {
		p.instance = matrix(instances)
		b.addProp(p)
	}
}

// A rig is the nodes that move a skinned mesh.
type rig struct {
	joints []int
	// inverseBinds has a matrix for each joint.
	inverseBinds []float32
}

// rigOf finds an entity's joints by their names, as the engine does. It returns nil if it cannot.
func (b *builder) rigOf(e *entity, named map[jointName]int) *rig {
	skeleton, _ := authored.GUID(e.components["Skin"].Get("skeleton"))
	for _, listed := range e.skins {
		guid, _ := authored.GUID(listed)
		skin := b.raise(guid, kind.Skin)
		if own, ok := authored.GUID(skin.Get("skeletonGuid")); !ok || own != skeleton {
			continue
		}
		r := &rig{inverseBinds: authored.Numbers[float32](b.raise(skeleton, kind.Skeleton).Get("inverseBindMatrices"))}
		for _, item := range skin.List("jointPaths") {
			path := authored.As[string](item)
			joint, found := named[jointName{instance: e.instance, name: path[strings.LastIndex(path, "/")+1:]}]
			if !found {
				b.lack("The scene has no joint %s, so a mesh stays as it was modelled.", path)
				return nil
			}
			r.joints = append(r.joints, joint)
		}
		if len(r.inverseBinds) == len(identity)*len(r.joints) {
			return r
		}
	}
	return nil
}
