package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func builtProject(t *testing.T, files Files) string {
	dir := t.TempDir()
	files.Write(dir)
	if output, err := buildIn(dir, "").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return dir
}

func oneTexture() Files {
	return Files{"assets/a.png": PNG(64, 1), "assets/a.png.meta.json": Sidecar(1, "image", "texture", nil)}
}

// shell runs a script in dir, and returns what it printed and did not redirect.
func shell(dir, script string) (string, error) {
	command := exec.Command("sh", "-c", script)
	command.Dir = dir
	command.Env = append(os.Environ(), "XDG_CACHE_HOME="+filepath.Join(dir, "cache"))
	output, err := command.CombinedOutput()
	return string(output), err
}

func TestAStreamIsAddedToAndNeverErased(t *testing.T) {
	dir := builtProject(t, oneTexture())
	for _, script := range []string{
		`echo earlier >log; packcook gate --markdown /dev/stdout >>log; echo later >>log`,
		`{ echo earlier; packcook gate --markdown /dev/stdout; echo later; } >log`,
		`{ echo earlier; packcook gate --markdown /dev/stderr; echo later; } >log 2>&1`,
		`echo earlier >log; packcook gate --markdown /dev/fd/3 3>>log; echo later >>log`,
	} {
		Must(shell(dir, script))
		log := string(Must(os.ReadFile(filepath.Join(dir, "log"))))
		if !strings.HasPrefix(log, "earlier\n## Asset gate: ✅ passed") || !strings.HasSuffix(log, "\nlater\n") {
			t.Errorf("%s gave\n%s", script, log)
		}
	}
}

func TestAnArchiveOnTheStandardOutputIsWhole(t *testing.T) {
	dir := builtProject(t, oneTexture())
	output, err := shell(dir, `packcook archive --out file && packcook archive --out /dev/stdout >piped && cmp file piped`)
	if err != nil {
		t.Errorf("%v: %s", err, output)
	}
}

func TestAResultThatCannotBeWrittenIsAFailure(t *testing.T) {
	dir := builtProject(t, oneTexture())
	for _, args := range []string{"catalog --no-cache --json", "verify --no-source", "--help", "--version"} {
		// A limit on file size fails the write as a full disk does.
		output, err := shell(dir, "ulimit -f 0; packcook "+args+" >result")
		if err == nil || !strings.Contains(output, "the result could not be written") {
			t.Errorf("%s: got %v and %q", args, err, output)
		}
	}
}

func TestArchivesToOnePathDoNotCollide(t *testing.T) {
	dir := builtProject(t, oneTexture())
	var archives sync.WaitGroup
	for range 8 {
		archives.Go(func() {
			if output, err := shell(dir, "packcook archive --out out/game && packcook verify --catalog out/game"); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	archives.Wait()
	if left := Read(filepath.Join(dir, "out"), true); len(left) != 1 {
		t.Errorf("%d files are left", len(left))
	}
}

// The sidecar names none of its objects, as those of the engine's own tools do not.
func TestAnObjectIsShownAndFoundByItsOwnName(t *testing.T) {
	m := NewModel()
	subAssets := []Object{{"guid": GUID(9), "kind": "scene", "sourceIndex": 0, "sourceKey": "scene"}}
	for i, key := range []string{"Door", "Cube", "Cube#2"} {
		m.Show(m.Quad())
		m.Get("meshes", i)["name"] = strings.TrimSuffix(key, "#2")
		subAssets = append(subAssets, Object{"guid": GUID(i), "kind": "mesh", "sourceIndex": i, "sourceKey": "mesh:" + key})
	}
	dir := builtProject(t, Files{
		"assets/kit.glb":           m.GLB(),
		"assets/kit.glb.meta.json": Sidecar(1, "gltf", "mesh", Object{"subAssets": subAssets}),
	})
	if listed := Must(shell(dir, "packcook catalog")); !strings.Contains(listed, " Door ") {
		t.Errorf("the catalog is\n%s", listed)
	}
	for query, want := range map[string][]string{
		"Door":             {GUID(0)},
		"door --no-source": {GUID(0)},
		"mesh:Cube#2":      {GUID(2)},
		"Cube":             {GUID(1), GUID(2)},
		"Window":           nil,
	} {
		output, _ := shell(dir, "packcook lookup "+query)
		var found []string
		for line := range strings.Lines(output) {
			if strings.HasPrefix(line, "asset ") {
				found = append(found, strings.Fields(line)[1])
			}
		}
		if strings.Join(found, " ") != strings.Join(want, " ") {
			t.Errorf("%s found\n%s", query, output)
		}
	}
}
