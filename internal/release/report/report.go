// Package report writes the HTML page of a release.
package report

import (
	"cmp"
	"context"
	_ "embed"
	"html/template"
	"io"
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/pack"
)

var (
	//go:embed page.html
	page string
	//go:embed page.ts
	script string
)

// Data is page.ts's Data.
type Data struct {
	Target     pack.Target `json:"target"`
	TotalBytes int64       `json:"totalBytes"`
	Diff       string      `json:"diff,omitzero"`
	Assets     []Asset     `json:"assets"`
	Server     any         `json:"server,omitzero"`
}

// An Asset is page.ts's Asset.
type Asset struct {
	GUID       string           `json:"guid"`
	Kind       string           `json:"kind"`
	Name       string           `json:"name"`
	Path       string           `json:"path"`
	Bytes      int64            `json:"bytes"`
	Uses       []int            `json:"uses,omitzero"`
	Unreached  bool             `json:"unreached,omitzero"`
	Duplicated int64            `json:"duplicated,omitzero"` // bytes that another file has too
	Twins      []int            `json:"twins,omitzero"`      // the assets of those files
	Texture    *release.Texture `json:"texture,omitzero"`
	Thumbnail  string           `json:"thumbnail,omitzero"`
	Change     string           `json:"change,omitzero"`
	Causes     []string         `json:"causes,omitzero"`
	Lifecycle  string           `json:"lifecycle,omitzero"` // unless it is current
}

// Describe returns what the page shows of a loaded release, with its assets in their order and no thumbnails.
func Describe(r *release.Release) Data {
	assets, positions := make([]Asset, len(r.Assets)), make(map[pack.GUID]int, len(r.Assets))
	for i, a := range r.Assets {
		assets[i] = Asset{GUID: a.GUID.String(), Kind: a.Kind, Name: cmp.Or(a.Name, a.GUID.String()), Path: a.SourcePath, Bytes: a.Bytes, Texture: a.Texture(), Unreached: true}
		positions[a.GUID] = i
	}
	for i, a := range r.Assets {
		for _, ref := range slices.Compact(slices.SortedFunc(slices.Values(a.Refs), pack.GUID.Compare)) {
			if to, ok := positions[ref]; ok {
				assets[i].Uses = append(assets[i].Uses, to)
			}
		}
	}
	markReached(assets)
	markDuplicates(r, assets)
	return Data{Target: r.Target, TotalBytes: r.TotalBytes(), Assets: assets}
}

// Write writes the page. diff may be nil.
func Write(ctx context.Context, w io.Writer, r *release.Release, diff *release.Diff) error {
	if err := r.Load(ctx); err != nil {
		return err
	}
	data := Describe(r)
	if err := addThumbnails(ctx, r, data.Assets); err != nil {
		return err
	}
	if diff != nil {
		data.addChanges(diff)
	}
	return writePage(w, data, "")
}

// WriteLive writes a page that follows the dev server's routes under a URL.
func WriteLive(w io.Writer, scope string) error { return writePage(w, Data{Assets: []Asset{}}, scope) }

func writePage(w io.Writer, data Data, scope string) error {
	compiled := api.Transform(script, api.TransformOptions{Loader: api.LoaderTS, Format: api.FormatIIFE})
	return template.Must(template.New("page").Parse(page)).Execute(w, map[string]any{"Data": data, "Scope": scope, "Script": template.JS(compiled.Code)})
}

func (d *Data) addChanges(diff *release.Diff) {
	d.Diff = diff.Summary()
	positions := make(map[string]int, len(d.Assets))
	for i := range d.Assets {
		positions[d.Assets[i].GUID] = i
	}
	for _, line := range diff.Lines() {
		if _, present := positions[line.GUID]; !present {
			positions[line.GUID], d.Assets = len(d.Assets), append(d.Assets, Asset{GUID: line.GUID, Kind: line.Kind, Name: line.Name, Path: line.SourcePath, Bytes: line.Bytes})
		}
		d.Assets[positions[line.GUID]].Change, d.Assets[positions[line.GUID]].Causes = line.Sort, line.Causes
	}
}

func markReached(assets []Asset) {
	var pending []int
	for i := range assets {
		if assets[i].Kind == kind.Scene {
			pending = append(pending, i)
		}
	}
	for len(pending) > 0 {
		a := &assets[pending[len(pending)-1]]
		if pending = pending[:len(pending)-1]; a.Unreached {
			a.Unreached, pending = false, append(pending, a.Uses...)
		}
	}
}

// markDuplicates charges each copy of a file but the first to one asset.
func markDuplicates(r *release.Release, assets []Asset) {
	first, seen := map[string]int{}, map[string]bool{}
	for i, a := range r.Assets {
		for _, file := range a.Artifacts {
			if original, known := first[file.Digest]; known && !seen[file.Name] {
				assets[i].Duplicated, assets[i].Twins = assets[i].Duplicated+file.Bytes, append(assets[i].Twins, original)
			} else if !known && file.Digest != "" {
				first[file.Digest] = i
			}
			seen[file.Name] = true
		}
	}
}
