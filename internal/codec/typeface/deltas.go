package typeface

import "github.com/packcook/packcook/internal/codec/cursor"

// A variable font stores one master, and deltas from it. Each delta belongs to a region of the axes, and counts with a
// weight that is 1 at the region's peak and falls to 0 at its borders.

// axisWeight returns one axis's factor of the weight of a region. An axis with no peak does not matter to the region,
// and neither does one whose extent makes no sense.
func axisWeight(value, start, peak, end float64) float64 {
	isIgnored := peak == 0 || start > peak || peak > end || start < 0 && end > 0
	switch {
	case isIgnored || value == peak:
		return 1
	case value <= start || value >= end:
		return 0
	case value < peak:
		return (value - start) / (peak - start)
	}
	return (end - value) / (end - peak)
}

// A deltaStore is the format's item variation store, at one location. It has the deltas of advances, of line metrics
// or of axes. Its items lie in groups, each of which uses some of the regions.
type deltaStore struct {
	groups []deltaGroup
}

type deltaGroup struct {
	// weights are those of the regions that the group uses.
	weights []float64
	// rows has a delta for each of those regions, for each item. The first wideCount of a row have twice narrowSize.
	rows                  []byte
	wideCount, narrowSize int
}

func (g *deltaGroup) rowSize() int { return g.narrowSize * (len(g.weights) + g.wideCount) }

// A deltaItem names one number that varies.
type deltaItem struct {
	group, position int
}

// subtable follows a four-byte offset, from the start of its table. It returns nil for an offset of 0.
func subtable(table []byte, offsetAt int) []byte {
	offset := cursor.At(table, offsetAt).Unsigned(4)
	if offset == 0 {
		return nil
	}
	return table[min(offset, len(table)):]
}

// readDeltaStore returns nil for nil data.
func readDeltaStore(data []byte, location []float64) (*deltaStore, error) {
	if data == nil {
		return nil, nil
	}
	const regionsAt, groupCountAt, groupsAt = 2, 6, 8
	weights, ok := regionWeights(subtable(data, regionsAt), location)
	header := cursor.At(data, groupCountAt)
	store := &deltaStore{groups: make([]deltaGroup, header.Unsigned(2))}
	if !ok || header.Failed {
		return nil, errVariations
	}
	// Groups could share their bytes to ask for endless work, but in a sound store they have their own.
	regionsLeft := len(data)
	for i := range store.groups {
		groupData := subtable(data, groupsAt+4*i)
		if groupData == nil {
			continue
		}
		store.groups[i], ok = readDeltaGroup(groupData, weights)
		regionsLeft -= len(store.groups[i].weights)
		if !ok || regionsLeft < 0 {
			return nil, errVariations
		}
	}
	return store, nil
}

func regionWeights(data []byte, location []float64) (weights []float64, ok bool) {
	r := cursor.At(data, 0)
	axisCount := r.Unsigned(2)
	weights = make([]float64, r.Unsigned(2))
	if len(weights) > 0 && axisCount != len(location) {
		return nil, false
	}
	for i := range weights {
		weights[i] = 1
		for _, value := range location {
			weights[i] = float64(weights[i] * axisWeight(value, readFraction(r), readFraction(r), readFraction(r)))
		}
	}
	return weights, !r.Failed
}

func readDeltaGroup(data []byte, regionWeights []float64) (group deltaGroup, ok bool) {
	const longWords = 0x8000
	r := cursor.At(data, 0)
	items := r.Unsigned(2)
	wide := r.Unsigned(2)
	group = deltaGroup{wideCount: wide &^ longWords, narrowSize: 1}
	if wide&longWords != 0 {
		group.narrowSize = 2
	}
	for range r.Unsigned(2) {
		region := r.Unsigned(2)
		if region >= len(regionWeights) {
			return group, false
		}
		group.weights = append(group.weights, regionWeights[region])
	}
	group.rows = r.Take(items * group.rowSize())
	return group, !r.Failed
}

// regionsOf returns the weights of the regions that a group uses. The store may be nil.
func (s *deltaStore) regionsOf(group int) (weights []float64, ok bool) {
	if s == nil || group >= len(s.groups) {
		return nil, false
	}
	return s.groups[group].weights, true
}

// delta returns how far an item moves. The format names an item that does not exist to say that it does not move.
func (s *deltaStore) delta(item deltaItem) float64 {
	if item.group >= len(s.groups) {
		return 0
	}
	group := &s.groups[item.group]
	row := cursor.At(group.rows, item.position*group.rowSize())
	sum := 0.0
	for i, weight := range group.weights {
		size := group.narrowSize
		if i < group.wideCount {
			size *= 2
		}
		sum += float64(float64(row.Signed(size)) * weight)
	}
	return sum
}

// mappedItem reads an entry of a map from glyphs or axes to items. Those past the map's end have its last entry.
func mappedItem(itemMap []byte, key int) deltaItem {
	r := cursor.At(itemMap, 0)
	countSize := 2
	if hasLongCount := r.Unsigned(1) == 1; hasLongCount {
		countSize = 4
	}
	entryFormat := r.Unsigned(1)
	entrySize := entryFormat>>4&3 + 1
	positionBits := entryFormat&15 + 1
	count := r.Unsigned(countSize)
	if count == 0 {
		return deltaItem{position: key}
	}
	r.Take(min(key, count-1) * entrySize)
	entry := r.Unsigned(entrySize)
	return deltaItem{group: entry >> positionBits, position: entry & (1<<positionBits - 1)}
}
