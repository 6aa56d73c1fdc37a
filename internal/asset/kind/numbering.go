package kind

import (
	"math"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// maxNesting bounds scenes within scenes, and so ends a cycle of them.
const maxNesting = 64

// A numbering gives the local ids of a scene in the listed form: its own entities in order, and then the entities of
// each nested scene. All three maps are by the key of an entity.
type numbering struct {
	ids map[string]int
	// firstMember is the id at which the scene that an entity nests begins.
	firstMember map[string]int
	nested      map[string]*numbering
	// size counts the ids, with those of nested scenes.
	size int
}

// id follows an address, which is a key or a path of keys into nested scenes.
func (n *numbering) id(address any) (int, bool) {
	path, isPath := address.([]any)
	if !isPath {
		path = []any{address}
	}
	if len(path) == 0 {
		return 0, false
	}
	key := authored.As[string](path[0])
	if len(path) == 1 {
		id, ok := n.ids[key]
		return id, ok
	}
	if n.nested[key] == nil {
		return 0, false
	}
	id, ok := n.nested[key].id(path[1:])
	return n.firstMember[key] + id, ok
}

// A numberer numbers one scene and all that it nests.
type numberer struct {
	*production
	// known lets it read each nested scene once, however many instances there are.
	known map[pack.GUID]*numbering
}

// A sourceReader returns the GUID that the source of an instance or a mount names.
type sourceReader func(source any) (pack.GUID, bool)

// numberOwnScene numbers the scene being produced, whose sources are ref indices by now.
func (p *production) numberOwnScene() *numbering {
	r := numberer{production: p, known: map[pack.GUID]*numbering{}}
	return r.number(p.source, func(source any) (pack.GUID, bool) { return refAt(p.Refs, source) }, 0)
}

func (r numberer) number(scene *authored.Object, sourceOf sourceReader, depth int) *numbering {
	n := &numbering{ids: map[string]int{}, firstMember: map[string]int{}, nested: map[string]*numbering{}}
	// A nested scene may have the listed form already, and then its ids are given.
	for _, list := range []string{"entities", "mounts"} {
		for _, item := range scene.Objects(list) {
			r.addListed(n, item, sourceOf, depth)
		}
	}
	entities := scene.Object("entities")
	for _, key := range entities.Names() {
		n.ids[key] = n.size
		n.size++
	}
	for key, entity := range entities.All() {
		if instance := asObject(entity).Object("instance"); instance != nil && !r.failed {
			r.addInstance(n, key, r.numberNested(instance, sourceOf, depth))
		}
	}
	return n
}

func (r numberer) addListed(n *numbering, item *authored.Object, sourceOf sourceReader, depth int) {
	whole := func(field string) int { return int(authored.As[float64](item.Get(field))) }
	n.size = max(n.size, whole("localId")+1, whole("memberFirst")+whole("memberCount"))
	if key := item.Text("key"); key != "" {
		n.ids[key] = whole("localId")
		n.firstMember[key] = whole("memberFirst")
		n.nested[key] = r.numberNested(item, sourceOf, depth)
	}
}

func (r numberer) addInstance(n *numbering, key string, nested *numbering) {
	where := "entities." + key + ".instance"
	if nested == nil {
		const expected = "a scene that can be read, and that does not contain this one"
		r.fail(where+".source", expected, "another", "correct the GUID")
		return
	}
	n.nested[key] = nested
	n.firstMember[key] = n.size
	n.size += nested.size
	if n.size > math.MaxInt32 {
		r.fail(where, "fewer than 2³¹ entities, with those of nested scenes", "more", "use fewer instances")
	}
}

// numberNested numbers the source of an instance or a mount. It returns nil if there is none, or it lies too deep.
func (r numberer) numberNested(instance *authored.Object, sourceOf sourceReader, depth int) *numbering {
	guid, ok := sourceOf(instance.Get("source"))
	if !ok || depth >= maxNesting {
		return nil
	}
	if known := r.known[guid]; known != nil {
		return known
	}
	scene := r.Sibling(guid)
	if scene == nil {
		scene = r.Read(guid)
	}
	if scene == nil {
		return nil
	}
	r.known[guid] = r.number(scene, authored.GUID, depth+1)
	return r.known[guid]
}
