package e2e

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/fixture"
)

const gameBuild = `load("//rules:defs.bzl", "pack")

pack(
    name = "pack",
    srcs = glob(["content/**"]),
    base = "/orbit",
    config = [
        "package.json",
        "packcook.json",
    ],
    data = glob(["raw/**"]),
    project = "game",
    target = "studio-0.3",
)
`

func game() Files {
	prop := Asset(1, "prop", Object{}, GUID(99))
	prop["artifacts"] = Object{"body": Object{"path": "../raw/table.bin", "mediaType": "application/octet-stream"}}
	return Files{
		"game/BUILD.bazel":                      gameBuild,
		"game/package.json":                     `{"forgeax": {"assets": {"roots": ["content"], "paths": {"raw": "raw"}}}}`,
		"game/packcook.json":                    JSON(Object{"externalGuids": []string{GUID(99)}}),
		"game/raw/table.bin":                    "table",
		"game/raw/far.wav":                      "far",
		"game/content/Prop One.pack.json":       Pack(prop),
		"game/content/木箱 é%#.png":               PNG(4, 1),
		"game/content/木箱 é%#.png.meta.json":     Sidecar(2, "image", "texture", Object{"importSettings": Object{"compression": "zstd"}}),
		"game/content/sounds/take 1.wav":        "near",
		"game/content/sounds/take 2.wav":        "unused",
		"game/content/sounds/near.meta.json":    Sidecar(3, "audio", "audio", Object{"source": "take 1.wav"}),
		"game/content/sounds/far.meta.json":     Sidecar(4, "audio", "audio", Object{"source": "@raw/far.wav"}),
		"game/content/glow.wgsl.meta.json":      Sidecar(5, "shader", "shader", nil),
		"game/content/node_modules/x.pack.json": "not scanned",
	}
}

func wantRan(t *testing.T, ran map[string]int, cooks, finalizes int) {
	t.Helper()
	if ran["PackCook"] != cooks || ran["PackFinalize"] != finalizes {
		t.Errorf("ran %v, want %d PackCook and %d PackFinalize", ran, cooks, finalizes)
	}
}

func TestBazel(t *testing.T) {
	w := newWorkspace(t)

	t.Run("the sample", func(t *testing.T) {
		ran := w.mustBuild(t, "//assets:pack")
		w.matchesCommand(t, "assets/pack")
		if ran["worker"] != ran["PackInventory"]+ran["PackCook"]+1 {
			t.Errorf("not everything ran in the worker: %v", ran)
		}
		Files{"assets/textures/crate.png": PNG(16, 1)}.Write(w.dir)
		wantRan(t, w.mustBuild(t, "//assets:pack"), 1, 1)
		w.matchesCommand(t, "assets/pack")
	})

	for i, strategy := range []string{"--worker_sandboxing", "--noexperimental_worker_multiplex_sandboxing", "--spawn_strategy=sandboxed"} {
		t.Run(strategy, func(t *testing.T) {
			files := game()
			files["game/content/sounds/take 1.wav"] += strategy
			files["game/raw/table.bin"] += strategy
			files.Write(w.dir)
			w.mustBuild(t, "//game:pack", strategy)
			w.matchesCommand(t, "game/pack", "--project", "game", "--target", "studio-0.3", "--base", "/orbit")

			Files{"game/content/sounds/take 2.wav": fmt.Sprint(i)}.Write(w.dir)
			wantRan(t, w.mustBuild(t, "//game:pack", strategy), 0, 0)

			Files{
				"game/elsewhere.wav":                 "undeclared" + strategy,
				"game/content/sounds/near.meta.json": Sidecar(3, "audio", "audio", Object{"source": "../../elsewhere.wav"}),
				"game/content/Prop One.pack.json":    "{" + strategy,
			}.Write(w.dir)
			_, output, err := w.build("//game:pack", strategy)
			for _, want := range []string{"content/sounds/near.meta.json:", `data = ["elsewhere.wav"]`, "content/Prop One.pack.json:1:2"} {
				if err == nil || !strings.Contains(output, want) {
					t.Errorf("one run should report %q: %v\n%s", want, err, output)
				}
			}
		})
	}

	t.Run("a model's buffer, from a fresh output base", func(t *testing.T) {
		files := Files{"models/BUILD.bazel": "load(\"//rules:defs.bzl\", \"pack\")\n\npack(\n    name = \"pack\",\n    srcs = glob([\"**\"]),\n)\n"}
		m := NewModel()
		m.Show(m.Quad())
		m.Add("images", Object{"uri": "maps/a%20b.png"})
		files["models/a.gltf"], files["models/b.gltf"], files["models/c.glb"] = m.GLTF("a.bin"), m.GLTF("b.bin"), m.GLB()
		files["models/a.bin"], files["models/b.bin"], files["models/maps/a b.png"] = string(m.Bin), string(m.Bin), PNG(4, 1)
		files.Write(w.dir)
		run(t, w.dir, packcook, "import", "models") // new GUIDs, so no earlier run has cached these
		wantRan(t, w.mustBuild(t, "//models:pack", cached), 3, 1)

		m.Bin[len(m.Bin)-2]++
		Files{"models/a.bin": string(m.Bin)}.Write(w.dir)
		wantRan(t, w.withFreshOutputBase(t).mustBuild(t, "//models:pack", cached), 1, 1)
		w.matchesCommand(t, "models/pack", "models")
	})

	t.Run("scripts", w.testScripts)
	t.Run("plugins", w.testPlugins)

	t.Run("BUILD files are current", func(t *testing.T) {
		w.mustBuild(t, "//:gazelle")
		run(t, w.dir, "bazel-bin/gazelle_/gazelle", "-mode=diff")
	})
}
