package rules

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/testkit/bazel"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// compiled returns flags that keep compiled Go between runs, which saves minutes. Our actions and the tests always run.
func compiled() []string {
	return []string{
		"--disk_cache", filepath.Join(Must(os.UserCacheDir()), "packcook-toolbox", "bazel-disk-cache"),
		"--modify_execution_info=Pack.*=+no-cache", "--nocache_test_results", "--test_output=errors",
	}
}

// ownGoModules gives a game a later and an earlier version of two Go modules than packcook has. Neither may be used.
const ownGoModules = `bazel_dep(name = "gazelle", version = "0.54.0")
go_deps = use_extension("@gazelle//:extensions.bzl", "go_deps")
go_deps.module(path = "github.com/klauspost/compress", version = "v1.999.0", sum = "h1:absent")
go_deps.module(path = "github.com/zeebo/blake3", version = "v0.0.1", sum = "h1:absent")
use_repo(go_deps, "com_github_klauspost_compress", "com_github_zeebo_blake3")
`

func TestFromSource(t *testing.T) {
	w := newWorkspace(t, nil)
	CopyCheckout(t, w.Dir)
	t.Run("everything passes", func(t *testing.T) {
		w.must(t, "test", append(compiled(), "//...")...)
		w.matchesCommand(t, "assets/pack")
		Run(t, w.Dir, packcook, "verify", "--catalog", "bazel-bin/assets/pack.tar.zst", "--project", ".")
	})
	t.Run("the reference is current", w.testReference)
	t.Run("BUILD files are current", func(t *testing.T) {
		w.build(t, append(compiled(), "//:gazelle")...)
		// By default, Gazelle asks the module proxy about each import, though go.mod has the answer.
		Run(t, w.Dir, "bazel-bin/gazelle_/gazelle", "-external=static", "-mode=diff")
	})
	t.Run("from another module", func(t *testing.T) {
		smoke := newWorkspace(t, nil)
		smoke.Dir = w.path("e2e/smoke")
		smoke.write(Files{"MODULE.bazel": smoke.text("MODULE.bazel") + ownGoModules})
		smoke.passesSmoke(t, compiled()...)
		// The command also tries the extensions of the offline stand-ins, so it fails after it has answered.
		shown, _ := smoke.Command("mod", "show_repo", "@com_github_zeebo_blake3").CombinedOutput()
		if !strings.Contains(string(shown), `version = "v0.0.1"`) {
			t.Errorf("the game should keep its own version:\n%s", shown)
		}
	})
}

func (w *workspace) passesSmoke(t *testing.T, flags ...string) {
	t.Helper()
	if run := w.must(t, "test", append(flags, "//...")...); !strings.Contains(run.Output, "2 tests pass") {
		t.Errorf("both tests should run:\n%s", run.Output)
	}
	w.matchesCommand(t, "assets/pack", "assets", "props")
}

func integrity(name string) string {
	digest := sha256.Sum256(Must(os.ReadFile(name)))
	return "sha256-" + base64.StdEncoding.EncodeToString(digest[:])
}

func TestPrebuilt(t *testing.T) {
	smoke := func(t *testing.T, version string, files Files) *workspace {
		w := newWorkspace(t, under("", "e2e/smoke"))
		w.Version = version
		w.write(files)
		return w
	}
	download := func(name string) string {
		return fmt.Sprintf("url = %q, integrity = %q", "file://"+name, integrity(name))
	}

	t.Run("Bazel 9", func(t *testing.T) {
		archive := filepath.Join(t.TempDir(), "packcook.tar.gz")
		Run(t, filepath.Dir(packcook), "tar", "-I", "gzip -1", "-cf", archive, "packcook")
		// The binary of another platform is never fetched.
		const other = `use_extension("@rules_pack//rules:extensions.bzl", "packcook").prebuilt(
    platform = "windows_arm64", url = "file:///absent", integrity = "x")`
		w := smoke(t, "", Files{"MODULE.bazel": bazel.Module(Checkout(), download(archive)) + other})
		w.passesSmoke(t)
		wrongDigest := integrity(filepath.Join(Checkout(), "LICENSE"))
		tampered := fmt.Sprintf("url = %q, integrity = %q", "file://"+archive, wrongDigest)
		for prebuilt, message := range map[string]string{
			tampered:                 "Checksum was",
			`url = "file:///absent"`: "integrity: a download must be pinned",
			`path = "tools/absent"`:  "tools/absent; build or download packcook to there",
		} {
			w.write(Files{"MODULE.bazel": bazel.Module(Checkout(), prebuilt)})
			w.fails(t, "build //assets:pack", message)
		}
	})
	t.Run("Bazel 7", func(t *testing.T) {
		module := bazel.Module(Checkout(), `path = "bin/packcook"`)
		w := smoke(t, "7.7.1", Files{"MODULE.bazel": module, "bin/note": ""})
		Check(os.Symlink(packcook, w.path("bin/packcook")))
		w.passesSmoke(t)
		w.write(oddGame())
		w.must(t, "test", "//game:verify")
		w.matchesCommand(t, "game/pack", "--project", "game", "--target", "studio-0.3", "--base", "/orbit")
	})
	t.Run("Bazel 7 with WORKSPACE", func(t *testing.T) {
		text := fmt.Sprintf(`local_repository(name = "rules_pack", path = %q)
load("@rules_pack//rules:repositories.bzl", "packcook_prebuilt")
packcook_prebuilt(name = "packcook", %s)
`, Checkout(), download(packcook))
		smoke(t, "7.7.1", Files{"MODULE.bazel": "", "WORKSPACE": text}).passesSmoke(t, "--config=workspace")
	})
}

func TestTheREADMEShowsTheSmokeModule(t *testing.T) {
	example := regexp.MustCompile("(?s)```python\n(.*?)```").FindSubmatch(Must(os.ReadFile("../../README.md")))[1]
	if build := Must(os.ReadFile("../smoke/assets/BUILD.bazel")); string(example) != string(build) {
		t.Errorf("the README has\n%s\nand the module has\n%s", example, build)
	}
}
