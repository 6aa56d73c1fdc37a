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
	// Diff sums up the changes since the baseline, if there is one.
	Diff   string  `json:"diff,omitzero"`
	Assets []Asset `json:"assets"`
	// Server is the state of the dev server, which only the inspector has.
	Server any `json:"server,omitzero"`
}

// An Asset is one line of the page's table. It refers to others by their positions in Data.Assets, and must match
// the type of the same name in page.ts.
type Asset struct {
	GUID  string `json:"guid"`
	Kind  string `json:"kind"`
	Name  string `json:"name"`
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
	Uses  []int  `json:"uses,omitzero"`
	// Unreached says that no chain of references leads to the asset from a scene.
	Unreached bool `json:"unreached,omitzero"`
	// Duplicated counts the bytes that another file has too, and Twins are the assets of those files.
	Duplicated int64 `json:"duplicated,omitzero"`
	Twins      []int `json:"twins,omitzero"`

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
	markDuplicates(r, assets)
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

// markDuplicates finds files that have different names and the same content. It charges each copy but the first to
// one asset. A file that several assets share by name is shipped once, so it is no duplicate.
func markDuplicates(r *release.Release, assets []Asset) {
	originals := map[string]int{} // the first asset with each digest
	seenNames := map[string]bool{}
	for i, a := range r.Assets {
		for _, file := range a.Artifacts {
			original, known := originals[file.Digest]
			switch {
			case known && !seenNames[file.Name]:
				assets[i].Duplicated += file.Bytes
				assets[i].Twins = append(assets[i].Twins, original)
			case !known && file.Digest != "":
				originals[file.Digest] = i
			}
			seenNames[file.Name] = true
		}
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
