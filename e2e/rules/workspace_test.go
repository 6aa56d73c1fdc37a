package rules

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/testkit/bazel"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// packcook is the binary under test.
var packcook string

func TestMain(m *testing.M) { WithCommand(m, &packcook) }

// A workspace is a temporary folder with a Bazel server of its own.
type workspace struct{ bazel.Workspace }

func newWorkspace(t *testing.T, files Files, startup ...string) *workspace {
	if testing.Short() {
		t.Skip("installs and runs Bazel")
	}
	w := &workspace{Workspace: bazel.Workspace{
		Checkout:   Checkout(),
		Dir:        t.TempDir(),
		OutputBase: t.TempDir(),
		Startup:    startup,
	}}
	files.Write(w.Dir)
	t.Cleanup(func() { Check(w.Close()) })
	return w
}

// newGame returns a user's module, whose toolchain is the binary under test.
func newGame(t *testing.T, startup ...string) *workspace {
	module := bazel.Module(Checkout(), fmt.Sprintf("path = %q", packcook))
	return newWorkspace(t, Files{"MODULE.bazel": module}, startup...)
}

func (w *workspace) write(files Files) { files.Write(w.Dir) }

func (w *workspace) path(name string) string { return filepath.Join(w.Dir, name) }

func (w *workspace) text(name string) string { return string(Must(os.ReadFile(w.path(name)))) }

func (w *workspace) must(t *testing.T, verb string, args ...string) bazel.Run {
	t.Helper()
	run, err := w.Run(verb, args...)
	if err != nil {
		t.Fatalf("bazel %s %q: %v\n%s", verb, args, err, run.Output)
	}
	return run
}

func (w *workspace) build(t *testing.T, args ...string) bazel.Run {
	t.Helper()
	return w.must(t, "build", args...)
}

// fails runs a command line, and expects some texts in its one failure.
func (w *workspace) fails(t *testing.T, line string, texts ...string) {
	t.Helper()
	args := strings.Fields(line)
	run, err := w.Run(args[0], args[1:]...)
	for _, text := range texts {
		if err == nil || !strings.Contains(run.Output, text) {
			t.Fatalf("bazel %s should fail with %q: %v\n%s", line, text, err, run.Output)
		}
	}
}

func (w *workspace) clean() { Check(w.Command("clean").Run()) }

func wantRan(t *testing.T, run bazel.Run, cooks, finalizes int) {
	t.Helper()
	cooked, _ := run.Count("PackCook")
	finalized, _ := run.Count("PackFinalize")
	if cooked != cooks || finalized != finalizes {
		t.Errorf("ran %d PackCook and %d PackFinalize, want %d and %d", cooked, finalized, cooks, finalizes)
	}
}

func (w *workspace) commandOutput(t *testing.T, args ...string) Files {
	t.Helper()
	out := t.TempDir()
	Run(t, w.Dir, packcook, append([]string{"build", "--no-cache", "--out", out}, args...)...)
	return Read(out, false)
}

// matchesCommand compares a folder of bazel-bin with the output of `packcook build`.
func (w *workspace) matchesCommand(t *testing.T, folder string, args ...string) {
	t.Helper()
	Same(t, "Bazel and the command", Read(w.path("bazel-bin/"+folder), true), w.commandOutput(t, args...))
}

const loadRules = `load("@rules_pack//rules:defs.bzl", "pack", "pack_gate_test", "pack_library", "pack_verify_test")
package(default_visibility = ["//visibility:public"])
`

// everything is the srcs of a rule that takes its whole folder.
const everything = `srcs = glob(["**"])`

// buildFile returns a BUILD file with some rules.
func buildFile(rules ...string) string { return loadRules + strings.Join(rules, "") }

func rule(kind, name string, attributes ...string) string {
	return fmt.Sprintf("%s(name = %q, %s)\n", kind, name, strings.Join(attributes, ", "))
}

// under copies a folder of the checkout to one of a game, as a user would take it.
func under(folder, original string) Files {
	files := Files{}
	for name, content := range Read(filepath.Join(Checkout(), original), false) {
		if !strings.HasPrefix(name, "bazel-") {
			files[filepath.Join(folder, name)] = strings.Replace(content, `load("//rules`, `load("@rules_pack//rules`, 1)
		}
	}
	return files
}
