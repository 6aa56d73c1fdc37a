package sidecar

import (
	"cmp"
	"slices"

	"github.com/google/uuid"

	"github.com/packcook/packcook/cook/producer"
)

// An entry is one of a sidecar's subAssets.
type entry struct {
	GUID        string `json:"guid"`
	Kind        string `json:"kind"`
	SourceIndex int    `json:"sourceIndex"`
	SourceKey   string `json:"sourceKey,omitempty"`
	Name        string `json:"name,omitempty"`
}

func newGUID() string { return uuid.Must(uuid.NewV7()).String() }

func sameEntries(a, b []entry) bool {
	sorted := func(list []entry) []entry {
		return slices.SortedFunc(slices.Values(list), func(x, y entry) int { return cmp.Compare(x.GUID, y.GUID) })
	}
	return slices.Equal(sorted(a), sorted(b))
}

// A matcher hands each old entry to at most one of a source's objects.
type matcher struct {
	old     []entry
	offered []producer.SubAsset
	taken   []bool
	matches []int // for each object, the position of its old entry plus 1
}

type identity struct {
	kind, key string
	index     int // -1 for any
}

// pass matches the objects that are left to the entries that are left and have the same identity.
func (m *matcher) pass(ofEntry func(entry) identity, ofObject func(producer.SubAsset) identity) {
	left := map[identity]int{}
	for i, e := range slices.Backward(m.old) {
		if !m.taken[i] {
			left[ofEntry(e)] = i
		}
	}
	delete(left, identity{})
	for i, object := range m.offered {
		if at, ok := left[ofObject(object)]; ok && m.matches[i] == 0 && !m.taken[at] {
			m.matches[i], m.taken[at] = at+1, true
		}
	}
}

// byKey matches an entry that has a key to the object that key picks, at the same position or at any.
func (m *matcher) byKey(key func(producer.SubAsset) string, samePosition bool) {
	id := func(kind, key string, index int) identity {
		if key == "" {
			return identity{}
		} else if !samePosition {
			index = -1
		}
		return identity{kind, key, index}
	}
	m.pass(func(e entry) identity { return id(e.Kind, e.SourceKey, e.SourceIndex) }, func(s producer.SubAsset) identity { return id(s.Kind, key(s), s.Index) })
}

// byPosition matches the entries that qualify to the objects at their positions.
func (m *matcher) byPosition(qualifies func(entry) bool) {
	m.pass(func(e entry) identity {
		if !qualifies(e) {
			return identity{}
		}
		return identity{kind: e.Kind, index: e.SourceIndex}
	}, func(s producer.SubAsset) identity { return identity{kind: s.Kind, index: s.Index} })
}

// match returns an entry for each object of a source, and the old entries that none took.
func match(old []entry, offered []producer.SubAsset, change *Change) (entries, dropped []entry) {
	m := &matcher{old, offered, make([]bool, len(old)), make([]int, len(offered))}
	m.byKey(func(s producer.SubAsset) string { return s.Key }, false)
	ranks := 0
	for _, object := range offered {
		ranks = max(ranks, len(object.OtherKeys))
	}
	for rank := range ranks {
		other := func(s producer.SubAsset) string { return cmp.Or(s.OtherKeys[min(rank, len(s.OtherKeys)):]...) }
		m.byKey(other, true)
		m.byKey(other, false)
	}
	m.byPosition(func(e entry) bool { return e.SourceKey == "" }) // it has nothing else to go by
	// Position stands in for a key only where exactly one object of a kind has a new name.
	leftOld, leftNew := map[string]int{}, map[string]int{}
	for i, e := range old {
		if !m.taken[i] {
			leftOld[e.Kind]++
		}
	}
	for i, object := range offered {
		if m.matches[i] == 0 {
			leftNew[object.Kind]++
		}
	}
	m.byPosition(func(e entry) bool { return leftOld[e.Kind] == 1 && leftNew[e.Kind] == 1 })

	for i, object := range offered {
		e := entry{Kind: object.Kind}
		if m.matches[i] > 0 {
			e = old[m.matches[i]-1]
		} else {
			e.GUID, change.Added = newGUID(), append(change.Added, cmp.Or(object.Key, object.Kind))
		}
		if e.SourceKey != "" && object.Key != "" && e.SourceKey != object.Key {
			change.Renamed = append(change.Renamed, Rename{e.SourceKey, object.Key})
		}
		e.SourceIndex, e.SourceKey = object.Index, cmp.Or(object.Key, e.SourceKey)
		entries = append(entries, e)
	}
	for i, e := range old {
		if !m.taken[i] {
			dropped, change.Removed = append(dropped, e), append(change.Removed, cmp.Or(e.SourceKey, e.Kind))
		}
	}
	return entries, dropped
}
