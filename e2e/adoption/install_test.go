package adoption

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/testkit/bazel"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestGoInstall(t *testing.T) {
	start(t)
	game := sample(t)
	home := t.TempDir()
	want := onAMD64(t).cook(t, game)
	// Our made-up version must stay out of the user's module cache, which serves the other modules as a proxy.
	Run(t, Checkout(), "go", "mod", "download")
	proxy := "file://" + strings.TrimSpace(Run(t, Checkout(), "go", "env", "GOMODCACHE")) + "/cache/download"
	environment := slices.Concat(likeRelease, ownGit, []string{
		"GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + repository(t) + ".insteadOf",
		"GIT_CONFIG_VALUE_0=https://" + module,
		"GONOPROXY=" + module,
		"GOPROXY=" + proxy,
		"GOSUMDB=off",
		"GOMODCACHE=" + home + "/modules",
		"GOBIN=" + home,
	})
	runIn(t, environment, game, "go", "install", module+"/tools/packcook@"+version)

	installed := program{filepath.Join(home, "packcook")}
	installed.wantVersion(t)
	Same(t, "go install and the release", installed.cook(t, game), want)

	// A pattern still compiles when the zip has lost only some of its files.
	zipped := Must(zip.OpenReader(filepath.Join(home, "modules/cache/download", module, "@v", version+".zip")))
	defer zipped.Close()
	const eachEmbedded = `{{range .EmbedFiles}}{{$.ImportPath}}/{{.}} {{end}}`
	embedded := strings.Fields(Run(t, Checkout(), "go", "list", "-f", eachEmbedded, "./..."))
	if len(embedded) == 0 {
		t.Error("go list found no embedded file")
	}
	for _, name := range embedded {
		if _, err := fs.Stat(zipped, strings.Replace(name, module, module+"@"+version, 1)); err != nil {
			t.Errorf("the module lacks a file that the build embeds: %v", err)
		}
	}
}

func TestBazelByGitOverride(t *testing.T) {
	start(t)
	prebuilt := regexp.MustCompile(`packcook\.prebuilt\(.*`).FindAllString(Read(release(t), false)["checksums.txt"], -1)
	w := bazel.Workspace{Checkout: Checkout(), Dir: sample(t), OutputBase: t.TempDir()}
	t.Cleanup(func() { Check(w.Close()) })
	targets := Read(w.Dir, false)["assets/BUILD.bazel"]
	Files{
		"MODULE.bazel": fmt.Sprintf(`bazel_dep(name = "rules_pack")
git_override(module_name = "rules_pack", remote = %q, tag = %q)
packcook = use_extension("@rules_pack//rules:extensions.bzl", "packcook")
RELEASE = %q
%s
`, "file://"+repository(t), version, "file://"+release(t), strings.Join(prebuilt, "\n")),
		"assets/BUILD.bazel": strings.Replace(targets, `load("//rules`, `load("@rules_pack//rules`, 1),
	}.Write(w.Dir)

	run, err := w.Run("test", "//assets:pack", "//assets:verify")
	if err != nil || len(run.Spawns) == 0 {
		t.Fatalf("bazel test: %v\n%s", err, run.Output)
	}
	if tool := run.Spawns[0].CommandArgs[0]; !strings.Contains(tool, "linux_amd64") {
		t.Errorf("Bazel ran %s, not the release", tool)
	}
	built := Read(filepath.Join(w.Dir, "bazel-bin/assets/pack"), true)
	Same(t, "Bazel and the release", built, onAMD64(t).cook(t, w.Dir))
}

func TestViteBuildFromTheTarball(t *testing.T) {
	start(t)
	game := sample(t)
	packcook := onAMD64(t)
	Files{
		"package.json":   `{"type": "module"}`,
		"index.html":     "<title>Game</title>",
		"vite.config.js": "import { pluginPack } from 'vite-plugin-packcook'; export default { plugins: [pluginPack()] };",
	}.Write(game)
	path := Installed(t, "programs") + ":/usr/bin:/bin"
	environment := []string{"PATH=" + path, "PACKCOOK=", "npm_config_cache=" + t.TempDir()}
	// A team lists the program for each of its platforms, and npm installs the one that fits.
	install := []string{"npm", "install", "--offline", "--no-audit"}
	programs := Must(filepath.Glob(filepath.Join(release(t), "packcook-*.tgz")))
	runIn(t, environment, game, slices.Concat(install, []string{"--save-optional"}, programs)...)
	runIn(t, environment, game, append(install, filepath.Join(release(t), tarball))...)
	if output, _ := Attempt(game, "node_modules/.bin/packcook-forgeax"); !strings.Contains(output, "no forgeax command") {
		t.Errorf("with no SDK, packcook-forgeax says %s", output)
	}
	// When npm passes over another platform's package, it removes the link that both would make.
	runIn(t, environment, game, "npm", "rebuild")
	program{"node_modules/.bin/packcook"}.run(t, game, "--version")
	vite := filepath.Join(Installed(t, "packages"), "node_modules/vite")
	Check(os.Symlink(vite, filepath.Join(game, "node_modules/vite")))
	runIn(t, environment, game, "node", "node_modules/vite/bin/vite.js", "build")

	built := Read(filepath.Join(game, "dist"), false)
	delete(built, "index.html")
	Same(t, "Vite and the release", built, packcook.cook(t, game))
	installed := Read(filepath.Join(game, "node_modules/vite-plugin-packcook"), false)
	if !strings.Contains(installed["package.json"], `"version": "`+version[1:]+`"`) || installed["LICENSE"] == "" {
		t.Errorf("the package lacks its version or its licence:\n%s", installed["package.json"])
	}
}
