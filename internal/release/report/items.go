package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/pack"
)

// An Item is what one asset says of itself, whatever the others are. So a dev server can keep it until that asset
// changes, and it holds on to no text of an index or a body.
type Item struct {
	Asset
	ID    pack.GUID
	Refs  []pack.GUID
	Files []release.File
}

// ItemOf describes an asset of a release, which should be loaded.
func ItemOf(r *release.Release, a *release.Asset) Item {
	item := Item{
		Asset: Asset{
			GUID:       a.GUID.String(),
			Kind:       strings.Clone(a.Kind),
			Name:       strings.Clone(cmp.Or(a.Name, a.GUID.String())),
			Path:       strings.Clone(a.SourcePath),
			Bytes:      a.Bytes,
			GPUBytes:   r.GPUBytes(a),
			Encoding:   strings.Clone(encodingOf(a)),
			Texture:    a.Texture(),
			IsImported: a.IsImported(),
		},
		ID:   a.GUID,
		Refs: a.Refs,
	}
	// Their rows are all named after one generated file.
	for _, builtin := range kind.Builtins {
		if builtin.GUID == a.GUID {
			item.Name = builtin.Geometry
		}
	}
	if texture := item.Texture; texture != nil {
		texture.Format = strings.Clone(texture.Format)
		texture.ColorSpace = strings.Clone(texture.ColorSpace)
	}
	for _, file := range a.Artifacts {
		file.Name = strings.Clone(file.Name)
		file.Digest = strings.Clone(file.Digest)
		item.Files = append(item.Files, file)
	}
	return item
}

var basisNames = map[string]string{"etc1s": "ETC1S", "uastc": "UASTC", "uastc-ldr": "UASTC", "uastc-hdr": "UASTC HDR"}

// encodingOf tells textures apart by their codecs, since a payload gives them all the format that they decode to.
func encodingOf(a *release.Asset) string {
	codec, mediaType := a.Codec()
	switch texture := a.Texture(); {
	case codec.Name == "basis":
		return cmp.Or(basisNames[codec.Profile], "Basis")
	case texture != nil && texture.Format != "":
		return "raw " + texture.Format
	case a.Kind == kind.Audio:
		return mediaType
	}
	return ""
}

// Relate returns the assets of some items, in their order, with all that follows from their being together.
func Relate(items []Item) []Asset {
	assets := make([]Asset, len(items))
	for i := range items {
		assets[i] = items[i].Asset
		assets[i].IsLevel = items[i].Kind == kind.Scene && !items[i].IsImported
	}
	markUses(items, assets)
	isReached := reachedFromLevels(items, assets)
	markUnused(items, assets, isReached)
	markCopies(items, assets)
	chargeOnce(items, assets, isReached)
	return assets
}

// markUses lists each reference once, and leaves out those to assets that have no item.
func markUses(items []Item, assets []Asset) {
	positions := make(map[pack.GUID]int, len(items))
	for i := range items {
		positions[items[i].ID] = i
	}
	for i := range items {
		var uses []int
		for _, ref := range items[i].Refs {
			if position, ok := positions[ref]; ok {
				uses = append(uses, position)
			}
		}
		slices.Sort(uses)
		assets[i].Uses = slices.Compact(uses)
	}
}

// reachedFromLevels follows references from every level. Those of an asset that is not cooked are unknown, so it is
// taken to use all of its source.
func reachedFromLevels(items []Item, assets []Asset) []bool {
	var pending []int
	uncooked := map[string][]int{}
	for i := range assets {
		if assets[i].IsLevel {
			pending = append(pending, i)
		}
		if items[i].IsImported && assets[i].Lifecycle != "" {
			uncooked[assets[i].Path] = append(uncooked[assets[i].Path], i)
		}
	}
	isReached := make([]bool, len(assets))
	for ; len(pending) > 0; pending = pending[1:] {
		if i := pending[0]; !isReached[i] {
			isReached[i] = true
			pending = append(pending, assets[i].Uses...)
			pending = append(pending, uncooked[assets[i].Path]...)
			delete(uncooked, assets[i].Path)
		}
	}
	return isReached
}

// markUnused spares what comes with a model that is in use, though nothing refers to it: the clips and skins that code
// asks for, and the textures and samplers for which equal ones of another model stand in.
func markUnused(items []Item, assets []Asset, isReached []bool) {
	drawnSources := map[string]bool{}
	reachedContent := map[string]bool{}
	for i := range items {
		if isReached[i] {
			reachedContent[items[i].content()] = true
			if items[i].IsImported && (items[i].Kind == kind.Mesh || items[i].Kind == kind.Scene) {
				drawnSources[items[i].Path] = true
			}
		}
	}
	companions := []string{kind.AnimationClip, kind.Skeleton, kind.Skin, kind.Sampler}
	for i := range items {
		isFolded := items[i].Kind == kind.Texture && reachedContent[items[i].content()]
		isCompanion := drawnSources[items[i].Path] && (isFolded || slices.Contains(companions, items[i].Kind))
		assets[i].Unused = !isReached[i] && !isCompanion
	}
}

// content is the same for items whose artifacts are equal, and "" for one that has none.
func (item *Item) content() string {
	var digests string
	for _, file := range item.Files {
		digests += cmp.Or(file.Digest, file.Name)
	}
	return digests
}

func markCopies(items []Item, assets []Asset) {
	firstWith := map[string]int{}
	groups := 0
	for i := range items {
		content := items[i].content()
		first, isKnown := firstWith[content]
		if content == "" || !isKnown {
			firstWith[content] = i
			continue
		}
		if assets[first].Copies == 0 {
			groups++
			assets[first].Copies = groups
		}
		assets[i].Copies = assets[first].Copies
	}
}

// chargeOnce gives the bytes of each file to one asset alone, so that any sum of assets is true. Those that a level
// reaches choose first, and then those that anything uses. So deleting what is unused saves what the page says.
func chargeOnce(items []Item, assets []Asset, isReached []bool) {
	const reached, used, neither = 0, 1, 2
	ranks := slices.Repeat([]int{neither}, len(assets))
	for i := range assets {
		for _, position := range assets[i].Uses {
			ranks[position] = min(ranks[position], used)
		}
		if isReached[i] {
			ranks[i] = reached
		}
	}
	charged := map[string]bool{}
	for rank := range neither + 1 {
		for i := range items {
			if ranks[i] != rank {
				continue
			}
			for _, file := range items[i].Files {
				if charged[file.Name] {
					assets[i].Bytes -= file.Bytes
					assets[i].SharedBytes += file.Bytes
				}
				charged[file.Name] = true
			}
		}
	}
}
