package kind

import "github.com/packcook/packcook/pack/jsondoc"

// A hierarchy is the entities of one scene and their links to parents.
type hierarchy struct {
	byID    map[string]int
	parents []jsondoc.Value
}

// add reports whether id is new.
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

// check reports missing parents and cycles. local reads a link, and says
// whether it should name an entity of this scene rather than of a nested one.
func (h *hierarchy) check(s *subject, local func(link jsondoc.Value) (id string, ok bool)) {
	walkOf := make([]int, len(h.parents)) // which walk reached each entity, from 1
	for start := range h.parents {
		for at := start; walkOf[at] == 0; {
			walkOf[at] = start + 1
			link := h.parents[at]
			if !link.Exists() || link.Type() == jsondoc.Null {
				break
			}
			id, ok := local(link)
			parent, found := h.byID[id]
			if !ok || !s.Need(found, link, "an entity of this scene") ||
				!s.Need(walkOf[parent] != start+1, link, "a parent that does not descend from this entity") {
				break
			}
			at = parent
		}
	}
}
