package sidecar

import (
	"cmp"
	"slices"

	"github.com/google/uuid"

	"github.com/packcook/packcook/cook/producer"
)

func newGUID() string { return uuid.Must(uuid.NewV7()).String() }

// sameSubAssets ignores their order, which means nothing.
func sameSubAssets(a, b []subAsset) bool {
	byGUID := func(x, y subAsset) int { return cmp.Compare(x.GUID, y.GUID) }
	return slices.Equal(slices.SortedFunc(slices.Values(a), byGUID), slices.SortedFunc(slices.Values(b), byGUID))
}

// A matcher hands each old sub-asset to at most one of a source's objects, in passes from the surest to the least.
type matcher struct {
	old     []subAsset
	objects []producer.SubAsset
	// taken says which of old an object has, and oldOf which one each object has.
	taken []bool
	oldOf map[int]int
}

// A likeness is what an old sub-asset and an object must share in one pass. The zero likeness matches nothing.
type likeness struct {
	kind, key string
	index     int
}

const anyIndex = -1

// pass pairs the objects that are left with the old sub-assets that are left and have the same likeness.
func (m *matcher) pass(ofOld func(subAsset) likeness, ofObject func(producer.SubAsset) likeness) {
	left := map[likeness]int{}
	for i, old := range slices.Backward(m.old) {
		if !m.taken[i] {
			left[ofOld(old)] = i
		}
	}
	delete(left, likeness{})
	for i, object := range m.objects {
		_, matched := m.oldOf[i]
		if at, ok := left[ofObject(object)]; ok && !matched && !m.taken[at] {
			m.oldOf[i] = at
			m.taken[at] = true
		}
	}
}

// byKey pairs an old sub-asset with the object for which keyOf gives its key, at the same position or at any.
func (m *matcher) byKey(keyOf func(producer.SubAsset) string, samePosition bool) {
	like := func(kind, key string, index int) likeness {
		if key == "" {
			return likeness{}
		}
		if !samePosition {
			index = anyIndex
		}
		return likeness{kind: kind, key: key, index: index}
	}
	m.pass(
		func(old subAsset) likeness { return like(old.Kind, old.SourceKey, old.SourceIndex) },
		func(object producer.SubAsset) likeness { return like(object.Kind, keyOf(object), object.Index) })
}

// byOtherKeys tries the keys that each object had when the source held more, or fewer, of its name.
func (m *matcher) byOtherKeys() {
	ranks := 0
	for _, object := range m.objects {
		ranks = max(ranks, len(object.OtherKeys))
	}
	for rank := range ranks {
		other := func(object producer.SubAsset) string {
			return cmp.Or(object.OtherKeys[min(rank, len(object.OtherKeys)):]...)
		}
		m.byKey(other, true)
		m.byKey(other, false)
	}
}

// byPosition pairs the old sub-assets that qualify with the objects at their positions.
func (m *matcher) byPosition(qualifies func(subAsset) bool) {
	ofOld := func(old subAsset) likeness {
		if !qualifies(old) {
			return likeness{}
		}
		return likeness{kind: old.Kind, index: old.SourceIndex}
	}
	m.pass(ofOld, func(object producer.SubAsset) likeness { return likeness{kind: object.Kind, index: object.Index} })
}

// byOnlyNewName lets position stand in for a key where exactly one object of a kind has a new name.
func (m *matcher) byOnlyNewName() {
	oldLeft := map[string]int{}
	for i, old := range m.old {
		if !m.taken[i] {
			oldLeft[old.Kind]++
		}
	}
	objectsLeft := map[string]int{}
	for i, object := range m.objects {
		if _, matched := m.oldOf[i]; !matched {
			objectsLeft[object.Kind]++
		}
	}
	m.byPosition(func(old subAsset) bool { return oldLeft[old.Kind] == 1 && objectsLeft[old.Kind] == 1 })
}

// match returns a sub-asset for each object of a source, and the old ones that none took. It notes both in change.
func match(old []subAsset, objects []producer.SubAsset, change *Change) (subAssets, dropped []subAsset) {
	m := &matcher{old: old, objects: objects, taken: make([]bool, len(old)), oldOf: map[int]int{}}
	m.byKey(func(object producer.SubAsset) string { return object.Key }, false)
	m.byOtherKeys()
	m.byPosition(func(old subAsset) bool { return old.SourceKey == "" }) // it has nothing else to go by
	m.byOnlyNewName()

	for i := range objects {
		subAssets = append(subAssets, m.subAssetOf(i, change))
	}
	for i, gone := range old {
		if !m.taken[i] {
			dropped = append(dropped, gone)
			change.Removed = append(change.Removed, cmp.Or(gone.SourceKey, gone.Kind))
		}
	}
	return subAssets, dropped
}

func (m *matcher) subAssetOf(i int, change *Change) subAsset {
	object := m.objects[i]
	at, matched := m.oldOf[i]
	if !matched {
		change.Added = append(change.Added, cmp.Or(object.Key, object.Kind))
		return subAsset{GUID: newGUID(), Kind: object.Kind, SourceIndex: object.Index, SourceKey: object.Key}
	}
	kept := m.old[at]
	if kept.SourceKey != "" && object.Key != "" && kept.SourceKey != object.Key {
		change.Renamed = append(change.Renamed, Rename{From: kept.SourceKey, To: object.Key})
	}
	kept.SourceIndex = object.Index
	kept.SourceKey = cmp.Or(object.Key, kept.SourceKey)
	return kept
}
