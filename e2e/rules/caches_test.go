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
			first, second := newGame(t, "--digest_function="+digest), newGame(t, "--digest_function="+digest)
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
	w.write(Files{"assets/BUILD.bazel": strings.Replace(w.text("assets/BUILD.bazel"), "archive = True,", "", 1)})
	wantRan(t, w.build(t, remote, "--remote_download_minimal", "//assets:pack"), 1, 1)
	requests, blobs := string(Must(os.ReadFile(log))), 0
	for name, content := range w.commandOutput(t) {
		if digest := SHA256(content); strings.Contains(requests, "GET /cas/"+digest) {
			t.Errorf("%s was downloaded", name)
		} else if _, err := os.Stat(filepath.Join(served, "data/cas", digest)); err == nil {
			blobs++
		}
	}
	if blobs < 20 || !strings.Contains(requests, "GET /cas/") {
		t.Errorf("the server should have the shipped files, and serve the manifests: it has %d, and saw\n%s", blobs, requests)
	}
}

func TestOnlyAChangedClosureIsCooked(t *testing.T) {
	m := NewModel()
	m.Show(m.Quad())
	m.Add("images", Object{"uri": "maps/a%20b.png"})
	files := Files{
		"game/BUILD.bazel": loadRules + rule("pack", "pack", `srcs = glob(["**"])`),
		"game/a.gltf":      m.GLTF("a.bin"), "game/b.gltf": m.GLTF("b.bin"), "game/c.glb": m.GLB(), "game/a.bin": string(m.Bin), "game/b.bin": string(m.Bin), "game/maps/a b.png": PNG(4, 1),
		"game/m.pack.json": Pack(Material(1, Object{})), "game/other.ts": "export const n = 1;", "game/help.ts": "export const n = 1;",
		"game/s.pack.ts": strings.Replace(Reader(2, "import { n } from './help';", "none"), `(await readByGuid("none")).value`, "0", 1),
	}
	w := newGame(t)
	cache, _ := startNginx(t)
	w.write(files)
	Run(t, w.Dir, packcook, "import", "game/a.gltf", "game/b.gltf", "game/c.glb")
	wantRan(t, w.build(t, cache, "//game:pack"), 5, 1)

	m.Bin[len(m.Bin)-2]++
	changes := []struct {
		files              Files
		cooks, inventories int
	}{
		{Files{"game/a.bin": string(m.Bin)}, 1, 2}, // the model's own inventory, and the Packs'
		{Files{"game/help.ts": "export const n = 2;"}, 1, 1},
		{Files{"game/other.ts": "export const n = 2;"}, 0, 1},
		{Files{"game/new.wav": "new", "game/new.wav.meta.json": Sidecar(3, "audio", "audio", nil)}, 1, 3},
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
		"bare/BUILD.bazel": loadRules + rule("pack", "pack", `srcs = glob(["*.json"])`) + rule("pack_verify_test", "verify", `pack = ":pack"`),
		"bare/a.pack.json": Pack(Asset(1, "prop", Object{})), "bare/none.pack.json": Pack(),
	})
	args := []string{"--disk_cache=" + t.TempDir(), "--nocache_test_results", "//bare:verify"}
	w.must(t, "test", args...)
	w.clean()
	wantHits(t, w.must(t, "test", args...), 2)
}
