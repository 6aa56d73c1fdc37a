package release_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/release"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// wantSent compares a figure with the sizes of some files under another implementation of gzip.
func wantSent(t *testing.T, what string, got int64, files Files) {
	t.Helper()
	var want int64
	for _, content := range files {
		var compressed bytes.Buffer
		compressor := gzip.NewWriter(&compressed)
		Must(compressor.Write([]byte(content)))
		Check(compressor.Close())
		want += int64(min(compressed.Len(), len(content)))
	}
	if got < want*95/100 || got > want*105/100 {
		t.Errorf("%s has %d bytes as sent, want about %d", what, got, want)
	}
}

// filesFor returns the index, and the bodies and artifacts of the assets with some numbers.
func filesFor(t *testing.T, r *release.Release, numbers ...int) Files {
	all := Read(r.Dir, false)
	loaded := Load(t, r.Dir)
	files := Files{pack.IndexFile: all[pack.IndexFile]}
	for _, n := range numbers {
		body := loaded[GUID(n)].Row["packageUrl"].(string)
		files[body] = all[body]
		if artifact, ok := At(loaded[GUID(n)].Entry, "artifacts", "body", "path").(string); ok {
			files["assets/"+artifact] = all["assets/"+artifact]
		}
	}
	return files
}

func weigh(r *release.Release) release.Weight { return Must(r.Weigh(context.Background())) }

func TestASceneCostsWhatItsRefsLeadTo(t *testing.T) {
	eachTarget(t, func(g *game) {
		g.level()
		r := g.release(Files{"assets/empty.pack.json": g.scene(6)})
		weight := weigh(r)
		wantSent(g.t, "the release", weight.SentBytes, filesFor(g.t, r, 1, 2, 3, 4, 5, 6))
		if len(weight.Scenes) != 2 || weight.SentIsEstimate {
			g.t.Fatalf("got %+v", weight)
		}
		level := weight.Scenes[0]
		wantSent(g.t, "the level", level.SentBytes, filesFor(g.t, r, 1, 2, 3, 4))
		// The index, four bodies and one file of texels. A Pack's refs are not folded, so the GPU has those twice.
		if level.GUID != GUID(1) || level.Requests != 6 || level.GPUBytes != 2*32*32*4 {
			g.t.Errorf("the level costs %+v", level)
		}
		if empty := weight.Scenes[1]; empty.Requests != 2 || empty.GPUBytes != 0 {
			g.t.Errorf("the empty scene costs %+v", empty)
		}
	})
}

func TestGPUMemoryCountsMipsAndTranscodedBlocks(t *testing.T) {
	cases := []struct {
		settings Object
		want     int64
	}{
		{settings: flat, want: 4 * 12 * 12},
		{settings: Object{"compressionMode": "none", "compression": "zstd", "mipmap": "none"}, want: 4 * 12 * 12},
		{settings: Object{"compressionMode": "none", "mipmap": "auto"}, want: 4 * (12*12 + 6*6 + 3*3 + 1)},
		{settings: Object{"compressionMode": "uastc", "mipmap": "none"}, want: 16 * 3 * 3},
		{settings: Object{"compressionMode": "etc1s", "mipmap": "auto"}, want: 16 * (3*3 + 2*2 + 1 + 1)},
	}
	eachTarget(t, func(g *game) {
		for _, c := range cases {
			texture("a.png", 2, PNG(12, 1), c.settings).Write(g.Project)
			r := g.release(Files{"assets/s.pack.json": g.scene(1, GUID(2))})
			if got := weigh(r).Scenes[0].GPUBytes; got != c.want {
				g.t.Errorf("%v: got %d bytes, want %d", c.settings, got, c.want)
			}
		}
	})
}

func TestAFoldedTextureIsOnTheGPUOnce(t *testing.T) {
	const texelBytes = 64 * 64 * 4
	model := NewModel()
	model.Add("images", Object{"bufferView": model.View([]byte(PNG(64, 1))), "mimeType": "image/png"})
	model.Add("textures", Object{"source": 0, "sampler": model.Add("samplers", Object{"minFilter": 9729})})
	quad := model.Quad()
	quad["material"] = model.Add(
		"materials",
		Object{"pbrMetallicRoughness": Object{"baseColorTexture": Object{"index": 0}}},
	)
	model.Show(quad)

	eachTarget(t, func(g *game) {
		for n, name := range []string{"assets/a.glb", "assets/b.glb"} {
			var parts []Object
			for i, kind := range []string{"scene", "mesh", "material", "texture", "sampler"} {
				parts = append(
					parts,
					Object{"guid": GUID(10*(n+1) + i), "kind": kind, "sourceIndex": 0, "sourceKey": kind},
				)
			}
			sidecar := Sidecar(0, "gltf", "scene", Object{"subAssets": parts})
			Files{name: model.GLB(), name + ".meta.json": sidecar}.Write(g.Project)
		}
		r := g.release(Files{"assets/room.pack.json": g.scene(1, GUID(10), GUID(20))})
		meshBytes := len(Load(g.t, r.Dir)[GUID(11)].Artifacts["body"])
		if room := weigh(r).Scenes[0]; room.GUID != GUID(1) || room.GPUBytes != int64(texelBytes+2*meshBytes) {
			g.t.Errorf("the room costs %+v, with meshes of %d bytes", room, meshBytes)
		}
	})
}

func TestAFolderItsArchiveAndItsServerWeighTheSame(t *testing.T) {
	g := newGame(t, pack.Studio)
	g.Precompress = true
	g.level()
	r := g.release(texture("a.png", 3, PNG(32, 1), Object{"compression": "zstd"}))
	var archive bytes.Buffer
	Check(r.Archive(context.Background(), &archive))
	Files{"a.tar.zst": archive.String()}.Write(g.Project)
	server := httptest.NewServer(http.FileServer(http.Dir(r.Dir)))
	defer server.Close()
	want := weigh(r)
	for _, location := range []string{filepath.Join(g.Project, "a.tar.zst"), server.URL} {
		if got := weigh(g.open(location)); !reflect.DeepEqual(got, want) {
			t.Errorf("%s weighs %+v, want %+v", location, got, want)
		}
	}
}

// failedChecks runs a gate, and names the checks that fail.
func failedChecks(r *release.Release, policy release.Policy) (ruling *release.Ruling, names string) {
	ruling = Must(r.Gate(context.Background(), policy))
	for _, check := range ruling.Checks {
		if !check.OK {
			names += check.Name
		}
	}
	return ruling, names
}

func TestEachBudgetHoldsToTheByte(t *testing.T) {
	g := newGame(t, pack.Current)
	g.level()
	baseline := g.release(nil)
	r := g.release(texture("spare.png", 5, PNG(64, 3), flat))
	measured, _ := failedChecks(r, release.Policy{Baseline: baseline})
	level := measured.Scenes[0]
	for short, wantFailure := range map[int64]bool{0: false, 1: true} {
		for name, budgets := range map[string]release.Budgets{
			"size as sent":     {SentBytes: measured.SentBytes - short},
			"patch as sent":    {PatchSentBytes: measured.Diff.PatchSentBytes - short},
			"scene download":   {Scene: release.Cost{SentBytes: level.SentBytes - short}},
			"scene requests":   {Scene: release.Cost{Requests: level.Requests - int(short)}},
			"scene GPU memory": {Scene: release.Cost{GPUBytes: level.GPUBytes - short}},
		} {
			ruling, failed := failedChecks(r, release.Policy{Baseline: baseline, Budgets: budgets})
			if (failed == name) != wantFailure || (failed == "") == wantFailure {
				t.Errorf("with the budget for %s %d short, the gate failed on %q", name, short, failed)
			}
			namesScene := strings.Contains(ruling.Diagnostics().Text(), "assets/level.pack.json")
			if namesScene != (wantFailure && strings.HasPrefix(name, "scene")) {
				t.Errorf("%s: got %s", name, ruling.Diagnostics().Text())
			}
		}
	}
}

func TestAKindCountsEqualFilesOnce(t *testing.T) {
	g := newGame(t, pack.Current)
	g.level()
	ruling, _ := failedChecks(g.release(nil), release.Policy{})
	const texels, mostText = 4 * (32*32 + 64*64), 3 * 700
	if got := ruling.KindBytes["texture"]; got < texels || got > texels+mostText {
		t.Errorf("the textures have %d bytes, of which %d are texels", got, texels)
	}
}

func TestAnEstimateDoesNotDecideACloseBudget(t *testing.T) {
	var text strings.Builder
	for n := 0; text.Len() < 1<<16; n++ {
		fmt.Fprint(&text, n*n)
	}
	g := newGame(t, pack.Current)
	r := g.release(Files{
		"assets/long.wav":           Sound(strings.Repeat(text.String()[:1<<14], 33<<6)),
		"assets/long.wav.meta.json": Sidecar(1, "audio", "audio", nil),
	})
	gate := func(budget int64) *release.Ruling {
		ruling, _ := failedChecks(g.open(r.Dir), release.Policy{Budgets: release.Budgets{SentBytes: budget}})
		return ruling
	}
	far := gate(1 << 30)
	if !far.SentIsEstimate || !strings.Contains(far.Checks[0].Summary, "about") {
		t.Errorf("33 MiB were weighed in full: %+v", far)
	}
	if near := gate(far.SentBytes); near.SentIsEstimate || near.SentBytes == far.SentBytes {
		t.Errorf("an estimate of %d bytes decided the gate: %+v", far.SentBytes, near)
	}
}

func TestVerifyFindsAWrongCopy(t *testing.T) {
	g := newGame(t, pack.Current)
	g.Precompress = true
	g.level()
	stale := Read(g.release(nil).Dir, false)
	r := g.release(Files{"assets/empty.pack.json": g.scene(6)})
	good := Read(r.Dir, false)
	body := Load(t, r.Dir)[GUID(1)].Row["packageUrl"].(string)
	verify := func() pack.Diagnostics { return Must(g.open(r.Dir).Verify(context.Background(), nil)) }
	if faults := verify(); len(faults) > 0 {
		t.Fatal(faults.Text())
	}
	for name, wrong := range (Files{"pack-index.json.gz": stale["pack-index.json.gz"], body + ".br": "torn"}) {
		Files{name: wrong}.Write(r.Dir)
		if faults := verify(); len(faults) != 1 || faults[0].File != name ||
			faults[0].Code != "precompressed-copy-damaged" {
			t.Errorf("with a wrong %s: got %s", name, faults.Text())
		}
		good.Write(r.Dir)
	}
}
