package cooked

import (
	"cmp"
	"slices"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/pack"
)

// A runtime fetches a whole body for any one of its assets. These bound what it gets besides.
const (
	// ownBodyBytes is the length of text from which an asset has a body to itself.
	ownBodyBytes = 32 << 10
	// mostBodyBytes bounds the text of the assets that share a body.
	mostBodyBytes = 128 << 10
	// mostBodyAssets bounds their number. Each row of the current target lists all the outputs of its body, so without
	// it the index would grow quadratically.
	mostBodyAssets = 32
)

// A load is the size of some assets that share a body.
type load struct{ assets, bytes int }

func (l load) plus(other load) load {
	return load{assets: l.assets + other.assets, bytes: l.bytes + other.bytes}
}

func (l load) fits() bool { return l.assets <= mostBodyAssets && l.bytes <= mostBodyBytes }

// cutBodies gives each asset its body, and makes m.Bodies, with no files yet.
//
// A clip has a body of its own, since a game picks its clips one by one, and so has any large asset. The others share
// as few bodies as the bounds allow, and those that refer to each other stay together where they fit.
func (m *Manifest) cutBodies(texts [][]byte) {
	newBody := func() int {
		m.Bodies = append(m.Bodies, Body{})
		return len(m.Bodies) - 1
	}
	var sharers []int
	for i := range m.Assets {
		if m.Assets[i].Kind == kind.AnimationClip || len(texts[i]) >= ownBodyBytes {
			m.Outputs[i].Body = newBody()
		} else {
			sharers = append(sharers, i)
		}
	}
	body, filled := -1, load{}
	for _, group := range m.loadedTogether(sharers, texts) {
		// A group that is too large for any body must be split anyway, so it may as well fill this one.
		if whole := loadOf(group, texts); whole.fits() && !filled.plus(whole).fits() {
			body = -1
		}
		for _, i := range group {
			one := load{assets: 1, bytes: len(texts[i])}
			if body < 0 || !filled.plus(one).fits() {
				body, filled = newBody(), load{}
			}
			m.Outputs[i].Body = body
			filled = filled.plus(one)
		}
	}
}

func loadOf(positions []int, texts [][]byte) (sum load) {
	for _, i := range positions {
		sum = sum.plus(load{assets: 1, bytes: len(texts[i])})
	}
	return sum
}

// loadedTogether splits some assets into the groups that refs connect, in the order of their first members.
func (m *Manifest) loadedTogether(positions []int, texts [][]byte) (groups [][]int) {
	if loadOf(positions, texts).fits() {
		return [][]int{positions}
	}
	first := m.firstConnected()
	sorted := slices.Clone(positions)
	slices.SortStableFunc(sorted, func(a, b int) int { return cmp.Compare(first[a], first[b]) })
	start := 0
	for end := 1; end <= len(sorted); end++ {
		if end == len(sorted) || first[sorted[end]] != first[sorted[start]] {
			groups = append(groups, sorted[start:end])
			start = end
		}
	}
	return groups
}

// firstConnected returns, for each asset, the position of the first one that a path of refs connects it with.
func (m *Manifest) firstConnected() []int {
	first := make([]int, len(m.Assets))
	positions := make(map[pack.GUID]int, len(m.Assets))
	for i, asset := range m.Assets {
		first[i] = i
		positions[asset.GUID] = i
	}
	// This is a union-find in which the earlier of two sets takes in the later.
	find := func(i int) int {
		for first[i] != i {
			first[i] = first[first[i]]
			i = first[i]
		}
		return i
	}
	for i, output := range m.Outputs {
		for _, ref := range output.Refs {
			if j, isOwn := positions[ref.GUID]; isOwn && !kind.DefersRefs(m.Assets[i].Kind) {
				a, b := find(i), find(j)
				first[max(a, b)] = min(a, b)
			}
		}
	}
	for i := range first {
		first[i] = find(i)
	}
	return first
}

// members returns the positions of the assets of each body.
func (m *Manifest) members() [][]int {
	members := make([][]int, len(m.Bodies))
	for i := range m.Outputs {
		body := m.Outputs[i].Body
		members[body] = append(members[body], i)
	}
	return members
}
