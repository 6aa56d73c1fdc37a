package kind

import "github.com/packcook/packcook/pack/jsondoc"

// A hierarchy is the entities of one scene and their links to parents. The zero hierarchy is empty.
type hierarchy struct {
	// byID gives each entity's position in parents.
	byID    map[string]int
	parents []jsondoc.Value
}

// A linkReader returns the id that a link to a parent names, and whether that should be an entity of this scene.
// It should not if the link is malformed, or leads into a nested scene.
type linkReader func(link jsondoc.Value) (id string, isLocal bool)

// add records an entity, and reports whether its id is new.
func (h *hierarchy) add(id string, parent jsondoc.Value) bool {
	if _, taken := h.byID[id]; taken {
		return false
	}
	if h.byID == nil {
		h.byID = map[string]int{}
	}
	h.byID[id] = len(h.parents)
	h.parents = append(h.parents, parent)
	return true
}

// check reports missing parents and cycles. It walks up from each entity until it meets one that it has seen,
// so it follows every link once.
func (h *hierarchy) check(s *subject, read linkReader) {
	// reachedBy says which walk reached each entity first, counting from 1.
	reachedBy := make([]int, len(h.parents))
	for start := range h.parents {
		walk := start + 1
		for at := start; reachedBy[at] == 0; {
			reachedBy[at] = walk
			parent, ok := h.parentOf(s, at, read)
			if !ok {
				break
			}
			s.Need(reachedBy[parent] != walk, h.parents[at], "a parent that does not descend from this entity")
			at = parent
		}
	}
}

// parentOf returns the position of an entity's parent, if it has one in this scene.
func (h *hierarchy) parentOf(s *subject, entity int, read linkReader) (int, bool) {
	link := h.parents[entity]
	if !link.Exists() || link.Type() == jsondoc.Null {
		return 0, false
	}
	id, isLocal := read(link)
	if !isLocal {
		return 0, false
	}
	parent, found := h.byID[id]
	return parent, s.Need(found, link, "an entity of this scene")
}
