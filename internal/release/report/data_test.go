package report_test

import (
	"bytes"
	"context"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/internal/release/report"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestThePageCountsEqualFilesOnceAndHasEachScenesCost(t *testing.T) {
	const texelBytes = 32 * 32 * 4
	flat := Object{"importSettings": Object{"mipmap": "none"}}
	dir := t.TempDir()
	Files{
		"assets/copy.png":           PNG(32, 1),
		"assets/copy.png.meta.json": Sidecar(1, "image", "texture", flat),
		"assets/used.png":           PNG(32, 1),
		"assets/used.png.meta.json": Sidecar(2, "image", "texture", flat),
		"assets/z.pack.json":        Pack(Asset(3, "scene", Object{"entities": Object{}}, GUID(2))),
	}.Write(dir)
	ctx := context.Background()
	Must(cook.Build(ctx, cook.Options{Project: dir, Producers: standard.Producers()}))
	r := Must(release.Open(ctx, filepath.Join(dir, "dist")))
	var page bytes.Buffer
	Check(report.Write(ctx, &page, r, nil))
	var data report.Data
	Check(json.Unmarshal(regexp.MustCompile(`(?s)id="data"[^>]*>(.*?)</script>`).FindSubmatch(page.Bytes())[1], &data))

	unused := data.Assets[0]
	used := data.Assets[1]
	if unused.SharedBytes != texelBytes || unused.Bytes > texelBytes || used.SharedBytes != 0 || used.Bytes < texelBytes {
		t.Errorf("the texels should be charged to the texture that is used: %+v and %+v", unused, used)
	}
	if !slices.Equal(unused.Twins, []int{1}) || !slices.Equal(used.Twins, []int{0}) || used.GPUBytes != texelBytes {
		t.Errorf("got %+v and %+v", unused, used)
	}
	weight := Must(r.Weigh(ctx))
	if cost := data.Assets[2].Cost; cost == nil || *cost != weight.Scenes[0].Cost || data.SentBytes != weight.SentBytes {
		t.Errorf("the page has %d bytes as sent and the cost %+v, want %+v", data.SentBytes, cost, weight)
	}
}
