package cook_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

func cookedRow(n int, kind string, payload Object) string {
	return Pack(with(Asset(n, kind, payload), "execution", "cooked"))
}

func (g *game) withPlugin(name string) *game {
	return g.open(standard.Options{Plugins: []string{name}})
}

// edit writes files, and waits until a plugin's own read of them can be trusted.
func (g *game) edit(files Files) {
	g.write(files)
	time.Sleep(30 * time.Millisecond)
}

func TestAShaderEditRecooksItsUsers(t *testing.T) {
	const plugin, glow = "tools/cookers.mjs", "019b7a40-5c00-7000-8000-000000000501"
	Installed(t, "programs") // Where that skips, the example may be out of reach too.
	files := Read("../e2e/glow", false)
	files["assets/shaders/flat.wgsl"] = "#define_import_path game::flat\nfn flat() {}\n"
	flatPass := Object{"name": "Flat", "program": Object{"module": "game::flat"}}
	files["assets/flat.pack.json"] = cookedRow(1, "screen-effect", Object{"passes": []Object{flatPass}})
	g := newGame(t, files)
	g.fails("a cooker for the kind")
	g.withPlugin(plugin).cooks(2)
	g.cooks(0)

	const light, main = "assets/shaders/light.wgsl", "assets/shaders/glow.wgsl"
	g.write(Files{light: strings.Replace(files[light], "0.2126", "0.25", 1)})
	g.cooks(1)
	got := Load(t, g.Out)[glow]
	wantRow := Object{"subject": "internal-asset", "execution": "cooked", "lifecycle": "current"}
	if !strings.Contains(string(got.Artifacts["Glow.wgsl"]), "vec3f(0.25,") || !Near(got.Row, wantRow, 0) {
		t.Errorf("got %v", got)
	}

	g.write(Files{main: "\uFEFF" + strings.ReplaceAll(files[main], "\n", "\r\n")})
	g.withPlugin(plugin).cooks(0)
	g.matchesCold()
	g.edit(Files{"tools/compose.mjs": files["tools/compose.mjs"] + "// edited"})
	g.withPlugin(plugin).cooks(2)
	g.matchesCold()
}

const moodyPlugin = `import fs from 'node:fs';
const draft = ({ guid, source }) =>
  ({ guid, payload: { from: source.mood }, refs: [], artifacts: {}, inputFingerprint: 'f' });
export const cookers = [{ key: 'prop', async cook(input) {
  switch (input.source.mood) {
    case 'crash': console.error('last words'); process.exit(3);
    case 'hang': for (;;);
    case 'stray': fs.writeSync(1, 'hello\n'); break;
    case 'throw': throw new Error('no good');
    case 'lie': return { ...draft(input), guid: '00000000-0000-7000-8000-000000000000' };
    case 'empty': return { ...draft(input), payload: null };
    case 'chat': console.log('hello'); break;
  }
  return draft(input);
} }];`

func TestABadPluginHarmsNoOtherCook(t *testing.T) {
	faults := map[string]string{
		"crash": "exit status 3): last words",
		"hang":  "a time-out",
		"stray": `"hello"`,
		"throw": "no good",
		"lie":   "in place of its input's",
		"empty": "no payload",
	}
	files := Files{"p.mjs": moodyPlugin}
	for i, mood := range strings.Fields("crash hang stray throw lie empty chat calm") {
		files["assets/"+mood+".pack.json"] = cookedRow(i, "prop", Object{"mood": mood})
	}
	g := newGame(t, files).open(standard.Options{Plugins: []string{"p.mjs"}, ScriptTimeout: 5 * time.Second})
	for _, d := range g.fails("assets/chat.pack.json: info: p.mjs: hello") {
		mood := strings.TrimSuffix(strings.TrimPrefix(d.File, "assets/"), ".pack.json")
		want, fails := faults[mood]
		if fails != (d.Severity == pack.Blocking) || !strings.Contains(d.Message, want) {
			t.Errorf("got %+v", d)
		}
		if fails {
			delete(faults, mood)
			Check(os.Remove(g.path(d.File)))
		}
	}
	g.cooks(0)
	if len(faults) > 0 {
		t.Errorf("not reported: %v", faults)
	}
}

func TestAPluginsImporter(t *testing.T) {
	g := newGame(t, Files{
		"p.mjs": `export const importers = [{ key: 'page', async import(context) {
			const [html, css] = [await context.readSource(), await context.readSibling('hud.css')];
			if (!css.ok) return css;
			const payload = { html: Buffer.from(html.value).toString(), title: context.importSettings.title };
			const artifacts = { css: { mediaType: 'text/css', bytes: css.value } };
			const asset = { guid: context.subAssets[0].guid, kind: 'page', payload, refs: [], artifacts };
			return { ok: true, value: { assets: [asset] } };
		} }];`,
		"assets/hud.html":           "<p>",
		"assets/hud.html.meta.json": Sidecar(1, "page", "page", Object{"importSettings": Object{"title": "HUD"}}),
	}).withPlugin("p.mjs")
	g.fails("assets/hud.css")
	for _, css := range []string{"p {}", "b {}"} {
		g.write(Files{"assets/hud.css": css})
		g.cooks(1)
		got := Load(t, g.Out)[GUID(1)]
		wantPayload := Object{"html": "<p>", "title": "HUD"}
		if string(got.Artifacts["css"]) != css || !Near(got.Entry["payload"], wantPayload, 0) {
			t.Errorf("got %v", got)
		}
	}
}

func TestAPluginInAnotherLanguage(t *testing.T) {
	const (
		description = `{"blobs":[],"op":"result","cookers":["prop"],"identity":"1"}`
		artifacts   = `{"a":{"mediaType":"text/plain","bytes":{"$binary":0,"class":"Uint8Array"}}}`
		draft       = `{"guid":"%s","payload":{},"refs":[],"inputFingerprint":"f","artifacts":` + artifacts + `}`
		result      = `{"blobs":[3],"op":"result","dependencies":["data/a","data/b/","more/*"],"draft":` + draft + `}`
		program     = `#!/bin/sh
while read -r request; do case $request in
*'"describe"'*) echo '` + description + `' ;;
*) printf '%%s\nabc' '` + result + `' ;;
esac; done`
	)
	g := newGame(t, Files{"assets/a.pack.json": cookedRow(1, "prop", Object{})})
	g.edit(Files{"p.sh": fmt.Sprintf(program, GUID(1)), "data/a": "1", "more/a": "1"})
	Check(os.Chmod(g.path("p.sh"), 0o755))
	g.withPlugin("p.sh").cooks(1)
	if got := Load(t, g.Out)[GUID(1)].Artifacts["a"]; string(got) != "abc" {
		t.Errorf("got %q", got)
	}
	for _, dependency := range []string{"data/a", "data/b", "more/b"} {
		g.edit(Files{"data/other": dependency, "more/a": dependency})
		g.cooks(0)
		g.edit(Files{dependency: "2"})
		g.cooks(1)
	}
}

// marker is a Go host's material cooker.
type marker struct{}

func (marker) Kind() string     { return "material" }
func (marker) Identity() string { return "1" }

func (marker) Cook(_ context.Context, _ *cook.Job, input *authored.Object) (*cook.Draft, error) {
	program := pack.Artifact{Key: "program", MediaType: "text/wgsl", Data: []byte(input.Text("sourceKey"))}
	return &cook.Draft{Payload: input.Object("source"), Artifacts: []pack.Artifact{program}}, nil
}

func TestOnlyACustomMaterialOfAScriptIsCooked(t *testing.T) {
	material := func(n int, module string) string {
		fields := "undefined, passes: [{ name: 'Forward', program: { module: '" + module + "' } }]"
		return strings.Replace(script(n, "", fields), "'prop'", "'material'", 1)
	}
	g := newGame(t, Files{
		"assets/a.pack.ts": material(1, "game::toon"),
		"assets/b.pack.ts": material(2, "forgeax::default-unlit"),
		"assets/toon.wgsl": "#define_import_path game::toon",
	})
	g.fails("assets/a.pack.ts", "game::toon")
	g.Cookers = []cook.Cooker{marker{}}
	g.Target = pack.Studio
	g.cooks(2)
	loaded := Load(t, g.Out)
	if string(loaded[outputOf(1)].Artifacts["program"]) != "out" || loaded[outputOf(2)].Artifacts["program"] != nil {
		t.Errorf("got %v", loaded)
	}
	g.edit(Files{"assets/toon.wgsl": "#define_import_path game::toon\n// edited"})
	g.cooks(1)
}

func TestAnImporterCanHaveAnImageCompressed(t *testing.T) {
	const plugin = `export const importers = [{ key: 'skin', async import(context) {
  const { value: source } = await context.readSource();
  const { value: { texture, ...body } } = await context.decodeImage(source, 'image/png', context.importSettings);
  const asset = { guid: context.subAssets[0].guid, kind: 'texture', payload: texture, refs: [], artifacts: { body } };
  return { ok: true, value: { assets: [asset] } };
} }];`
	sidecar := Sidecar(1, "skin", "texture", Object{"importSettings": Object{"compressionMode": "uastc", "mipmap": true}})
	g := newGame(t, Files{"plugin.mjs": plugin, "assets/a.skin": PNG(8, 1), "assets/a.skin.meta.json": sidecar})
	g.withPlugin("plugin.mjs").cooks(1)
	got := Load(t, g.Out)[GUID(1)]
	codec := At(got.Entry, "artifacts", "body", "assetCodec")
	g.has(codec, Object{"name": "basis", "profile": "uastc-ldr", "container": "ktx2"})
	if levels := Transcode(t, got.Artifacts["body"])[0]; len(levels) != 4 {
		t.Errorf("%d levels", len(levels))
	}
}

func TestNamesThatAreStoredDecomposedGiveTheSameBytes(t *testing.T) {
	effect := Object{"mood": "calm", "passes": []Object{{"program": Object{"module": "né.wgsl"}}}}
	files := Files{
		"été/café.png":           PNG(8, 1),
		"été/café.png.meta.json": Sidecar(1, "image", "texture", nil),
		"été/cafz.meta.json":     Sidecar(2, "image", "texture", Object{"source": "@lib/ü.png"}),
		"été/école/é.pack.json":  cookedRow(3, "prop", effect),
		"été/né.wgsl":            "fn f() {}",
		"../là/ü.png":            PNG(8, 2),
		"outils/é.mjs":           moodyPlugin,
	}
	outputs := map[norm.Form]Files{}
	for _, form := range []norm.Form{norm.NFC, norm.NFD} {
		g := newGame(t, nil)
		for name, content := range files {
			g.write(Files{form.String(name): content})
		}
		g.Roots = []string{"été"}
		g.Aliases = map[string]string{"lib": "../là"}
		g.withPlugin("outils/é.mjs").cooks(3)
		outputs[form] = g.output()
	}
	Same(t, "composed and decomposed", outputs[norm.NFD], outputs[norm.NFC])
}

func TestAPluginsResultComesFromTheRemoteCache(t *testing.T) {
	remote := newServer(t)
	for i, c := range []struct {
		table  string
		remote int
	}{{table: "one"}, {table: "one", remote: 1}, {table: "two"}, {table: "one", remote: 1}} {
		g := newGame(t, Files{
			"p.mjs":              moodyPlugin + "fs.readFileSync('table');",
			"table":              c.table,
			"assets/a.pack.json": cookedRow(1, "prop", Object{"mood": "calm"}),
		})
		g.RemoteCache = remote.URL
		g.RemoteTimeout = ampleTimeout
		g.RemoteUpload = true
		if result := g.withPlugin("p.mjs").build(); result.Remote != c.remote || len(result.Diagnostics) > 0 {
			t.Errorf("checkout %d: %d were remote\n%s", i, result.Remote, result.Diagnostics.Text())
		}
	}
}
