package report

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"image"
	"image/png"
	"runtime"
	"slices"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/internal/sys/parallel"
)

const (
	// maxThumbnails keeps the page small. The largest textures are the ones that get a thumbnail.
	maxThumbnails = 2000
	// thumbnailSide is the longest side of a thumbnail, in pixels.
	thumbnailSide = 48
)

// addThumbnails embeds pictures in assets, which has the release's assets in their order.
func addThumbnails(ctx context.Context, r *release.Release, assets []Asset) error {
	var textures []int
	for i := range assets {
		if assets[i].Kind == kind.Texture {
			textures = append(textures, i)
		}
	}
	slices.SortStableFunc(textures, func(a, b int) int { return cmp.Compare(assets[b].Bytes, assets[a].Bytes) })
	return parallel.Each(ctx, runtime.GOMAXPROCS(0), min(len(textures), maxThumbnails), func(rank int) error {
		position := textures[rank]
		if file := Thumbnail(r, r.Assets[position]); file != nil {
			assets[position].Thumbnail = "data:image/png;base64," + base64.StdEncoding.EncodeToString(file)
		}
		return nil
	})
}

// Thumbnail returns a small PNG of a loaded texture, or nil if its texels cannot be read.
func Thumbnail(r *release.Release, a *release.Asset) []byte {
	width, height, texels := r.Texels(a)
	if texels == nil {
		return nil
	}
	var file bytes.Buffer
	if err := png.Encode(&file, shrink(width, height, texels)); err != nil {
		return nil
	}
	return file.Bytes()
}

// shrink averages a fixed grid of RGBA texels for each pixel, so that its time does not follow the texture's size.
func shrink(width, height int, texels []byte) *image.NRGBA {
	const grid = 4
	longest := max(width, height, thumbnailSide)
	across := max(1, width*thumbnailSide/longest)
	down := max(1, height*thumbnailSide/longest)

	sums := make([]int, 4*across*down)
	for y := range down * grid {
		row := y * height / (down * grid)
		for x := range across * grid {
			column := x * width / (across * grid)
			sum := sums[4*(y/grid*across+x/grid):]
			for channel, value := range texels[4*(row*width+column):][:4] {
				sum[channel] += int(value)
			}
		}
	}
	small := image.NewNRGBA(image.Rect(0, 0, across, down))
	for i, sum := range sums {
		small.Pix[i] = byte(sum / (grid * grid))
	}
	return small
}
