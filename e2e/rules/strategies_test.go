package rules

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goregular"

	"github.com/packcook/packcook/internal/testkit/bazel"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// TestGame shares one server among the tests that need no other.
func TestGame(t *testing.T) {
	w := newGame(t)
	t.Run("strategies", w.testStrategies)
	t.Run("scripts", w.testScripts)
	t.Run("files of scripts", w.testFilesOfScripts)
	t.Run("an unknown format", w.testAnUnknownFormat)
	t.Run("a texture found by name", w.testATextureFoundByName)
	t.Run("plugins", w.testPlugins)
	t.Run("a random game", w.testARandomGame)
	t.Run("generated sources", w.testGeneratedSources)
	t.Run("libraries", w.testLibraries)
	t.Run("rules", w.testRules)
	t.Run("profiles of libraries", w.testProfilesOfLibraries)
	t.Run("three drivers", w.testThreeDrivers)
	t.Run("no artifacts", w.testNoArtifacts)
	t.Run("misuse", w.testMisuse)
	t.Run("releases", w.testReleases)
	t.Run("no runfiles tree", w.testNoRunfilesTree)
	t.Run("remote execution", w.testRemoteExecution)
}

// oddGame has awkward names, and each way in which a declaration can name a file that is not beside it.
func oddGame() Files {
	prop := Asset(1, "prop", Object{}, GUID(99))
	prop["artifacts"] = Object{"body": Object{"path": "../raw/table.bin", "mediaType": "application/octet-stream"}}
	image := Object{"importSettings": Object{"compressionMode": "auto", "mipmap": true}}
	font := Object{
		"importSettings": Object{"charsetFiles": "../raw/words.txt", "textureSize": "auto"},
		"subAssets": []Object{
			{"guid": GUID(6), "kind": "texture", "sourceIndex": 0, "sourceKey": "t"},
			{"guid": GUID(7), "kind": "sampler", "sourceIndex": 0, "sourceKey": "s"},
			{"guid": GUID(8), "kind": "font", "sourceIndex": 0, "sourceKey": "f"},
		},
	}
	return Files{
		"game/BUILD.bazel": buildFile(
			rule("pack", "pack", `srcs = glob(["content/**"])`, `data = glob(["raw/**"])`, `project = "game"`,
				`config = ["package.json", "packcook.json"]`, `base = "/orbit"`, `target = "studio-0.3"`),
			rule("pack_verify_test", "verify", `pack = ":pack"`),
		),
		"game/package.json":  `{"forgeax": {"assets": {"roots": ["content"], "paths": {"raw": "raw"}}}}`,
		"game/packcook.json": JSON(Object{"externalGuids": []string{GUID(99)}}),

		"game/raw/table.bin": "table",
		"game/raw/far.wav":   Sound("far"),
		"game/raw/words.txt": "héllo\r\n",

		"game/content/Prop #1+100% é.pack.json": Pack(prop),
		"game/content/木箱 é%#.png":               PNG(4, 1),
		"game/content/木箱 é%#.png.meta.json":     Sidecar(2, "image", "texture", image),
		"game/content/sounds/take 1é.wav":       Sound("near"),
		"game/content/sounds/take 2.wav":        Sound("unused"),
		"game/content/sounds/near.meta.json":    Sidecar(3, "audio", "audio", Object{"source": "take 1é.wav"}),
		"game/content/sounds/far.meta.json":     Sidecar(4, "audio", "audio", Object{"source": "@raw/far.wav"}),
		"game/content/Go.TTF":                   string(goregular.TTF),
		"game/content/Go.TTF.meta.json":         Sidecar(6, "font", "", font),
		"game/content/glow.wgsl.meta.json":      Sidecar(5, "shader", "shader", nil),
		"game/content/node_modules/x.pack.json": "not scanned",
	}
}

// addEveryKind writes the sample, which has each built-in kind of declaration, the plugins' example, and oddGame.
func (w *workspace) addEveryKind(t *testing.T) {
	files := oddGame()
	maps.Copy(files, under("assets", "assets"))
	maps.Copy(files, under("e2e/glow", "e2e/glow"))
	w.write(files)
	PutProgramsOnPath(t)
	_ = os.Symlink(Program(t, "node"), w.path("e2e/glow/node"))
}

func (w *workspace) testStrategies(t *testing.T) {
	const multiplexed = "--worker_sandboxing --experimental_worker_multiplex_sandboxing"
	local := sandbox(t, w)
	for _, strategy := range []struct{ flags, runner string }{
		{flags: "--spawn_strategy=worker,local", runner: "worker"},
		{flags: multiplexed + " --experimental_output_paths=strip", runner: "worker"},
		{flags: "--worker_sandboxing --noworker_multiplex", runner: "worker"},
		{flags: "--spawn_strategy=" + local, runner: local},
	} {
		t.Run(strategy.flags, func(t *testing.T) { w.testStrategy(t, strategy.flags, strategy.runner) })
	}
}

func (w *workspace) testStrategy(t *testing.T, flags, runner string) {
	build := func(args string) bazel.Run { return w.build(t, strings.Fields(flags+" "+args)...) }
	w.addEveryKind(t)
	w.clean()
	run := build("//assets:pack //game:pack //e2e/glow:pack --output_groups=+archive,+report,+receipts")
	w.matchesCommand(t, "assets/pack")
	w.matchesCommand(t, "e2e/glow/pack", "--project", "e2e/glow")
	w.matchesCommand(t, "game/pack", "--project", "game", "--target", "studio-0.3", "--base", "/orbit")
	for _, spawn := range run.Spawns {
		if spawn.Runner != runner || w.knowsTheMachine(spawn) {
			t.Fatalf("an action should run in a %s, with no environment and no absolute path: %+v", runner, spawn)
		}
	}

	w.write(Files{"game/content/sounds/take 2.wav": Sound("edited"), "game/raw/far.wav": Sound("further")})
	wantRan(t, build("//game:pack"), 1, 1)

	w.write(Files{
		"game/elsewhere.wav":                    Sound("undeclared"),
		"game/content/sounds/near.meta.json":    Sidecar(3, "audio", "audio", Object{"source": "../../elsewhere.wav"}),
		"game/content/Prop #1+100% é.pack.json": "{x",
	})
	w.fails(t, "build //game:pack "+flags,
		"content/sounds/near.meta.json:", `data = ["elsewhere.wav"] to //game:pack`, ".pack.json:1:2")
}

// knowsTheMachine reports whether an action has an environment or an absolute path, either of which is in its key.
func (w *workspace) knowsTheMachine(spawn bazel.Spawn) bool {
	text := " " + strings.Join(spawn.CommandArgs, " ")
	for _, input := range spawn.Inputs {
		text += " " + input.Path
	}
	hasPath := strings.Contains(text, " /") || strings.Contains(text, filepath.Dir(w.Dir))
	return hasPath || len(spawn.EnvironmentVariables) > 0
}

// sandbox returns linux-sandbox, unless this machine allows no namespaces.
func sandbox(t *testing.T, w *workspace) string {
	run, err := w.Run("build", "--spawn_strategy=linux-sandbox")
	if err != nil && strings.Contains(run.Output, "no strategy with that identifier") {
		t.Log("this machine has no linux-sandbox")
		return "processwrapper-sandbox"
	}
	return "linux-sandbox"
}

func (w *workspace) testGeneratedSources(t *testing.T) {
	cooked := Files{
		"a b.png":           PNG(4, 1),
		"a b.png.meta.json": Sidecar(1, "image", "texture", nil),
		"m.pack.json":       Pack(Material(2, Object{})),
	}
	const command = `cmd = "cp $(location image) '$(RULEDIR)/a b.png'; cp $(location text) $(RULEDIR)/m.pack.json"`
	w.write(Files{
		"made/BUILD.bazel": buildFile(
			rule("genrule", "copies", `srcs = ["image", "text"]`, `outs = ["a b.png", "m.pack.json"]`, command),
			rule("pack", "pack", `srcs = [":copies", "a b.png.meta.json"]`, `archive = True`),
			rule("pack", "empty", `srcs = glob(["none/**"], allow_empty = True)`, `archive = True`),
			rule("pack_verify_test", "verify", `pack = ":empty"`),
		),
		"made/image":             cooked["a b.png"],
		"made/text":              cooked["m.pack.json"],
		"made/a b.png.meta.json": cooked["a b.png.meta.json"],
	})
	w.must(t, "test", "//made:all")
	if index := w.text("bazel-bin/made/empty/pack-index.json"); strings.TrimSpace(index) != "[]" {
		t.Errorf("the index of no sources is %s", index)
	}
	cooked.Write(w.path("made"))
	w.matchesCommand(t, "made/pack", "made")
}
