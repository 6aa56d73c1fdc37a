package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// A studio is a project that has been built into dist.
type studio struct {
	t   *testing.T
	dir string
}

// addTexture adds an image, with a sidecar that gives it the nth GUID.
func addTexture(files Files, name string, n int, content string) {
	files[name] = content
	files[name+".meta.json"] = Sidecar(n, "image", "texture", nil)
}

// releasable has two textures, a material of the first, a prop, and a script that reads the prop.
func releasable() Files {
	files := Files{
		"assets/m.pack.json": Pack(Material(3, Object{"baseColorTexture": Object{"texture": 0}}, GUID(1))),
		"assets/p.pack.json": Pack(Asset(4, "prop", Object{"n": 1})),
		"assets/s.pack.ts":   Reader(5, "import { n } from './help';", GUID(4)),
		"assets/help.ts":     "export const n = 1",
	}
	addTexture(files, "assets/a.png", 1, PNG(8, 1))
	addTexture(files, "assets/b.png", 2, PNG(8, 2))
	return files
}

// srgbSidecar is that of the nth texture with one setting changed.
func srgbSidecar(n int) string {
	return Sidecar(n, "image", "texture", Object{"importSettings": Object{"colorSpace": "srgb"}})
}

func newStudio(t *testing.T, files Files, flags ...string) studio {
	s := studio{t: t, dir: t.TempDir()}
	s.edit(Files{"packcook.json": `{"buildCacheRoot": "cache"}`})
	s.edit(files)
	s.passes(append([]string{"build"}, flags...)...)
	return s
}

func (s studio) edit(files Files)        { files.Write(s.dir) }
func (s studio) path(name string) string { return filepath.Join(s.dir, name) }

func (s studio) passes(args ...string) string {
	s.t.Helper()
	return Run(s.t, s.dir, packcook, args...)
}

// fails expects a command to exit with 1, and to print each of the texts.
func (s studio) fails(args string, texts ...string) {
	s.t.Helper()
	output, err := Attempt(s.dir, packcook, strings.Fields(args)...)
	for _, text := range texts {
		if err == nil || err.Error() != "exit status 1" || !strings.Contains(output, text) {
			s.t.Fatalf("%s: want exit status 1 and %q, got %v\n%s", args, text, err, output)
		}
	}
}

// gives expects the JSON of a command to have all that want has, and returns it.
func (s studio) gives(args string, want Object) (got Object) {
	s.t.Helper()
	output, _ := Attempt(s.dir, packcook, strings.Fields(args+" --json")...)
	if json.Unmarshal([]byte(output), &got) != nil || !Near(got, want, 0) {
		s.t.Fatalf("%s: got %s\nwant %s", args, output, JSON(want))
	}
	return got
}

// filesOf returns the names of a texture's three files in its output.
func filesOf(asset Loaded) map[string]string {
	body := asset.Row["packageUrl"].(string)
	return map[string]string{
		"body":     body,
		"receipt":  asset.Row["cookReceiptUrl"].(string),
		"artifact": filepath.Dir(body) + "/" + At(asset.Entry, "artifacts", "body", "path").(string),
	}
}
