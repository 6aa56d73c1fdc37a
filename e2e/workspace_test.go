package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/fixture"
)

// A workspace is a fresh copy of the checkout, with its own Bazel server.
type workspace struct {
	dir, outputBase string
}

func newWorkspace(t *testing.T) *workspace {
	if testing.Short() {
		t.Skip("installs and runs Bazel")
	}
	w := &workspace{dir: t.TempDir()}
	for name := range strings.SplitSeq(run(t, checkout, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00") {
		if info, err := os.Stat(filepath.Join(checkout, name)); err == nil && !info.IsDir() {
			Files{name: string(Must(os.ReadFile(filepath.Join(checkout, name))))}.Write(w.dir)
			Check(os.Chmod(filepath.Join(w.dir, name), info.Mode()))
		}
	}
	return w.withFreshOutputBase(t)
}

func (w *workspace) withFreshOutputBase(t *testing.T) *workspace {
	fresh := &workspace{w.dir, t.TempDir()}
	t.Cleanup(func() { run(t, w.dir, "./bazelw", "--output_base", fresh.outputBase, "clean", "--expunge") })
	return fresh
}

// cached lets our own actions use the disk cache too.
const cached = "--modify_execution_info=Pack.*=-no-cache"

// build runs `bazel build` and counts the actions that ran, by mnemonic and by runner.
func (w *workspace) build(args ...string) (ran map[string]int, output string, err error) {
	log := filepath.Join(w.outputBase, "execution.json")
	// Compiled Go is kept between runs, to save a minute. Our own actions always run.
	flags := []string{
		"--output_base", w.outputBase, "build", "--execution_log_json_file", log, "--noexecution_log_sort",
		"--disk_cache", filepath.Join(Must(os.UserCacheDir()), "packcook-toolbox", "bazel-disk-cache"), "--modify_execution_info=Pack.*=+no-cache",
	}
	output, err = attempt(w.dir, "./bazelw", append(flags, args...)...)
	data, _ := os.ReadFile(log)
	ran = map[string]int{}
	for spawns := json.NewDecoder(bytes.NewReader(data)); spawns.More(); {
		var spawn struct {
			Mnemonic, Runner string
			CacheHit         bool
		}
		if Check(spawns.Decode(&spawn)); strings.HasPrefix(spawn.Mnemonic, "Pack") && !spawn.CacheHit {
			ran[spawn.Mnemonic]++
			ran[spawn.Runner]++
		}
	}
	return ran, output, err
}

func (w *workspace) mustBuild(t *testing.T, args ...string) map[string]int {
	t.Helper()
	ran, output, err := w.build(args...)
	if err != nil {
		t.Fatalf("bazel build %q: %v\n%s", args, err, output)
	}
	return ran
}

// matchesCommand compares a folder of bazel-bin with the output of `packcook build`.
func (w *workspace) matchesCommand(t *testing.T, folder string, args ...string) {
	t.Helper()
	out := t.TempDir()
	run(t, w.dir, packcook, append([]string{"build", "--no-cache", "--out", out}, args...)...)
	Same(t, "Bazel and the command", Read(filepath.Join(w.dir, "bazel-bin", folder), true), Read(out, false))
}
