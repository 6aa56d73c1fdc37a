package rules

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/testkit/bazel"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// texturedModel returns a .glb file whose only texture is at a URI. Each seed gives another mesh.
func texturedModel(uri string, seed int) string {
	m := NewModel()
	quad := m.Quad()
	quad["attributes"].(Object)["POSITION"] = m.Accessor("VEC3", []float32{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, float32(seed)})
	texture := m.Add("textures", Object{"source": m.Add("images", Object{"uri": uri})})
	surface := Object{"baseColorTexture": Object{"index": texture}}
	quad["material"] = m.Add("materials", Object{"pbrMetallicRoughness": surface})
	m.Show(quad)
	return m.GLB()
}

func limit(glob string, texels int) Object {
	return Object{"match": glob, "settings": Object{"downscaleMaxDimension": texels}}
}

// plainScript reads no asset.
func plainScript(n int) string {
	return strings.Replace(Reader(n, "const n = 1;", "none"), `(await readByGuid("none")).value`, "0", 1)
}

// wantCooked expects the cooks that ran to be those of some declarations, which are given by file name.
func wantCooked(t *testing.T, run bazel.Run, want ...string) {
	t.Helper()
	var got []string
	for _, spawn := range run.Spawns {
		if spawn.Mnemonic == "PackCook" && !spawn.CacheHit {
			got = append(got, path.Base(spawn.ListedOutputs[0]))
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("cooked %q, want %q", got, want)
	}
}

func wantNoCookToHave(t *testing.T, run bazel.Run, name string) {
	t.Helper()
	for _, spawn := range run.Spawns {
		for _, input := range spawn.Inputs {
			if spawn.Mnemonic == "PackCook" && path.Base(input.Path) == name {
				t.Errorf("%s is an input of %s", name, spawn.ListedOutputs[0])
			}
		}
	}
}

// ruledGame has a plugin, a script, a Pack, two images, a model with a distant texture, and a Pack among tests.
func ruledGame(folder string) Files {
	files := under(folder, "e2e/glow")
	for name, content := range (Files{
		"ui/icon.png":            PNG(16, 1),
		"ui/icon.png.meta.json":  Sidecar(1, "image", "texture", nil),
		"sky.png":                PNG(16, 2),
		"sky.png.meta.json":      Sidecar(2, "image", "texture", nil),
		"textures/wall.png":      PNG(16, 3),
		"models/wall.glb":        texturedModel("../textures/wall.png", 0),
		"s.pack.ts":              plainScript(3),
		"__tests__/t.pack.json":  Pack(Asset(4, "prop", Object{})),
		"__tests__/no.meta.json": Sidecar(5, "image", "texture", Object{"source": "../sky.png"}),
	}) {
		files[path.Join(folder, "assets", name)] = content
	}
	return files
}

func (w *workspace) testRules(t *testing.T) {
	PutProgramsOnPath(t)
	w.write(ruledGame("ruled"))
	Check(os.Symlink(Program(t, "node"), w.path("ruled/node")))
	Run(t, w.path("ruled"), packcook, "import", "assets/models/wall.glb")
	cache := "--disk_cache=" + t.TempDir()
	settings := Object{
		"plugins":  []string{"tools/cookers.mjs"},
		"rules":    []Object{limit("assets/ui", 8)},
		"profiles": Object{"small": Object{"rules": []Object{limit("**/*.glb", 4), limit("assets/ui", 12)}}},
	}
	configure := func(profile string) {
		w.write(Files{"ruled/packcook.json": JSON(settings), "ruled/BUILD.bazel": buildFile(rule("pack", "pack",
			`srcs = glob(["assets/**"])`, `config = ["packcook.json"]`, `data = glob(["*.json"])`, `project = "ruled"`,
			`plugins = ["tools/cookers.mjs"]`, `plugin_data = glob(["tools/**"])`, `node = "node"`,
			fmt.Sprintf("profile = %q", profile),
		))})
	}
	build := func(profile string) bazel.Run {
		t.Helper()
		configure(profile)
		run := w.build(t, cache, "//ruled:pack")
		args := []string{"--project", "ruled"}
		if profile != "" {
			args = append(args, "--profile", profile)
		}
		w.matchesCommand(t, "ruled/pack", args...)
		return run
	}

	wantNoCookToHave(t, build(""), "packcook.json")
	settings["rules"] = []Object{limit("assets/ui", 4)}
	settings["externalGuids"] = []string{GUID(99)}
	wantCooked(t, build(""), "icon.png.meta.json")

	// The profile's limit for the icon is larger than the rule's, so it changes only the model.
	wantCooked(t, build("small"), "wall.glb.meta.json")
	w.clean()
	wantCooked(t, build(""))
	settings["profile"] = "small"
	wantCooked(t, build(""))

	settings["loaderFeatures"] = []string{"index-tables", "zstd", "clip-samples"}
	build("")
	delete(settings, "loaderFeatures")

	// Only this target cooks what lies among tests.
	settings["target"] = "studio-0.3"
	Check(os.Remove(w.path("ruled/assets/glow.pack.json")))
	Check(os.Remove(w.path("ruled/assets/s.pack.ts")))
	build("")
	if !strings.Contains(w.text("bazel-bin/ruled/pack/pack-index.json"), GUID(4)) {
		t.Error("the target of packcook.json should hold")
	}

	configure("absent")
	w.fails(t, "build //ruled:pack", `there is no profile "absent"`)
}

func (w *workspace) testProfilesOfLibraries(t *testing.T) {
	const config = `config = ["//tiers:packcook.json"]`
	w.write(Files{
		"tiers/packcook.json": JSON(Object{"rules": []Object{limit("tiers/rock", 8)}}),
		"tiers/old.json":      JSON(Object{"target": "studio-0.3"}),
		"tiers/BUILD.bazel": `exports_files(["packcook.json"])` + "\n" + buildFile(
			rule("pack", "web", config, `deps = ["//tiers/props"]`, `profile = "web"`),
			rule("pack", "mobile", config, `deps = ["//tiers/props"]`, `profile = "mobile"`),
			rule("pack", "web_too", config, `deps = ["//tiers/rock", ":web"]`, `profile = "web"`),
			rule("pack", "old", `config = ["old.json"]`, `deps = ["//tiers/rock"]`),
			rule("pack", "clash", `deps = [":old"]`),
		),
		"tiers/props/BUILD.bazel": buildFile(
			rule("pack_library", "props", everything, config, `deps = ["//tiers/rock"]`)),
		"tiers/props/a.pack.json": Pack(Asset(1, "prop", Object{}, GUID(3))),
		"tiers/props/b.pack.ts":   Reader(2, "const n = 1;", GUID(4)),

		// This library names no packcook.json, so it takes that of whatever ships it.
		"tiers/rock/BUILD.bazel":        buildFile(rule("pack_library", "rock", everything)),
		"tiers/rock/rock.png":           PNG(16, 1),
		"tiers/rock/rock.png.meta.json": Sidecar(3, "image", "texture", nil),
		"tiers/rock/c.pack.json":        Pack(Asset(4, "prop", Object{})),
	})
	w.write(Files{"packcook.json": w.text("tiers/packcook.json")})
	defer os.Remove(w.path("packcook.json"))

	// Each profile cooks the image and the script that may read it. The two Packs are cooked once.
	wantCooked(t, w.build(t, "//tiers:web", "//tiers:mobile", "//tiers:web_too"),
		"rock.png.meta.json", "rock.png.meta.json", "b.pack.ts", "b.pack.ts", "a.pack.json", "c.pack.json")
	w.matchesCommand(t, "tiers/web", "tiers", "--profile", "web")
	w.matchesCommand(t, "tiers/web_too", "tiers", "--profile", "web")
	w.matchesCommand(t, "tiers/mobile", "tiers", "--profile", "mobile")

	w.write(Files{"packcook.json": w.text("tiers/old.json")})
	w.build(t, "//tiers:old")
	w.matchesCommand(t, "tiers/old", "tiers/rock")
	w.fails(t, "build //tiers:clash", "//tiers/rock:rock is cooked for studio-0.3", "give that pack a target")
}

// viteBuild is a script that builds the project in the working directory with each profile among its arguments.
const viteBuild = `const [vite, plugin, ...profiles] = process.argv.slice(1);
const { build } = await import(vite);
const { pluginPack } = await import(plugin);
for (const profile of profiles) {
  const plugins = [pluginPack({ profile, ddc: { buildCacheRoot: process.cwd() + '/cache' } })];
  await build({ configFile: false, logLevel: 'error', plugins, build: { outDir: 'vite/profile-' + profile } });
}`

// testThreeDrivers holds warm builds of the command, Bazel and Vite to the bytes of a cold one, with each profile,
// while the assets that share one texture come and go.
func (w *workspace) testThreeDrivers(t *testing.T) {
	profiles := []string{"", "web", "mobile"}
	var targets []string
	for _, profile := range profiles {
		targets = append(targets, rule("pack", "profile-"+profile,
			`srcs = glob(["assets/**"])`, `project = "shared"`, fmt.Sprintf("profile = %q", profile)))
	}
	project := w.path("shared")
	Files{
		"BUILD.bazel":               buildFile(targets...),
		"index.html":                "<title>game</title>",
		"assets/textures/atlas.png": PNG(64, 1),
	}.Write(project)
	add := func(name string, seed int) {
		Files{name: texturedModel("../textures/atlas.png", seed)}.Write(project)
		Run(t, project, packcook, "import", name)
	}
	remove := func(name string) { Check(os.Remove(filepath.Join(project, name))) }

	t.Setenv("PACKCOOK", packcook)
	vite := filepath.Join(Installed(t, "packages"), "node_modules/vite/dist/node/index.js")
	script := []string{"--input-type=module", "-e", viteBuild, vite, filepath.Join(Checkout(), "vite/src/index.js")}
	cache := t.TempDir()
	for _, change := range []func(){
		func() {
			add("assets/models/a.glb", 1)
			add("assets/models/b.glb", 2)
		},
		// The survivor goes, and then a texture with a sidecar of its own takes over and goes in its turn.
		func() {
			add("assets/models/c.glb", 3)
			remove("assets/models/a.glb")
			remove("assets/models/a.glb.meta.json")
		},
		func() { Run(t, project, packcook, "import", "assets/textures/atlas.png") },
		func() { remove("assets/textures/atlas.png.meta.json") },
	} {
		change()
		w.build(t, "//shared:all")
		Run(t, project, Program(t, "node"), append(script, profiles...)...)
		for _, profile := range profiles {
			args := []string{"--project", project}
			if profile != "" {
				args = append(args, "--profile", profile)
			}
			cold := w.commandOutput(t, args...)
			name := "profile-" + profile
			warm := filepath.Join(project, "command", name)
			Run(t, project, packcook, append([]string{"build", "--build-cache-root", cache, "--out", warm}, args...)...)
			fromVite := Read(filepath.Join(project, "vite", name), true)
			delete(fromVite, "index.html")

			Same(t, "the warm command with "+name, Read(warm, false), cold)
			Same(t, "Bazel with "+name, Read(w.path("bazel-bin/shared/"+name), true), cold)
			Same(t, "Vite with "+name, fromVite, cold)
		}
	}
}
