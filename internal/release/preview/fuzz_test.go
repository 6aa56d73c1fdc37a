package preview_test

import (
	"context"
	"image"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/internal/release/preview"
	"github.com/packcook/packcook/internal/release/raster"
	"github.com/packcook/packcook/internal/release/stage"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/internal/testkit/gallery"
	"github.com/packcook/packcook/pack"
)

// A shelf is the files of a release in memory.
type shelf Files

func (s shelf) Size(name string) (int64, bool) { return int64(len(s[name])), s[name] != "" }

func (s shelf) Read(name string, buffer []byte) ([]byte, error) {
	if s[name] == "" {
		return nil, fs.ErrNotExist
	}
	return append(buffer, s[name]...), nil
}

// FuzzPayload replaces one asset's payload, in a body whose name does not vouch for it, and shows all that uses it.
func FuzzPayload(f *testing.F) {
	dir := f.TempDir()
	files := gallery.Files(gallery.Banner("assets/banner.glb", 10), gallery.Image("assets/a.png", 1, Noise(4, 1), nil))
	files["assets/level.pack.json"] = Pack(gallery.Level(2, 10+gallery.BannerScene))
	files.Write(dir)
	Must(cook.Build(context.Background(), cook.Options{Project: dir, Producers: standard.Producers()}))
	out := shelf(Read(filepath.Join(dir, "dist"), false))
	built := Must(release.Open(context.Background(), filepath.Join(dir, "dist")))
	loaded := Load(f, filepath.Join(dir, "dist"))
	var rows, entries []Object
	for i, a := range built.Assets {
		entry := loaded[a.GUID.String()].Entry
		rows = append(rows, Object{
			"guid": entry["guid"], "kind": a.Kind, "packageUrl": "assets/body.json", "publication": Object{},
		})
		entries = append(entries, entry)
		f.Add(uint8(i), built.Lookup(a.GUID).Payload().JSON())
	}

	f.Fuzz(func(_ *testing.T, position uint8, payload string) {
		entry := entries[int(position)%len(entries)]
		defer func(own any) { entry["payload"] = own }(entry["payload"])
		entry["payload"] = "replace me"
		out["assets/body.json"] = strings.Replace(JSON(Object{"assets": entries}), `"replace me"`, payload, 1)
		r := Must(release.From([]byte(JSON(rows)), out))
		find := func(n int) *release.Asset { return r.Lookup(pack.MustGUID(GUID(n))) }

		_, _, _ = new(preview.Thumbnails).File(r, find(1))
		options := stage.Options{Textures: new(preview.TextureCache).Within(r, 8), MaxTriangles: 100}
		clip, _ := stage.ReadClip(r, find(10+gallery.BannerClip))
		shot := stage.Shot{Size: image.Pt(16, 16), Orbit: raster.ThreeQuarters, Clip: clip, Seconds: 0.5}
		stage.Build(r, find(2), options).Draw(shot)
	})
}
