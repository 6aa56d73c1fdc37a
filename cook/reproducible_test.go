package cook_test

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// Promise 3.
func TestSameBytesFromAnyFolderAndJobCount(t *testing.T) {
	eachTarget(t, starter(), func(g *game) {
		g.Jobs = 1
		g.cooks(4)
		elsewhere := newGame(g.t, starter())
		link := filepath.Join(g.t.TempDir(), "link")
		Check(os.Symlink(elsewhere.Project, link))
		elsewhere.Project, elsewhere.Roots, elsewhere.Target, elsewhere.Jobs = link, []string{
			filepath.Join(link, "assets"),
		}, g.Target, 16
		elsewhere.cooks(4)
		Same(g.t, "two checkouts", elsewhere.output(), g.output())
		for name, content := range g.output() {
			if strings.Contains(content, filepath.Dir(g.Project)) {
				g.t.Errorf("%s holds an absolute path", name)
			}
		}
		elsewhere.Out, elsewhere.BuildCacheRoot = elsewhere.Out+"2", g.BuildCacheRoot
		elsewhere.cooks(0)
	})
}

func TestTextAsWindowsSavesIt(t *testing.T) {
	clean := newGame(t, starter())
	clean.cooks(4)
	wide := func(order binary.ByteOrder) func(string) string {
		return func(text string) string {
			return string(Must(binary.Append(nil, order, utf16.Encode([]rune("\ufeff"+text)))))
		}
	}
	for form, save := range map[string]func(string) string{
		"CRLF":     func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"BOM":      func(text string) string { return "\ufeff" + text },
		"UTF-16LE": wide(binary.LittleEndian),
		"UTF-16BE": wide(binary.BigEndian),
	} {
		files := starter()
		for name := range files {
			if strings.HasSuffix(name, ".json") {
				files[name] = save(files[name])
			}
		}
		g := newGame(t, files)
		g.BuildCacheRoot = clean.BuildCacheRoot
		g.cooks(0)
		Same(t, form, g.cold(), clean.output())
	}
	if sound := Load(t, clean.Out)[GUID(2)].Artifacts["source"]; string(sound) != starter()["assets/s.wav"] {
		t.Errorf("a binary file was changed to %q", sound)
	}
}

func TestMovingAFolderCooksNothing(t *testing.T) {
	eachTarget(t, starter(), func(g *game) {
		g.cooks(4)
		Check(os.Rename(g.path("assets/art"), g.path("assets/Art é")))
		Check(os.Rename(g.path("assets/t"), g.path("assets/texts")))
		g.cooks(0)
		g.matchesCold()
		if got := Load(g.t, g.Out)[GUID(1)].Row["sourcePath"]; got != "assets/Art é/a.png" {
			g.t.Errorf("the sourcePath is %v", got)
		}
	})
}
