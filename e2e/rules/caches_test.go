package rules

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/testkit/bazel"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/internal/testkit/nginx"
)

func startNginx(t *testing.T) (flag, dir string) {
	dir = t.TempDir()
	url, stop, err := nginx.Start(filepath.Join(Installed(t, "nginx"), "nginx"), dir)
	Check(err)
	t.Cleanup(stop)
	return "--remote_cache=" + url, dir
}

func wantHits(t *testing.T, run bazel.Run, cooks int) {
	t.Helper()
	if ran, hits := run.Count("PackCook"); ran > 0 || hits != cooks {
		t.Errorf("%d cooks ran and %d were hits, want %d hits", ran, hits, cooks)
	}
}

func TestASecondCheckoutCooksNothing(t *testing.T) {
	for _, digest := range []string{"sha256", "blake3"} {
		t.Run(digest, func(t *testing.T) {
			first := newGame(t, "--digest_function="+digest)
			second := newGame(t, "--digest_function="+digest)
			remote, served := startNginx(t)
			for _, cache := range []string{"--disk_cache=" + t.TempDir(), remote} {
				args := []string{cache, "//assets:pack", "//game:verify", "//e2e/glow:pack"}
				for _, w := range []*workspace{first, second} {
					w.addEveryKind(t)
					w.clean()
				}
				cooks, _ := first.build(t, args...).Count("PackCook")
				wantHits(t, second.must(t, "test", append(args, "--spawn_strategy=sandboxed")...), cooks)
				second.matchesCommand(t, "assets/pack")
			}
			if digest == "sha256" {
				second.testMinimalDownloads(t, remote, served)
			}
		})
	}
}

func (w *workspace) testMinimalDownloads(t *testing.T, remote, served string) {
	w.clean()
	w.write(Files{"assets/new.pack.json": Pack(Material(1, Object{}))})
	log := filepath.Join(served, "access.log")
	Check(os.Truncate(log, 0))
	wantRan(t, w.build(t, remote, "--remote_download_minimal", "--output_groups=index", "//assets:pack"), 1, 1)
	requests := string(Must(os.ReadFile(log)))
	blobs := 0
	for name, content := range w.commandOutput(t) {
		if digest := SHA256(content); strings.Contains(requests, "GET /cas/"+digest) {
			t.Errorf("%s was downloaded", name)
		} else if _, err := os.Stat(filepath.Join(served, "data/cas", digest)); err == nil {
			blobs++
		}
	}
	if blobs < 20 || !strings.Contains(requests, "GET /cas/") {
		t.Errorf("the server should have the shipped files and serve the manifests; it has %d:\n%s", blobs, requests)
	}
}

// closureGame has three models that share a texture, an image, a Pack and a script.
func closureGame(m *Model) Files {
	script := Reader(2, "import { n } from './help';", "none")
	return Files{
		"game/BUILD.bazel":     buildFile(rule("pack", "pack", everything)),
		"game/models/a.gltf":   m.GLTF("a.bin"),
		"game/models/a.bin":    string(m.Bin),
		"game/models/b.gltf":   m.GLTF("b.bin"),
		"game/models/b.bin":    string(m.Bin),
		"game/models/c.glb":    m.GLB(),
		"game/maps/a b.png":    PNG(4, 1),
		"game/i.png":           PNG(4, 1),
		"game/i.png.meta.json": Sidecar(4, "image", "texture", nil),
		"game/m.pack.json":     Pack(Material(1, Object{})),
		"game/s.pack.ts":       strings.Replace(script, `(await readByGuid("none")).value`, "0", 1),
		"game/help.ts":         "export const n = 1;",
		"game/other.ts":        "export const n = 1;",
	}
}

func TestOnlyAChangedClosureIsCooked(t *testing.T) {
	m := NewModel()
	m.Show(m.Quad())
	m.Add("images", Object{"uri": "../maps/a%20b.png"})
	w := newGame(t)
	cache, _ := startNginx(t)
	w.write(closureGame(m))
	Run(t, w.Dir, packcook, "import", "game/models/a.gltf", "game/models/b.gltf", "game/models/c.glb")
	wantRan(t, w.build(t, cache, "//game:pack"), 6, 1)

	m.Bin[len(m.Bin)-2]++
	newSound := Files{"game/new.wav": Sound("new"), "game/new.wav.meta.json": Sidecar(3, "audio", "audio", nil)}
	changes := []struct {
		files              Files
		cooks, inventories int
	}{
		// A buffer is an input of the Packs' inventory too, since a script could import it.
		{files: Files{"game/models/a.bin": string(m.Bin)}, cooks: 1, inventories: 2},
		{files: Files{"game/i.png": PNG(4, 2)}, cooks: 1, inventories: 0},
		{files: Files{"game/help.ts": "export const n = 2;"}, cooks: 1, inventories: 1},
		{files: Files{"game/other.ts": "export const n = 2;"}, cooks: 0, inventories: 1},
		{files: newSound, cooks: 1, inventories: 4},
	}
	total := 0
	for _, change := range changes {
		w.write(change.files)
		run := w.build(t, cache, "--noremote_upload_local_results", "//game:pack")
		wantRan(t, run, change.cooks, change.cooks)
		if ran, _ := run.Count("PackInventory"); ran != change.inventories {
			t.Errorf("%v ran %d inventories, want %d", change.files.Differences(nil), ran, change.inventories)
		}
		total += change.cooks
	}
	fresh := newWorkspace(t, nil)
	fresh.Dir = w.Dir
	wantRan(t, fresh.build(t, cache, "//game:pack"), total, 1)
	w.matchesCommand(t, "game/pack", "game")
}

// A cache drops empty folders, so nothing may depend on one.
func (w *workspace) testNoArtifacts(t *testing.T) {
	w.write(Files{
		"bare/BUILD.bazel": buildFile(
			rule("pack", "pack", `srcs = glob(["*.json"])`),
			rule("pack_verify_test", "verify", `pack = ":pack"`),
		),
		"bare/a.pack.json":    Pack(Asset(1, "prop", Object{})),
		"bare/none.pack.json": Pack(),
	})
	args := []string{"--disk_cache=" + t.TempDir(), "--nocache_test_results", "//bare:verify"}
	w.must(t, "test", args...)
	w.clean()
	wantHits(t, w.must(t, "test", args...), 2)
}
