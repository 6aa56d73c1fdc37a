package report

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"runtime"
	"slices"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/internal/release/preview"
	"github.com/packcook/packcook/internal/sys/parallel"
)

// These keep the page small enough to attach to a pull request, and quick to write.
const (
	maxThumbnails     = 1000
	maxThumbnailBytes = 4 << 20
)

// addThumbnails pictures the largest assets, until the page is full. Assets must have the release's order.
func (d *Data) addThumbnails(ctx context.Context, r *release.Release) error {
	const batchSize = 32
	var maker preview.Thumbnails
	waiting := d.pictureGroups(r)
	positions := map[string]*int{}
	for tried, bytes := 0, 0; len(waiting) > 0 && tried < maxThumbnails && bytes < maxThumbnailBytes; {
		urls := make([]string, min(batchSize, len(waiting), maxThumbnails-tried))
		err := parallel.Do(ctx, runtime.GOMAXPROCS(0), len(urls), func(i int) {
			// An asset that cannot be pictured has none. If it is damaged, the gate has said so.
			if file, mediaType, err := maker.File(r, r.Assets[waiting[i][0]]); err == nil {
				urls[i] = "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(file)
			}
		})
		if err != nil {
			return err
		}
		for i, url := range urls {
			if url != "" && positions[url] == nil {
				positions[url] = new(len(d.Thumbnails))
				d.Thumbnails = append(d.Thumbnails, url)
				bytes += len(url)
			}
			for _, asset := range waiting[i] {
				d.Assets[asset].Thumbnail = positions[url]
			}
		}
		tried += len(urls)
		waiting = waiting[len(urls):]
	}
	for _, group := range waiting {
		d.Unpictured += len(group)
	}
	return nil
}

// pictureGroups returns the positions of the assets that can have a thumbnail, the largest first. Equal textures are
// one group, as are equal materials, and a kit has hundreds of those. A scene is as large as the assets that it names.
func (d *Data) pictureGroups(r *release.Release) (groups [][]int) {
	groupOf := map[string]int{}
	for i, a := range r.Assets {
		if !preview.HasThumbnail(a.Kind) {
			continue
		}
		look := a.GUID.String()
		if a.Kind == kind.Texture || a.Kind == kind.Material {
			look = fmt.Sprint(a.Payload().JSON(), a.Refs, a.Artifacts)
		}
		if _, isKnown := groupOf[look]; !isKnown {
			groupOf[look] = len(groups)
			groups = append(groups, nil)
		}
		groups[groupOf[look]] = append(groups[groupOf[look]], i)
	}
	sizes := make([]int64, len(d.Assets))
	for i, a := range d.Assets {
		sizes[i] = a.Bytes + a.SharedBytes
		if a.Cost != nil {
			for _, used := range a.Uses {
				sizes[i] += d.Assets[used].Bytes
			}
		}
	}
	slices.SortStableFunc(groups, func(a, b []int) int { return cmp.Compare(sizes[b[0]], sizes[a[0]]) })
	return groups
}
