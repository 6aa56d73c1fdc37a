package report_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/internal/release/report"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/internal/testkit/gallery"
)

var ctx = context.Background()

func build(t testing.TB, files Files) (out string) {
	dir := t.TempDir()
	files.Write(dir)
	result := Must(cook.Build(ctx, cook.Options{Project: dir, Producers: standard.Producers()}))
	if result.Diagnostics.Blocked() {
		t.Fatal(result.Diagnostics.Text())
	}
	return filepath.Join(dir, "dist")
}

// written is the data of a page, with its assets by their source and kind.
type written struct {
	report.Data
	page   []byte
	assets map[string]report.Asset
}

func write(out string, policy release.Policy) (w written) {
	var page bytes.Buffer
	Must(report.Write(ctx, &page, Must(release.Open(ctx, out)), policy))
	w.page = page.Bytes()
	Check(json.Unmarshal(regexp.MustCompile(`(?s)id="data"[^>]*>(.*?)</script>`).FindSubmatch(w.page)[1], &w.Data))
	w.assets = map[string]report.Asset{}
	for _, a := range w.Assets {
		w.assets[filepath.Base(a.Path)+" "+a.Kind] = a
	}
	return w
}

func (w written) having(test func(report.Asset) bool) (names []string) {
	for name, a := range w.assets {
		if test(a) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func TestOnlyWhatNoLevelLeadsToIsUnused(t *testing.T) {
	// The spare model has the lower GUIDs, so its texture stands in for that of the one in the level.
	files := gallery.Files(gallery.Banner("assets/spare.glb", 100), gallery.Banner("assets/banner.glb", 200))
	files["assets/level.pack.json"] = Pack(gallery.Level(1, 200+gallery.BannerScene))
	got := write(build(t, files), release.Policy{}).having(func(a report.Asset) bool { return a.Unused })
	want := []string{
		"spare.glb animation-clip", "spare.glb material", "spare.glb mesh", "spare.glb scene", "spare.glb skeleton",
		"spare.glb skin",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestEqualFilesAreASetAndCountOnceForTheOneInUse(t *testing.T) {
	const texelBytes = 32 * 32 * 4
	flat := Object{"mipmap": "none"}
	files := gallery.Files(
		gallery.Image("assets/copy.png", 1, Noise(32, 1), flat),
		gallery.Image("assets/used.png", 2, Noise(32, 1), flat),
		gallery.Image("assets/other.png", 4, Noise(32, 2), flat),
	)
	files["assets/z.pack.json"] = Pack(Asset(3, "scene", Object{"entities": Object{}}, GUID(2)))
	out := build(t, files)
	w := write(out, release.Policy{})

	spare, used := w.assets["copy.png texture"], w.assets["used.png texture"]
	if spare.SharedBytes != texelBytes || spare.Bytes > texelBytes || used.SharedBytes != 0 || used.Bytes < texelBytes {
		t.Errorf("the texels should be charged to the texture that is used: %+v and %+v", spare, used)
	}
	if spare.Copies == 0 || spare.Copies != used.Copies || w.assets["other.png texture"].Copies != 0 {
		t.Errorf("got %+v", w.Assets)
	}
	if !spare.Unused || used.Unused || used.GPUBytes != texelBytes || len(w.Thumbnails) != 2 {
		t.Errorf("got %+v and %+v, and %d thumbnails", spare, used, len(w.Thumbnails))
	}
	weight := Must(Must(release.Open(ctx, out)).Weigh(ctx))
	if cost := w.assets["z.pack.json scene"].Cost; *cost != weight.Scenes[0].Cost || w.SentBytes != weight.SentBytes {
		t.Errorf("the page has %d bytes as sent and the cost %+v, want %+v", w.SentBytes, cost, weight)
	}
}

func TestTwoEqualImagesOfOneModelAreOneFile(t *testing.T) {
	const side = 64
	w := write(build(t, gallery.TwoPanels("assets/panels.glb", 1, PNG(side, 1))), release.Policy{})
	var textures, bytes, all int64
	for _, a := range w.Assets {
		all += a.Bytes
		if a.Kind == "texture" {
			textures++
			bytes += a.Bytes
		}
	}
	if textures != 2 || bytes < 4*side*side || bytes > 5*side*side || all+w.IndexBytes > w.TotalBytes {
		t.Errorf("%d textures have %d bytes, and all assets %d of %d", textures, bytes, all, w.TotalBytes)
	}
}

func TestEachCodecHasItsNameAndAllThatCanBeSeenHasAThumbnail(t *testing.T) {
	w := write(build(t, gallery.All()), release.Policy{})
	for name, want := range map[string]string{
		"raw.png texture":   "raw rgba8unorm-srgb",
		"etc1s.png texture": "ETC1S",
		"uastc.png texture": "UASTC",
		"beep.wav audio":    "audio/wav",
	} {
		if got := w.assets[name].Encoding; got != want {
			t.Errorf("%s is %q", name, got)
		}
	}
	seen := []string{"texture", "equirect", "font", "mesh", "scene", "material"}
	wrong := w.having(func(a report.Asset) bool { return slices.Contains(seen, a.Kind) != (a.Thumbnail != nil) })
	if len(wrong) > 0 {
		t.Errorf("wrong thumbnails: %q", wrong)
	}
}

func TestARemovedAssetWeighsNothingAndKeepsItsEarlierSize(t *testing.T) {
	files := gallery.Files(gallery.Beep("assets/beep.wav", 1), gallery.Image("assets/a.png", 2, Noise(8, 1), nil))
	before := build(t, files)
	earlier := write(before, release.Policy{})
	after := build(t, gallery.Image("assets/a.png", 2, Noise(16, 1), nil))
	w := write(after, release.Policy{Baseline: Must(release.Open(ctx, before))})

	for _, name := range []string{"beep.wav audio", "a.png texture"} {
		got := w.assets[name].Change.BytesBefore
		if want := earlier.assets[name].Bytes; got != want {
			t.Errorf("%s had %d bytes, want %d", name, got, want)
		}
	}
	if sound := w.assets["beep.wav audio"]; sound.Bytes != 0 || sound.Change.Sort != "removed" {
		t.Errorf("got %+v", sound)
	}
	if w.Patch.Bytes == 0 || w.Patch.Bytes > w.TotalBytes || w.Problems[0].Code != "release-guid-lost" {
		t.Errorf("got %+v and %+v", w.Patch, w.Problems)
	}
}

func TestEveryMissingFileIsAProblemOfItsAsset(t *testing.T) {
	out := build(t, gallery.Banner("assets/banner.glb", 1))
	for name, content := range Read(filepath.Join(out, "assets"), false) {
		file := filepath.Join(out, "assets", name)
		Check(os.Remove(file))
		w := write(out, release.Policy{})
		names := func(a report.Asset) bool { return len(w.Problems) > 0 && a.GUID == w.Problems[0].GUID }
		if w.Checks[0].OK || len(w.having(names)) != 1 {
			t.Errorf("without %s: %+v", name, w.Problems)
		}
		Check(os.WriteFile(file, []byte(content), 0o644))
	}
}

func TestThePageIsBoundedHoweverManyPicturesThereAre(t *testing.T) {
	files := Files{}
	const textures = 400
	for n := range textures {
		// Noise at just under a thumbnail's size is the most that one can weigh.
		files = gallery.Files(files, gallery.Image(fmt.Sprintf("assets/%d.png", n), n+1, Noise(64, n), nil))
	}
	w := write(build(t, files), release.Policy{})
	pictured := len(w.having(func(a report.Asset) bool { return a.Thumbnail != nil }))
	if len(w.page) > 5<<20 || w.Unpictured == 0 || pictured+w.Unpictured != textures {
		t.Errorf("%d bytes, with %d assets pictured and %d not", len(w.page), pictured, w.Unpictured)
	}
	if strings.Contains(string(w.page), "://") {
		t.Error("the page names a server")
	}
}

func BenchmarkWrite(b *testing.B) {
	files := Files{}
	for n := range 100 {
		files = gallery.Files(files, gallery.Banner(fmt.Sprintf("assets/%d.glb", n), 10*n+1))
	}
	out := build(b, files)
	for b.Loop() {
		write(out, release.Policy{})
	}
}
