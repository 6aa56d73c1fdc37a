package sidecar

import (
	"cmp"
	"slices"
	"strings"

	"github.com/packcook/packcook/cook/producer"
)

// A matcher hands each sub-asset of a sidecar to at most one object of its source, in passes from the surest evidence
// to the least sure.
//
// A name is an identity only while it is unique. The keys of namesakes, and of objects with no name, follow their
// order in the file, so among those content decides first.
type matcher struct {
	holders []*holder
	objects []*object
}

// A holder is a sub-asset of the sidecar as it was.
type holder struct {
	subAsset
	past   past
	object *object
}

// An object is one that the source has now.
type object struct {
	producer.SubAsset
	signature signature
	holder    *holder
}

// A test says whether one pass takes a holder and an object of its kind for the same thing.
type test func(*holder, *object) bool

func newMatcher(sidecar *file, old []subAsset, offered []producer.SubAsset, now signatures) *matcher {
	m := new(matcher)
	for _, s := range old {
		m.holders = append(m.holders, &holder{subAsset: s, past: sidecar.objectPast(s.SourceKey)})
	}
	// Namesakes that nothing else tells apart are paired in the order of the file.
	slices.SortStableFunc(m.holders, func(a, b *holder) int { return a.SourceIndex - b.SourceIndex })
	for _, s := range offered {
		m.objects = append(m.objects, &object{SubAsset: s, signature: now.Objects[s.Key]})
	}
	return m
}

func sameKey(h *holder, o *object) bool      { return h.SourceKey != "" && h.SourceKey == o.Key }
func sameContent(h *holder, o *object) bool  { return h.past.has(o.signature) }
func samePosition(h *holder, o *object) bool { return h.SourceIndex == o.Index }

// plainKey is the key that the object would have if it had no namesake.
func (o *object) plainKey() string {
	if len(o.OtherKeys) == 0 {
		return o.Key
	}
	return o.OtherKeys[len(o.OtherKeys)-1]
}

// sameName holds whatever either key adds to tell namesakes apart.
func sameName(h *holder, o *object) bool {
	added, ok := strings.CutPrefix(h.SourceKey, o.plainKey())
	return ok && h.SourceKey != "" && (added == "" || added[0] == '@' || added[0] == '#')
}

// sameClue holds for a key that tells an object from its namesakes by something that lasts, such as its node.
func sameClue(h *holder, o *object) bool {
	isClued := strings.HasPrefix(h.SourceKey, o.plainKey()+"@")
	return isClued && (sameKey(h, o) || slices.Contains(o.OtherKeys, h.SourceKey))
}

// hasNoKey holds for a sub-asset whose key, if any, a person chose, so that only its position can speak for it.
func hasNoKey(h *holder, o *object) bool {
	return o.Key == "" || !strings.Contains(h.SourceKey, h.Kind)
}

func all(tests ...test) test {
	return func(h *holder, o *object) bool {
		return !slices.ContainsFunc(tests, func(passes test) bool { return !passes(h, o) })
	}
}

func (h *holder) give(o *object) {
	h.object = o
	o.holder = h
}

// left returns the holders and the objects that are not matched yet.
func (m *matcher) left() ([]*holder, []*object) {
	holders := slices.DeleteFunc(slices.Clone(m.holders), func(h *holder) bool { return h.object != nil })
	objects := slices.DeleteFunc(slices.Clone(m.objects), func(o *object) bool { return o.holder != nil })
	return holders, objects
}

// among returns the objects of a holder's kind that pass a test with it.
func (h *holder) among(objects []*object, passes test) (found []*object) {
	for _, o := range objects {
		if o.Kind == h.Kind && passes(h, o) {
			found = append(found, o)
		}
	}
	return found
}

// among returns the holders of an object's kind that pass a test with it.
func (o *object) among(holders []*holder, passes test) (found []*holder) {
	for _, h := range holders {
		if h.Kind == o.Kind && passes(h, o) {
			found = append(found, h)
		}
	}
	return found
}

// pass gives each holder that is left the first object that is left and passes a test with it.
func (m *matcher) pass(passes test) {
	holders, objects := m.left()
	for _, h := range holders {
		isOwn := func(o *object) bool { return o.holder == nil && o.Kind == h.Kind && passes(h, o) }
		if at := slices.IndexFunc(objects, isOwn); at >= 0 {
			h.give(objects[at])
		}
		// In a file that kept its order, this makes the next search end at once.
		for len(objects) > 0 && objects[0].holder != nil {
			objects = objects[1:]
		}
	}
}

// match runs the passes, and returns the holders of which it cannot tell whether an object that is left is theirs.
// With byPosition it takes objects to have kept their places wherever content does not tell.
func (m *matcher) match(byPosition bool) (unclear []*holder) {
	m.pass(all(sameKey, sameContent))
	m.pass(all(sameContent, sameClue))
	m.pass(all(sameContent, sameName, samePosition))
	m.pass(all(sameContent, sameName))
	m.matchRenamed()
	m.pass(sameClue)
	m.matchEdited()
	m.pass(all(samePosition, hasNoKey))
	m.matchUnsigned()
	m.pass(m.isOnlyOneAndWasUnnamed)
	if byPosition {
		m.pass(sameKey)
		m.pass(all(samePosition, sameName))
		m.pass(sameName)
		m.pass(samePosition)
		return nil
	}
	holders, objects := m.left()
	return slices.DeleteFunc(holders, func(h *holder) bool { return len(h.among(objects, mayBe)) == 0 })
}

// mayBe is false for an object whose name and content both differ from the holder's, since that is another object.
func mayBe(h *holder, o *object) bool {
	return sameName(h, o) || sameContent(h, o) || len(h.past) == 0 && o.signature != ""
}

// matchRenamed follows content to another name. A unique name that is still there holds, though, unless its object
// has in turn come from another name. So a backup that is made of a clip before an edit does not take the GUID
// along, while clips that swap names, or pass one on, do.
func (m *matcher) matchRenamed() {
	holders, objects := m.left()
	moves := map[*holder]*object{}
	arrived := map[*object]bool{}
	for _, h := range holders {
		best := narrow(h.among(objects, sameContent), func(o *object) bool { return samePosition(h, o) })
		if len(best) != 1 {
			continue
		}
		o := best[0]
		rivals := narrow(o.among(holders, sameContent), func(rival *holder) bool { return samePosition(rival, o) })
		if len(rivals) == 1 && rivals[0] == h {
			moves[h] = o
			arrived[o] = true
		}
	}
	staysBehind := func(h *holder, o *object) bool {
		return !arrived[o] && sameKey(h, o) && len(o.among(m.holders, sameName)) == 1
	}
	for dropped := true; dropped; {
		dropped = false
		for h, o := range moves {
			if len(h.among(objects, staysBehind)) > 0 {
				delete(moves, h)
				delete(arrived, o)
				dropped = true
			}
		}
	}
	for h, o := range moves {
		h.give(o)
	}
}

// matchEdited pairs by name alone, where as many objects of a name are left as holders. That is every edited object
// whose name is unique. If the counts differ, one of several was added or removed, and nothing says which.
func (m *matcher) matchEdited() {
	holders, objects := m.left()
	namesakes := map[string][]*object{}
	for _, o := range objects {
		name := o.Kind + "\n" + o.plainKey()
		namesakes[name] = append(namesakes[name], o)
	}
	// A name such as "Cube#2" may be an object's own. Longer keys choose first, so it is not taken for a namesake.
	slices.SortStableFunc(objects, func(a, b *object) int { return cmp.Compare(len(b.plainKey()), len(a.plainKey())) })
	for _, first := range objects {
		group := namesakes[first.Kind+"\n"+first.plainKey()]
		if first != group[0] {
			continue
		}
		claimants := first.among(holders, func(h *holder, o *object) bool { return h.object == nil && sameName(h, o) })
		if len(claimants) != len(group) {
			continue
		}
		for i, h := range claimants {
			h.give(group[i])
		}
	}
}

// isOnlyOneAndWasUnnamed holds where a kind has had one object all along, and nothing was known of that. Some of the
// engine's tools give it the key "mesh" or "fbx:mesh", say, whatever its name.
func (m *matcher) isOnlyOneAndWasUnnamed(h *holder, o *object) bool {
	isUnnamed := h.SourceKey == h.Kind || h.SourceKey == "fbx:"+h.Kind
	return isUnnamed && len(h.past) == 0 && isOnlyPair(h, o, m.holders, m.objects)
}

// isOnlyPair reports whether a holder and an object are the only ones of their kind among some.
func isOnlyPair(h *holder, o *object, holders []*holder, objects []*object) bool {
	anything := func(*holder, *object) bool { return true }
	return len(h.among(objects, anything)) == 1 && len(o.among(holders, anything)) == 1
}

// matchUnsigned settles the objects whose content can never tell, such as a file's only scene. Their keys count as
// they are, and their position does where exactly one of a kind has a new name.
func (m *matcher) matchUnsigned() {
	unsigned := func(_ *holder, o *object) bool { return o.signature == "" }
	m.pass(all(unsigned, sameKey))
	holders, objects := m.left()
	m.pass(all(unsigned, samePosition, func(h *holder, o *object) bool { return isOnlyPair(h, o, holders, objects) }))
}
