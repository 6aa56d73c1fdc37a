// Package report writes the HTML page of a release.
package report

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/base64"
	"html/template"
	"image"
	"image/png"
	"io"
	"runtime"
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/packcook/packcook/internal/parallel"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/kind"
)

var (
	//go:embed page.html
	page string
	//go:embed page.ts
	script string
)

// The largest textures get thumbnails. The bound keeps the page small.
const maxThumbnails, thumbnailSide = 2000, 48

// An asset is page.ts's Asset.
type asset struct {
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
}

// Write writes the page. diff may be nil.
func Write(ctx context.Context, w io.Writer, r *release.Release, diff *release.Diff) error {
	if err := r.Load(ctx); err != nil {
		return err
	}
	assets, positions := make([]asset, len(r.Assets)), map[string]int{}
	for i, a := range r.Assets {
		assets[i] = asset{GUID: a.GUID.String(), Kind: a.Kind, Name: cmp.Or(a.Name, a.GUID.String()), Path: a.SourcePath, Bytes: a.Bytes, Texture: a.Texture(), Unreached: true}
		positions[assets[i].GUID] = i
	}
	for i, a := range r.Assets {
		for _, ref := range slices.Compact(slices.SortedFunc(slices.Values(a.Refs), pack.GUID.Compare)) {
			if to, ok := positions[ref.String()]; ok {
				assets[i].Uses = append(assets[i].Uses, to)
			}
		}
	}
	markReached(assets)
	markDuplicates(r, assets)
	if err := addThumbnails(ctx, r, assets); err != nil {
		return err
	}
	data := map[string]any{"target": r.Target, "totalBytes": r.TotalBytes()}
	if diff != nil {
		data["diff"] = diff.Summary()
		for _, line := range diff.Lines() {
			if _, present := positions[line.GUID]; !present {
				positions[line.GUID], assets = len(assets), append(assets, asset{GUID: line.GUID, Kind: line.Kind, Name: line.Name, Path: line.SourcePath, Bytes: line.Bytes})
			}
			assets[positions[line.GUID]].Change, assets[positions[line.GUID]].Causes = line.Sort, line.Causes
		}
	}
	data["assets"] = assets
	compiled := api.Transform(script, api.TransformOptions{Loader: api.LoaderTS, Format: api.FormatIIFE})
	return template.Must(template.New("page").Parse(page)).Execute(w, map[string]any{"Data": data, "Script": template.JS(compiled.Code)})
}

func markReached(assets []asset) {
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
func markDuplicates(r *release.Release, assets []asset) {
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

func addThumbnails(ctx context.Context, r *release.Release, assets []asset) error {
	var textures []int
	for i := range assets {
		if assets[i].Kind == kind.Texture {
			textures = append(textures, i)
		}
	}
	slices.SortStableFunc(textures, func(a, b int) int { return cmp.Compare(assets[b].Bytes, assets[a].Bytes) })
	return parallel.Each(ctx, runtime.GOMAXPROCS(0), min(len(textures), maxThumbnails), func(i int) error {
		width, height, pixels := r.Texels(r.Assets[textures[i]])
		if pixels == nil {
			return nil
		}
		var file bytes.Buffer
		err := png.Encode(&file, shrink(width, height, pixels))
		assets[textures[i]].Thumbnail = "data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())
		return err
	})
}

// shrink averages a few texels for each pixel, so that its time does not follow the texture's size.
func shrink(width, height int, pixels []byte) *image.NRGBA {
	const samples = 4
	longest := max(width, height, thumbnailSide)
	small := image.NewNRGBA(image.Rect(0, 0, max(1, width*thumbnailSide/longest), max(1, height*thumbnailSide/longest)))
	across, down := small.Rect.Dx(), small.Rect.Dy()
	for i := range small.Pix {
		x, y, sum := i/4%across, i/4/across, 0
		for sample := range samples * samples {
			column, row := (x*samples+sample%samples)*width/(across*samples), (y*samples+sample/samples)*height/(down*samples)
			sum += int(pixels[(row*width+column)*4+i%4])
		}
		small.Pix[i] = byte(sum / (samples * samples))
	}
	return small
}
