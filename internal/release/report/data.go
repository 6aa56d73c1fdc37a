package report

import (
	"cmp"
	"slices"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/pack"
)

// Data is all that the page shows. It must match the type of the same name in page.ts.
type Data struct {
	Target     pack.Target `json:"target"`
	TotalBytes int64       `json:"totalBytes"`
	// SentBytes is what a player of the whole release downloads. The inspector does not have it.
	SentBytes      int64 `json:"sentBytes,omitzero"`
	SentIsEstimate bool  `json:"sentIsEstimate,omitzero"`
	// Diff sums up the changes since the baseline, if there is one.
	Diff   string  `json:"diff,omitzero"`
	Assets []Asset `json:"assets"`
	// Server is the state of the dev server, which only the inspector has.
	Server any `json:"server,omitzero"`
}

// An Asset is one line of the page's table. It refers to others by their positions in Data.Assets, and must match
// the type of the same name in page.ts.
type Asset struct {
	GUID string `json:"guid"`
	Kind string `json:"kind"`
	Name string `json:"name"`
	Path string `json:"path"`
	Uses []int  `json:"uses,omitzero"`
	// Bytes leaves out SharedBytes, which are those of its files that are charged to another asset.
	Bytes       int64 `json:"bytes"`
	SharedBytes int64 `json:"sharedBytes,omitzero"`
	GPUBytes    int64 `json:"gpuBytes,omitzero"`
	// Cost is that of a scene, with all that it loads.
	Cost *release.Cost `json:"cost,omitzero"`
	// Unreached says that no chain of references leads to the asset from a scene.
	Unreached bool `json:"unreached,omitzero"`
	// Twins have an artifact that equals one of this asset's. The first of equal assets lists all, and they list it.
	Twins []int `json:"twins,omitzero"`

	Texture   *release.Texture `json:"texture,omitzero"`
	Thumbnail string           `json:"thumbnail,omitzero"`

	// Change and Causes say how and why the asset differs from the baseline.
	Change string   `json:"change,omitzero"`
	Causes []string `json:"causes,omitzero"`
	// Lifecycle is the asset's state in the dev server, unless that is "current".
	Lifecycle string `json:"lifecycle,omitzero"`
}

// Describe returns what the page shows of a loaded release, with its assets in their order and no thumbnails.
func Describe(r *release.Release) Data {
	assets := make([]Asset, len(r.Assets))
	for i, a := range r.Assets {
		assets[i] = Asset{
			GUID:    a.GUID.String(),
			Kind:    a.Kind,
			Name:    cmp.Or(a.Name, a.GUID.String()),
			Path:    a.SourcePath,
			Bytes:   a.Bytes,
			Texture: a.Texture(),
		}
	}
	markUses(r, assets)
	markUnreached(assets)
	markTwins(r, assets)
	return Data{Target: r.Target, TotalBytes: r.TotalBytes(), Assets: assets}
}

// markUses lists each reference once, and leaves out those to assets that the release does not have.
func markUses(r *release.Release, assets []Asset) {
	positions := make(map[pack.GUID]int, len(r.Assets))
	for i, a := range r.Assets {
		positions[a.GUID] = i
	}
	for i, a := range r.Assets {
		refs := slices.SortedFunc(slices.Values(a.Refs), pack.GUID.Compare)
		for _, ref := range slices.Compact(refs) {
			if position, ok := positions[ref]; ok {
				assets[i].Uses = append(assets[i].Uses, position)
			}
		}
	}
}

func markUnreached(assets []Asset) {
	var pending []int
	for i := range assets {
		assets[i].Unreached = true
		if assets[i].Kind == kind.Scene {
			pending = append(pending, i)
		}
	}
	for len(pending) > 0 {
		asset := &assets[pending[0]]
		pending = pending[1:]
		if asset.Unreached {
			asset.Unreached = false
			pending = append(pending, asset.Uses...)
		}
	}
}

// markTwins links the assets that have an equal artifact, and charges each file to one asset alone, so that any sum
// of assets is true. Assets that others use come first, and so the survivor of folded textures has their bytes.
func markTwins(r *release.Release, assets []Asset) {
	originals := map[string]int{} // the first asset with each digest
	charged := map[string]bool{}
	for _, i := range usedFirst(assets) {
		for _, file := range r.Assets[i].Artifacts {
			if charged[file.Name] {
				assets[i].Bytes -= file.Bytes
				assets[i].SharedBytes += file.Bytes
			}
			charged[file.Name] = true

			content := cmp.Or(file.Digest, file.Name)
			original, known := originals[content]
			switch {
			case !known:
				originals[content] = i
			case original != i && !slices.Contains(assets[i].Twins, original):
				assets[i].Twins = append(assets[i].Twins, original)
				assets[original].Twins = append(assets[original].Twins, i)
			}
		}
	}
}

// usedFirst returns the positions of the assets that some other refers to, and then those of the rest.
func usedFirst(assets []Asset) []int {
	isUsed := make([]bool, len(assets))
	for i := range assets {
		for _, used := range assets[i].Uses {
			isUsed[used] = true
		}
	}
	var used, unused []int
	for i := range assets {
		if isUsed[i] {
			used = append(used, i)
		} else {
			unused = append(unused, i)
		}
	}
	return append(used, unused...)
}

// addWeight adds what the release, each scene and each asset cost a player. The dev server's files are not weighed.
func (d *Data) addWeight(r *release.Release, weight release.Weight) {
	d.SentBytes = weight.SentBytes
	d.SentIsEstimate = weight.SentIsEstimate
	costs := make(map[string]*release.Cost, len(weight.Scenes))
	for _, scene := range weight.Scenes {
		costs[scene.GUID] = &scene.Cost
	}
	for i, a := range r.Assets {
		d.Assets[i].Cost = costs[d.Assets[i].GUID]
		d.Assets[i].GPUBytes = r.GPUBytes(a)
	}
}

// addChanges marks the assets that differ from the baseline, and appends those that only the baseline has.
func (d *Data) addChanges(diff *release.Diff) {
	d.Diff = diff.Summary()
	positions := make(map[string]int, len(d.Assets))
	for i := range d.Assets {
		positions[d.Assets[i].GUID] = i
	}
	for _, line := range diff.Lines() {
		if _, present := positions[line.GUID]; !present {
			positions[line.GUID] = len(d.Assets)
			d.Assets = append(d.Assets, Asset{
				GUID:  line.GUID,
				Kind:  line.Kind,
				Name:  line.Name,
				Path:  line.SourcePath,
				Bytes: line.Bytes,
			})
		}
		asset := &d.Assets[positions[line.GUID]]
		asset.Change = line.Sort
		asset.Causes = line.Causes
	}
}
