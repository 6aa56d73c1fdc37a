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

// The largest textures get thumbnails. The bound keeps the page small.
const maxThumbnails, thumbnailSide = 2000, 48

func addThumbnails(ctx context.Context, r *release.Release, assets []Asset) error {
	var textures []int
	for i := range assets {
		if assets[i].Kind == kind.Texture {
			textures = append(textures, i)
		}
	}
	slices.SortStableFunc(textures, func(a, b int) int { return cmp.Compare(assets[b].Bytes, assets[a].Bytes) })
	return parallel.Each(ctx, runtime.GOMAXPROCS(0), min(len(textures), maxThumbnails), func(i int) error {
		if file := Thumbnail(r, r.Assets[textures[i]]); file != nil {
			assets[textures[i]].Thumbnail = "data:image/png;base64," + base64.StdEncoding.EncodeToString(file)
		}
		return nil
	})
}

// Thumbnail returns a small PNG of a loaded texture, or nil.
func Thumbnail(r *release.Release, a *release.Asset) []byte {
	width, height, pixels := r.Texels(a)
	var file bytes.Buffer
	if pixels == nil || png.Encode(&file, shrink(width, height, pixels)) != nil {
		return nil
	}
	return file.Bytes()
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
