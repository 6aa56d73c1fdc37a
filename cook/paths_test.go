package cook_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// Promise 8.
func TestInputsStayInsideTheProject(t *testing.T) {
	g := newGame(
		t,
		Files{
			"../secret/s.wav":  Sound("secret"),
			"../library/l.wav": Sound("library"),
			"../second/r.wav":  Sound("root"),
			"raw/p.wav":        Sound("project"),
		},
	)
	g.Roots, g.Aliases = []string{"assets", "../second"}, map[string]string{"lib": "../library"}
	Check(os.Symlink("../../secret/s.wav", g.path("raw/file.wav")))
	Check(os.Symlink("../../secret", g.path("raw/folder")))
	Check(os.Symlink("p.wav", g.path("raw/near.wav")))

	refer := map[string]func(ref string) Files{
		"source": func(ref string) Files {
			return Files{"assets/a.meta.json": Sidecar(1, "audio", "audio", Object{"source": ref})}
		},
		"read": func(ref string) Files {
			return Files{"assets/a": "include " + ref, "assets/a.meta.json": Sidecar(1, "includer", "text", nil)}
		},
	}
	for _, files := range refer {
		for _, ref := range []string{
			"../../secret/s.wav", `..\..\secret\s.wav`, g.path("../secret/s.wav"), "../../secret/absent.wav", "C:/s.wav",
			"../raw/file.wav", "../raw/folder/s.wav", "../raw/folder/absent.wav", "@lib/../secret/s.wav",
		} {
			g.write(files(ref))
			g.fails(string(diag.PathRefused))
		}
		for ref, want := range map[string]string{
			"../raw/p.wav": "project", `..\raw\p.wav`: "project", g.path("raw/p.wav"): "project", "../raw/near.wav": "project",
			"@lib/l.wav": "library", "../../second/r.wav": "root",
		} {
			g.write(files(ref))
			g.cooks(1)
			if asset := Load(t, g.Out)[GUID(1)]; string(asset.Artifacts["source"]) != Sound(want) &&
				At(asset.Entry, "payload", "text") != Sound(want) {
				t.Errorf("%s: got %v", ref, asset)
			}
			for name, content := range g.output() {
				if strings.Contains(content, filepath.Dir(g.Project)) {
					t.Errorf("%s: %s holds an absolute path", ref, name)
				}
			}
		}
	}
	g.write(refer["source"]("@art/x.wav"))
	g.fails(string(diag.UnknownPath), "[lib]")
}

func TestLinkTurnedOutwardIsNotServedFromTheCache(t *testing.T) {
	g := newGame(t, starter())
	g.cooks(4)
	Check(os.Rename(g.path("assets/t/part.txt"), g.path("../part.txt")))
	Check(os.Symlink(g.path("../part.txt"), g.path("assets/t/part.txt")))
	g.fails(string(diag.PathRefused))
}

func TestFileNames(t *testing.T) {
	sound := func(source string) string { return Sidecar(1, "audio", "audio", Object{"source": source}) }
	for stored, ref := range map[string]string{"cafe\u0301.wav": "caf\u00e9.wav", "a b%20#+.WAV": "a b%20#+.WAV"} {
		g := newGame(t, Files{"assets/" + stored: Sound("x"), "assets/" + stored + ".meta.json": sound(ref)})
		g.cooks(1)
		if got := Load(t, g.Out)[GUID(1)].Row["sourcePath"]; got != "assets/"+ref {
			t.Errorf("got %+q", got)
		}
	}
	g := newGame(t, Files{"assets/Hero.wav": Sound("x"), "assets/a.meta.json": sound("hero.wav")})
	g.fails(`spell it "Hero.wav"`)
	g.write(Files{"assets/hero.wav": Sound("y")})
	g.fails("rename one of the two")
	newGame(t, Files{"assets/a.pack.json": Pack(), "assets/A.pack.json": Pack()}).fails("rename one of the two")
}
