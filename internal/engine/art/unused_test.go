package art_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// said builds a project cold and then warm, and returns the diagnostics, which must be the same both times.
func said(t *testing.T, files Files, roots ...string) pack.Diagnostics {
	options := cook.Options{
		Project:        t.TempDir(),
		Roots:          roots,
		Producers:      standard.Producers(),
		BuildCacheRoot: t.TempDir(),
	}
	files.Write(options.Project)
	cold := Must(cook.Build(t.Context(), options))
	warm := Must(cook.Build(t.Context(), options))
	if cold.Diagnostics.Text() != warm.Diagnostics.Text() {
		t.Errorf("the cold build said\n%s\nand the warm one\n%s", cold.Diagnostics.Text(), warm.Diagnostics.Text())
	}
	return warm.Diagnostics
}

func packWithArtifact(path string) string {
	asset := Asset(5, "prop", Object{})
	asset["artifacts"] = Object{"icon": Object{"path": path, "mediaType": "image/png"}}
	return Pack(asset)
}

func TestABuildMentionsArtThatDoesNotShip(t *testing.T) {
	diagnostics := said(t, Files{
		"assets/a.png":           PNG(1, 1),
		"assets/a.png.bak":       "",
		"assets/a.png.meta.json": Sidecar(1, "image", "texture", nil),
		"assets/a.psd":           "",
		"assets/far.png":         PNG(1, 2),
		"assets/icon.meta.json":  Sidecar(2, "image", "texture", Object{"source": "far.png"}),
		"assets/p.pack.json":     packWithArtifact("artifact.png"),
		"assets/artifact.png":    PNG(1, 3),
		"assets/notes.md":        "",
		"assets/._shadow.png":    "",

		"assets/castle.fbx":         "",
		"assets/deep/Forgotten.PNG": PNG(1, 4),
	})
	var mentioned []string
	for _, d := range diagnostics {
		if d.Code == diag.ArtUnused {
			mentioned = append(mentioned, d.File)
		}
	}
	if diagnostics.Blocked() || !slices.Equal(mentioned, []string{"assets/castle.fbx", "assets/deep/Forgotten.PNG"}) {
		t.Errorf("it said\n%s", diagnostics.Text())
	}
}

func TestTheMentionsAreBounded(t *testing.T) {
	files := Files{"assets/p.pack.json": Pack(Asset(1, "prop", Object{}))}
	for n := range 50 {
		files[fmt.Sprintf("assets/%d.png", n)] = ""
	}
	if diagnostics := said(t, files); len(diagnostics) != 20 || !strings.Contains(diagnostics.Text(), "30 more") {
		t.Errorf("it said\n%s", diagnostics.Text())
	}
}

func TestARootThatAddsNothingIsAWarning(t *testing.T) {
	diagnostics := said(t, Files{
		"assets/a.meta.json": Sidecar(1, "image", "texture", Object{"source": "../raw/a.png"}),
		"raw/a.png":          PNG(1, 1),
		"ra/notes.md":        "",
	}, "assets", "raw", "ra")
	want := "warning: there is no Pack, script or sidecar in ra [root-empty]"
	if len(diagnostics) != 1 || diagnostics[0].Error() != want {
		t.Errorf("it said\n%s", diagnostics.Text())
	}
}
