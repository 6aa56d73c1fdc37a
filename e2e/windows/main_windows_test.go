package windows

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// packcook is the command. It is given, since under Wine there is no Go to build it with.
var packcook = os.Getenv("PACKCOOK_EXE")

func TestMain(m *testing.M) {
	switch {
	case filepath.Base(os.Args[0]) == interpreter:
		interpret(os.Args[1])
	case packcook == "":
		fmt.Println("skipped, since PACKCOOK_EXE does not name the command")
	default:
		m.Run()
	}
}

// folder is t.TempDir in a parent, or for "" in the usual one. It forgives Wine 8, where os.RemoveAll always fails.
func folder(t *testing.T, parent string) string {
	dir := Must(os.MkdirTemp(parent, "packcook test "))
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// A game is a project with a build cache of its own.
type game struct {
	*testing.T
	dir, cache string
}

func newGame(t *testing.T, files Files) game {
	g := game{T: t, dir: folder(t, ""), cache: folder(t, "")}
	files.Write(g.dir)
	return g
}

func texture(name string, n, seed int) Files {
	return Files{name: PNG(16, seed), name + ".meta.json": Sidecar(n, "image", "texture", nil)}
}

func (g game) name(path string) string { return filepath.Join(g.dir, path) }

func (g game) run(args ...string) string {
	g.Helper()
	return Run(g.T, g.dir, packcook, args...)
}

func (g game) tryBuild(args ...string) (string, error) {
	return Attempt(g.dir, packcook, append([]string{"build", "--build-cache-root", g.cache}, args...)...)
}

// build returns the assets of an output that loads.
func (g game) build(args ...string) map[string]Loaded {
	g.Helper()
	if printed, err := g.tryBuild(args...); err != nil {
		g.Fatalf("%v\n%s", err, printed)
	}
	return Load(g.T, g.name("dist"))
}

// wantAsFresh compares the output with that of a first build.
func (g game) wantAsFresh() {
	g.Helper()
	fresh := folder(g.T, "")
	g.run("build", "--no-cache", "--out", fresh)
	Same(g.T, "the output and a fresh one", Read(g.name("dist"), false), Read(fresh, false))
}

func decode(text string) (value Object) {
	if err := json.NewDecoder(strings.NewReader(text)).Decode(&value); err != nil {
		panic(fmt.Sprintf("%v: %q", err, text))
	}
	return value
}
