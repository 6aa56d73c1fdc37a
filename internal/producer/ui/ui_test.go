package ui_test

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/producer/ui"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// build cooks assets/ui/hud.ui.html, whose sidecar lies in another folder. Files are named relative to the HTML file.
func build(t testing.TB, target pack.Target, files Files, settings Object) (Loaded, string) {
	dir := t.TempDir()
	sidecar := Sidecar(1, "ui", "ui", Object{"source": "ui/hud.ui.html", "importSettings": settings})
	Files{"hud.ui.html": "<p></p>", "hud.ui.css": "", "../hud.meta.json": sidecar}.Write(filepath.Join(dir, "assets/ui"))
	files.Write(filepath.Join(dir, "assets/ui"))
	options := cook.Options{Project: dir, Target: target, Producers: []producer.Producer{ui.Producer{}}}
	result := Must(cook.Build(context.Background(), options))
	if result.Diagnostics.Blocked() {
		return Loaded{}, result.Diagnostics.Text()
	}
	return Load(t, filepath.Join(dir, "dist"))[GUID(1)], ""
}

func TestCompanionsAreFoundWhereTheRuntimeLooks(t *testing.T) {
	const page = `<!-- <img src="no.png"> --><IMG SRC=./img//a.png?v=2><a href="#top">src="no.png"</a>
<template><img src="%C3%A9&amp;.JPG"></template><svg><use xlink:href="b.svg#icon"/></svg>
<p style="background: url(&quot;c.webp&quot;)"></p><style>p { mask: url(d.png) }</style><img src="">`
	const sheet = `/* url(no.png) @import */ p::after { content: "url(no.png)"; filter: url(#blur); --my-url: myurl(no) }
@font-face { src: URL( 'f\6f nt.woff2' ) } i { background: url(img/../img/a.png), url(g\).png) }`
	names := []string{"b.svg", "c.webp", "d.png", "font.woff2", "g).png", "img/a.png", "listed.txt", "é&.JPG"}
	files := Files{"hud.ui.html": page, "hud.ui.css": sheet}
	for _, name := range names {
		files[name] = "the file " + name
	}
	asset, faults := build(t, pack.Current, files, Object{"resources": []string{"listed.txt"}})
	if got := slices.Sorted(maps.Keys(asset.Artifacts)); !slices.Equal(got, names) {
		t.Fatalf("got %q\n%s", got, faults)
	}
	want := Object{
		"payload":   Object{"guid": GUID(1), "html": page, "css": sheet, "sourcePath": "hud.ui.html"},
		"artifacts": Object{"é&.JPG": Object{"mediaType": "image/jpeg"}, "font.woff2": Object{"mediaType": "font/woff2"}},
	}
	if !Near(asset.Entry, want, 0) || At(asset.Entry, "artifacts", "b.svg", "delivery") != nil {
		t.Error(asset.Entry)
	}
}

func TestSettings(t *testing.T) {
	texts := Object{"fallbackLng": "en", "defaultNS": "hud", "resources": Object{"en": Object{"hud": Object{"hi": "Hi"}}}}
	files := Files{"hud.ui.html": "\uFEFF<img src=a.png>\r\n", "a.png": "a", "texts.json": JSON(texts)}
	settings := Object{"localization": "texts.json", "browserExtensions": []string{"css"}, "delivery": "stream"}
	asset, faults := build(t, pack.Current, files, settings)
	want := Object{
		"payload":   Object{"html": "<img src=a.png>\n", "localization": texts, "browserExtensions": []string{"css"}},
		"artifacts": Object{"a.png": Object{"delivery": "stream", "path": SHA256("a")[:32] + ".png"}},
	}
	if !Near(asset.Entry, want, 0) {
		t.Error(asset.Entry, faults)
	}
}

func TestWhatWouldNotMountIsRefused(t *testing.T) {
	_, got := build(t, pack.Current, Files{
		"hud.ui.html": "<img srcset='a.png 2x'>\n <img src='gone.png'><img src='../up.png'><a href='https://example.com/'>",
		"hud.ui.css":  "\n@import 'other.css';\np { background: url('my icon.png'), url(a.gif) } /* \xe9 */",
		"texts.json":  `{"fallbackLng": "en", "defaultNS": "hud", "resources": {"de": {"hud": {"n": 1}}}}`,
	}, Object{"localization": "texts.json", "browserExtensions": []string{"js"}, "resource": []string{}})
	for _, want := range []string{
		"assets/ui/hud.ui.html:1:1: error: the runtime refuses a UI that has srcset",
		`assets/ui/hud.ui.html:2:2: error: cannot find "ui/gone.png"`,
		`refuses the URL "../up.png"`, `refuses the URL "https://example.com/"`, `refuses the URL "my icon.png"`,
		"assets/ui/hud.ui.css:2:1: error: the runtime refuses a UI that has @import",
		`"a.gif": a UI's files must end in`, "not in UTF-8",
		"assets/ui/texts.json:1:", "resources.de.hud.n: expected a string", "fallbackLng and defaultNS",
		"backdrop-filter", `did you mean "resources"`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
}

func TestStudioTakesOnlyAPlainUI(t *testing.T) {
	if asset, faults := build(t, pack.Studio, nil, Object{}); At(asset.Entry, "payload", "html") != "<p></p>" {
		t.Error(asset.Entry, faults)
	}
	_, faults := build(t, pack.Studio, Files{"hud.ui.html": "<img src=a.png>", "a.png": "a"}, Object{})
	if !strings.Contains(faults, "import-feature-not-built-in") {
		t.Error(faults)
	}
}
