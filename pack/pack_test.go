package pack_test

import (
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

const (
	guidA = "0190a000-0000-7000-8000-00000000000a"
	guidB = "0190a000-0000-7000-8000-00000000000b"

	packText = `{"schemaVersion":"2.0.0","kind":"internal-text-package","assets":[
{"guid":"` + guidA + `","kind":"sampler","sourceKey":"a","payload":{},"refs":[]},
{"guid":"` + guidB + `","kind":"thing","sourceKey":"b","payload":{},"refs":["` + guidA + `"]}]}`
	sidecarText = `{"schemaVersion":1,"kind":"external-asset-package","importer":"image","importSettings":{},"subAssets":[
{"guid":"` + guidA + `","kind":"texture","sourceIndex":0,"sourceKey":"a"},
{"guid":"` + guidB + `","kind":"texture","sourceIndex":1,"sourceKey":"b"}]}`
)

func TestGUID(t *testing.T) {
	if guid, ok := pack.ParseGUID(strings.ToUpper(guidA)); !ok || guid.String() != guidA || guid[15] != 0x0a {
		t.Errorf("got %v, %v", guid, ok)
	}
	for _, bad := range []string{
		"",
		"{" + guidA + "}",
		strings.ReplaceAll(guidA, "-", ""),
		strings.Replace(guidA, "-", "0", 1),
		guidA[:35] + "g",
	} {
		if _, ok := pack.ParseGUID(bad); ok {
			t.Errorf("%q parsed", bad)
		}
	}
}

func TestMalformedDeclarations(t *testing.T) {
	for _, c := range []struct{ text, old, replacement, want string }{
		{packText, `"2.0.0"`, `"4.0.0"`, `1:18: error: schemaVersion: expected "1.0.0", "2.0.0" or "3.0.0"`},
		{packText, `"assets"`, `"Assets"`, `spell it "assets"`},
		{packText, guidB, "b", "3:9: error: assets[1].guid: expected a GUID"},
		{packText, `,"refs":[]`, "", "2:1: error: assets[0].refs: expected an array, found nothing"},
		{packText, `"sourceKey":"b"`, `"sourceKey":"a"`, "duplicate-source-key"},
		{packText, `"sourceKey":"b"`, `"sourceIndex":1`, "missing-source-key"},
		{packText, `"assets"`, `"packageId":"p","assets"`, "assets[0].execution"},
		{packText, `"assets"`, `"revision":{"digest":"d","rootId":"r"},"assets"`, "revision.observedAt"},
		{packText, `"assets"`, `"provenance":{"provider":"p"},"assets"`, "provenance.version"},
		{packText, `"assets"`, `"diagnostics":[{"code":"c","severity":"blocking"}],"assets"`, "diagnostics[0].subject"},
		{packText, `"refs":[]`, `"refs":[],"artifacts":{"a b":{"path":"p","mediaType":"m"}}`, "an artifact key"},
		{packText, `"kind":"thing"`, `"kind":"particle-effect","execution":"direct"`, `"cooked" for a particle-effect`},
		{sidecarText, `,"sourceKey":"b"`, "", "source-index-ambiguous"},
		{sidecarText, `"sourceIndex":1`, `"sourceIndex":-1`, "subAssets[1].sourceIndex"},
		{sidecarText, `"importSettings":{}`, `"importSettings":{},"sourceOverrides":{"c":{}}`, "unknown-source-key"},
		{sidecarText, `"importSettings":{},`, "", "importSettings: expected an object"},
	} {
		name, code := "x.pack.json", pack.CodeMalformedPack
		if c.text == sidecarText {
			name, code = "x.png.meta.json", pack.CodeMalformedMeta
		}
		doc := pack.ParseDeclaration(name, []byte(strings.Replace(c.text, c.old, c.replacement, 1)))
		text := doc.Diagnostics.Text()
		if !strings.Contains(text, c.want) || doc.Diagnostics[0].Code != code {
			t.Errorf("%s → %s: got\n%swant %s", c.old, c.replacement, text, c.want)
		}
		if doc.Producer != "" || len(doc.Mentioned) == 0 {
			t.Errorf("%s: a broken file should only mention GUIDs: %+v", c.want, doc.Declaration)
		}
	}
}

func TestSidecarDefaults(t *testing.T) {
	doc := pack.ParseDeclaration("Hero.PNG.META.JSON", []byte(sidecarText))
	const provenance = `{"provider":"image","version":"1"}`
	if doc.Source != "Hero.PNG" || doc.Facts.Provenance != provenance || len(doc.Diagnostics) > 0 {
		t.Errorf("got %+v", doc)
	}
	shader := pack.ParseDeclaration("x.wgsl.meta.json", []byte(`{"importer":"shader","anything":1}`))
	if shader.Producer != "" || len(shader.Diagnostics) > 0 {
		t.Errorf("a shader sidecar is not ours: %+v", shader)
	}
}

func TestDiagnosticsCannotCommandATerminal(t *testing.T) {
	fault := pack.Fault(diag.SourceInvalid, "s", "e", "a", "h").At("a\x1b[2J\n.png", pack.Position{})
	text := pack.Diagnostics{fault}.Text()
	if !strings.HasPrefix(text, `a\x1b[2J\n.png: error:`) {
		t.Errorf("got %q", text)
	}
}

func TestSayingKeepsTheFields(t *testing.T) {
	fault := pack.Fault(diag.SourceInvalid, "the depth", "at most 3", "4", "flatten it")
	want := *fault
	want.Message = "4 levels are too many"
	if got := *fault.Saying("%d levels are too many", 4); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func FuzzParseDeclaration(f *testing.F) {
	f.Add(packText, true)
	f.Add(sidecarText, false)
	f.Fuzz(func(t *testing.T, text string, isPack bool) {
		name := "x.meta.json"
		if isPack {
			name = "x.pack.json"
		}
		for _, d := range pack.ParseDeclaration(name, []byte(text)).Diagnostics {
			if d.Line < 1 || d.Column < 1 || d.Expected == "" || d.Actual == "" || d.Hint == "" {
				t.Errorf("an incomplete diagnostic: %+v", d)
			}
		}
	})
}

func TestLikeNoticesShareOneHint(t *testing.T) {
	for severity, want := range map[pack.Severity]int{pack.Info: 1, pack.Blocking: 2} {
		d := &pack.Diagnostic{Severity: severity, Hint: "import it"}
		if got := strings.Count(pack.Diagnostics{d, d}.Text(), "import it"); got != want {
			t.Errorf("%s: the hint is shown %d times", severity, got)
		}
	}
}
