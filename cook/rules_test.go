package cook_test

import (
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/config"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func imageFiles(n int, name string, settings Object) Files {
	return Files{name: PNG(64, n), name + ".meta.json": Sidecar(n, "image", "texture", Object{"importSettings": settings})}
}

// ruled returns a game with a packcook.json and three images. The second has settings of its own.
func ruled(t *testing.T, settings string) *game {
	g := newGame(t, imageFiles(1, "assets/ui/a.png", Object{}))
	g.write(imageFiles(2, "assets/ui/b.png", Object{"downscaleMaxDimension": 16, "colorSpace": "srgb"}))
	g.write(imageFiles(3, "assets/c.png", Object{}))
	g.configure(settings)
	return g
}

func (g *game) configure(settings string) {
	g.t.Helper()
	g.write(Files{config.File: settings})
	loaded, diagnostics := config.Load(g.Project)
	if len(diagnostics) > 0 {
		g.t.Fatal(diagnostics.Text())
	}
	g.Rules = loaded.Rules
	g.Profiles = loaded.Profiles
}

// hasTextures expects a width and a colour space for each of the three images.
func (g *game) hasTextures(want ...any) {
	g.t.Helper()
	var got []any
	for n := 1; n <= 3; n++ {
		payload := Load(g.t, g.Out)[GUID(n)].Entry["payload"]
		got = append(got, At(payload, "width"), At(payload, "colorSpace"))
	}
	if !Near(got, want, 0) {
		g.t.Errorf("got %v, want %v", got, want)
	}
}

const someRules = `{
	"rules": [
		{"match": "**", "settings": {"colorSpace": "srgb"}},
		{"match": "./assets/ui", "settings": {"colorSpace": "linear", "downscaleMaxDimension": 32}}],
	"profiles": {
		"tiny": {"rules": [{"match": "**/ui/*.png", "settings": {"downscaleMaxDimension": 8}}]},
		"roomy": {"extends": "tiny", "rules": [{"match": "**", "settings": {"downscaleMaxDimension": 48}}]},
		"whole": {"rules": [{"match": "**/a.png", "settings": {"downscaleMaxDimension": null}}]}}}`

func TestRulesThenTheProfileThenTheSidecar(t *testing.T) {
	g := ruled(t, someRules)
	g.cooks(3)
	g.hasTextures(32, "linear", 16, "srgb", 64, "srgb")
	g.cooks(0)

	g.Profile = "tiny"
	g.cooks(2)
	g.hasTextures(8, "linear", 8, "srgb", 64, "srgb")
	g.Profile = "roomy"
	g.cooks(1)
	g.hasTextures(8, "linear", 8, "srgb", 48, "srgb")
	g.Profile = "whole"
	g.cooks(1)
	g.hasTextures(64, "linear", 16, "srgb", 64, "srgb")
	g.matchesCold()
}

func TestEditingARuleCooksOnlyWhatItChanges(t *testing.T) {
	g := ruled(t, someRules)
	g.cooks(3)
	g.configure(strings.Replace(someRules, ": 32", ": 24", 1))
	if cooked := g.cooks(1).Cooked[0]; cooked.Declaration != "assets/ui/a.png.meta.json" ||
		!strings.Contains(cooked.Cause, "rule") {
		t.Error(cooked)
	}
}

func TestAProjectsProfileAddsToTheBuiltInOne(t *testing.T) {
	g := ruled(t, `{"profiles": {"web": {"rules": [{"match": "**/c.png", "settings": {"downscaleMaxDimension": 4}}]}}}`)
	g.write(Files{"assets/ui/a.png": PNG(1100, 1)})
	g.Profile = "mobile"
	g.cooks(3)
	loaded := Load(t, g.Out)
	a, c := At(loaded[GUID(1)].Entry, "payload", "width"), At(loaded[GUID(3)].Entry, "payload", "width")
	if a != 1024.0 || c != 4.0 {
		t.Errorf("the widths are %v and %v", a, c)
	}
}

func TestFaultsOfRulesAndProfiles(t *testing.T) {
	g := ruled(t, `{"rules": [{"match": "*.png", "settings": {}},
		{"match": "**/c.png", "settings": {"colorSpace": "sRBG"}}],
		"profiles": {"a": {"extends": "b"}, "b": {"extends": "a"}}}`)
	g.fails("assets/c.png.meta.json", "a rule or the profile sets colorSpace", `"*.png", which matches no source`)
	for profile, want := range map[string]string{
		"a": "a → b → a", "wbe": `no profile "wbe"; it must be "a", "b", "mobile"`,
	} {
		g.Profile = profile
		if _, err := cook.Build(t.Context(), g.Options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the profile %s gave %v", profile, err)
		}
	}
	for settings, want := range map[string]string{
		`{"rules": [{"match": "assets\\ui\\**", "settings": {}}]}`:             "write / between folders",
		`{"rules": [{"match": "**", "settings": {"compresionMode": "auto"}}]}`: `did you mean "compressionMode"`,
		`{"profiles": {"a": {"rule": []}}}`:                                    `"rules"`,
	} {
		g.write(Files{config.File: settings})
		if _, diagnostics := config.Load(g.Project); !strings.Contains(diagnostics.Text(), want) {
			t.Errorf("%s gave %s", settings, diagnostics.Text())
		}
	}
}
