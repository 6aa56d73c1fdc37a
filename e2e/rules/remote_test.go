package rules

import (
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/testkit/bazel"
	"github.com/packcook/packcook/internal/testkit/cacheserver"
	"github.com/packcook/packcook/internal/testkit/executor"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// farmPlatforms has two platforms for executors. The first claims a processor that the host does not have.
const farmPlatforms = `platform(name = "linux", constraint_values = ["@platforms//os:linux", "@platforms//cpu:%s"])
platform(name = "windows", constraint_values = ["@platforms//os:windows", "@platforms//cpu:x86_64"])`

// hostProgram stands for a binary that no executor can run. Only `bazel run` sets that variable.
const hostProgram = `#!/bin/sh
[ -n "$BUILD_WORKSPACE_DIRECTORY" ] && echo "this is the host's binary" && exec %q "$@"`

// farmGame has a plugin, a script in each executor of scripts, a model, images and a library, and ships with a profile.
func farmGame(t *testing.T) Files {
	files := ruledGame("farm")
	const shared = `project = "farm", config = ["packcook.json"], node = "node"`
	maps.Copy(files, Files{
		"farm/props/rock.png":           PNG(16, 4),
		"farm/props/rock.png.meta.json": Sidecar(6, "image", "texture", nil),
		"farm/props/stone.pack.json":    Pack(Asset(7, "prop", Object{}, GUID(6))),
		"farm/props/plain.pack.ts":      plainScript(8),
		"farm/assets/reader.pack.ts":    Reader(9, "const n = 1;", GUID(7)),

		// This Node needs its libraries, so it counts as installed on the executor.
		"farm/node": fmt.Sprintf("#!/bin/sh\nexec %q \"$@\"", Program(t, "node")),
		"farm/packcook.json": JSON(Object{
			"plugins": []string{"tools/cookers.mjs"},
			"rules":   []Object{limit("props", 8)},
		}),
		"farm/BUILD.bazel": buildFile(
			rule("pack_library", "props", `srcs = glob(["props/**"])`, shared, `js = "node"`),
			rule("pack", "pack", `srcs = glob(["assets/**"])`, shared, `deps = [":props"]`, `profile = "web"`,
				`plugins = ["tools/cookers.mjs"]`, `plugin_data = glob(["tools/**"])`),
			rule("pack_verify_test", "verify", `pack = ":pack"`),
			rule("pack_gate_test", "gate", `pack = ":pack"`, `baseline = "baseline.json"`),
		),
	})
	return files
}

// addFarmToolchains gives the host and each platform of farmPlatforms a binary, until the test ends.
func (w *workspace) addFarmToolchains(t *testing.T) {
	otherArch, otherCPU := "arm64", "aarch64"
	if runtime.GOARCH == otherArch {
		otherArch, otherCPU = "amd64", "x86_64"
	}
	original := w.text("MODULE.bazel")
	t.Cleanup(func() { w.write(Files{"MODULE.bazel": original}) })
	prebuilt := func(platform, path string) string {
		return fmt.Sprintf("packcook.prebuilt(platform = %q, path = %q)\n", platform, path)
	}
	w.write(Files{
		"executors/BUILD.bazel": fmt.Sprintf(farmPlatforms, otherCPU),
		"executors/host":        fmt.Sprintf(hostProgram, packcook),
		"MODULE.bazel": original + "\n" + `bazel_dep(name = "platforms", version = "1.0.0")
packcook = use_extension("@rules_pack//rules:extensions.bzl", "packcook")
` + prebuilt("linux_"+runtime.GOARCH, "executors/host") + prebuilt("linux_"+otherArch, packcook) +
			prebuilt("windows_amd64", packcook),
	})
	Check(os.Chmod(w.path("executors/host"), 0o777))
}

// wantRemote expects the actions of exactly these mnemonics to have run, and all of them on the executor.
func wantRemote(t *testing.T, run bazel.Run, want ...string) {
	t.Helper()
	ran := map[string]bool{}
	for _, spawn := range run.Spawns {
		ran[spawn.Mnemonic] = true
		if spawn.Runner != "remote" {
			t.Errorf("%s of %s was run by %q", spawn.Mnemonic, spawn.ListedOutputs[0], spawn.Runner)
		}
	}
	slices.Sort(want)
	if got := slices.Sorted(maps.Keys(ran)); !slices.Equal(got, want) {
		t.Errorf("ran %q, want %q", got, want)
	}
}

func (w *workspace) testRemoteExecution(t *testing.T) {
	PutProgramsOnPath(t)
	w.write(farmGame(t))
	Check(os.Chmod(w.path("farm/node"), 0o777))
	Run(t, w.path("farm"), packcook, "import", "assets/models/wall.glb")
	w.addFarmToolchains(t)
	url, stop, err := executor.Start(t.TempDir(), cacheserver.New())
	Check(err)
	defer stop()
	remotely := func(verb string, args ...string) bazel.Run {
		t.Helper()
		flags := []string{
			"--remote_executor=" + url, "--extra_execution_platforms=//executors:linux", "--remote_download_minimal",
		}
		return w.must(t, verb, append(flags, args...)...)
	}

	wantRemote(t, remotely("test", "//farm:pack", "//farm:verify", "--output_groups=+archive,+report,+receipts"),
		"PackSettings", "PackInventory", "PackCook", "PackFinalize", "PackAssemble",
		"PackArchive", "PackReport", "PackReceipts", "TestRunner")
	for name := range Read(w.path("bazel-bin/farm"), true) {
		if strings.Contains(name, ".cooked/") || strings.HasPrefix(name, "pack/") {
			t.Errorf("%s was downloaded", name)
		}
	}

	if run := remotely("run", "//farm:gate.update"); !strings.Contains(run.Output, "this is the host's binary") {
		t.Errorf("gate.update should start the host's binary:\n%s", run.Output)
	}
	wantRemote(t, remotely("test", "//farm:gate"), "TestRunner")

	w.write(Files{"farm/assets/textures/wall.png": PNG(16, 5)})
	run := remotely("build", "//farm:pack", "--remote_download_toplevel")
	wantRemote(t, run, "PackInventory", "PackCook", "PackFinalize", "PackAssemble")
	wantCooked(t, run, "wall.glb.meta.json")
	w.matchesCommand(t, "farm/pack", "--project", "farm", "--profile", "web", "assets", "props")

	// Nothing here can run for Windows, but Bazel tells what it would start.
	const programs = `mnemonic("PackFinalize|ExecutableSymlink", //farm:pack + //farm:verify)`
	planned := Must(w.Command("aquery", "--extra_execution_platforms=//executors:windows", programs).Output())
	for _, want := range []string{"packcook_windows_amd64/packcook.exe", "farm/verify.exe"} {
		if !strings.Contains(string(planned), want) {
			t.Errorf("an executor with Windows should get %s:\n%s", want, planned)
		}
	}
}
