package plugin_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

const pluginFile = "tools/p.mjs"

// cookerOf returns a plugin whose cooker ships the value of an expression, which may use the row's `source`.
// The code in `before` runs as the plugin loads, and may add members to `extra`, which become the cooker's.
func cookerOf(before, value string) string {
	return fmt.Sprintf(`import fs from 'node:fs';
import { createRequire } from 'node:module';
const require = createRequire(import.meta.url);
const extra = {};
const attempt = async (work) => { try { return await work(); } catch { return 'none'; } };
%s
export const cookers = [{ key: 'prop', ...extra, async cook({ guid, source }) {
  const payload = { value: String(await (%s)) };
  return { guid, payload, refs: [], artifacts: {}, inputFingerprint: 'f', sourceDependencies: source.listed };
} }];`, before, value)
}

func row(n int, source Object) string {
	asset := Asset(n, "prop", source)
	asset["execution"] = "cooked"
	return Pack(asset)
}

// A game is a project with one plugin, and with an output and a cache of its own.
type game struct {
	t    *testing.T
	node string
	cook.Options
}

// eachNode runs a test under the Node of the toolbox, and under any other on the PATH.
// The loaders of Node 20 and Node 22 are tracked in different ways.
func eachNode(t *testing.T, test func(t *testing.T, node string)) {
	nodes := map[string]string{}
	candidates := []string{Program(t, "node")}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		candidates = append(candidates, filepath.Join(folder, "node"))
	}
	for _, node := range candidates {
		if version, err := exec.Command(node, "--version").Output(); err == nil {
			nodes[strings.TrimSpace(string(version))] = node
		}
	}
	for version, node := range nodes {
		t.Run(version, func(t *testing.T) { test(t, node) })
	}
}

// newGame has one row, unless the files have others.
func newGame(t *testing.T, node, plugin string, files Files) *game {
	dir := t.TempDir()
	g := &game{t: t, node: node, Options: cook.Options{
		Project:        filepath.Join(dir, "project"),
		Out:            filepath.Join(dir, "out"),
		BuildCacheRoot: filepath.Join(dir, "cache"),
	}}
	g.write(Files{pluginFile: plugin, "assets/0.pack.json": row(0, Object{})})
	g.write(files)
	return g
}

func (g *game) path(name string) string { return filepath.Join(g.Project, name) }

// write makes a symbolic link of a content "-> TARGET", and removes a file whose content is "-".
func (g *game) write(files Files) {
	for name, content := range files {
		target, isLink := strings.CutPrefix(content, "-> ")
		if isLink || content == "-" {
			Check(os.RemoveAll(g.path(name)))
		}
		switch {
		case isLink:
			Check(os.MkdirAll(filepath.Dir(g.path(name)), 0o777))
			Check(os.Symlink(target, g.path(name)))
		case content != "-":
			Files{name: content}.Write(g.Project)
		}
	}
}

// start starts the plugin anew, as each run of the command does. Without it, the processes live on, as a server's do.
func (g *game) start() *game {
	g.t.Helper()
	options := standard.Options{Node: g.node, Plugins: []string{pluginFile}}
	registry, err := standard.Open(context.Background(), g.Project, options)
	if err != nil {
		g.t.Fatal(err)
	}
	g.t.Cleanup(registry.Close)
	g.Producers = registry.Producers
	g.Cookers = registry.Cookers
	return g
}

// cooks builds, expects success with exactly this many cooks, and returns what --explain says of them.
func (g *game) cooks(count int) string {
	g.t.Helper()
	result := Must(cook.Build(context.Background(), g.Options))
	if result.Diagnostics.Blocked() || len(result.Cooked) != count {
		g.t.Fatalf("want %d cooks, got %v\n%s", count, result.Cooked, result.Diagnostics.Text())
	}
	return fmt.Sprint(result.Cooked)
}

// ships expects the value of the row with a number.
func (g *game) ships(n int, want string) {
	g.t.Helper()
	if got := At(Load(g.t, g.Out)[GUID(n)].Entry, "payload", "value"); got != want {
		g.t.Errorf("row %d ships %q, want %q", n, got, want)
	}
}

// elsewhere returns a copy of the game in another folder, with no output and the same cache.
func (g *game) elsewhere() *game {
	other := *g
	dir := g.t.TempDir()
	other.Project = filepath.Join(dir, "project")
	other.Out = filepath.Join(dir, "out")
	Read(g.Project, true).Write(other.Project)
	return &other
}
