package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestVerifyFindsEveryDamage(t *testing.T) {
	for _, target := range []string{"current", "studio-0.3"} {
		s := newStudio(t, releasable(), "--target", target)
		s.passes("verify", "--recook")
		good := Read(s.path("dist"), false)
		loaded := Load(t, s.path("dist"))
		first, second := filesOf(loaded[GUID(1)]), filesOf(loaded[GUID(2)])
		for part, name := range first {
			s.findsDamagedFile(name, good[name], good[second[part]])
		}
		s.findsDamagedIndex(good["pack-index.json"], first["body"], second["body"])
		s.findsChangedSources()
		Same(t, "after verifying", Read(s.path("dist"), false), good)
	}
}

// findsDamagedFile damages a file of the first asset in each way, and then puts it back. other is another asset's file.
func (s studio) findsDamagedFile(name, content, other string) {
	wantFound := func() {
		for _, args := range []string{"verify --no-source", "verify --guid " + GUID(1), "archive"} {
			s.fails(args, GUID(1), name, "run packcook build")
		}
	}
	flipped := []byte(content)
	flipped[len(flipped)-5] ^= 1
	for _, damaged := range []string{string(flipped), content[:len(content)/2], other} {
		s.edit(Files{"dist/" + name: damaged})
		wantFound()
	}
	Check(os.Remove(s.path("dist/" + name)))
	wantFound()
	s.edit(Files{"dist/" + name: content})
}

// findsDamagedIndex damages the index in each way, and then puts it back. It is given the URLs of two bodies.
func (s studio) findsDamagedIndex(index, first, second string) {
	replace := func(old, text string) string { return strings.Replace(index, old, text, 1) }
	for want, damaged := range map[string]string{
		"pack-index.json:1:":     index[:len(index)/2],
		"pack-index.json":        "",
		GUID(9):                  replace(GUID(2), GUID(9)),
		GUID(1):                  strings.NewReplacer(first, second, second, first).Replace(index),
		`"failed"`:               replace(`"lifecycle":"current"`, `"lifecycle":"failed"`),
		"metadata":               replace(`"name":`, `"metadata":{},"name":`),
		"is degraded":            `{"authority":"degraded","entries":` + index + `}`,
		"no blocking diagnostic": replace(`"name":`, `"diagnostics":[{"severity":"blocking"}],"name":`),
	} {
		s.edit(Files{"dist/pack-index.json": damaged})
		s.fails("verify --no-source", want, "pack-index.json")
	}
	s.edit(Files{"dist/pack-index.json": index})
}

// findsChangedSources edits each sort of source in turn. That fails only a check against the project.
func (s studio) findsChangedSources() {
	for name, c := range map[string]struct{ content, names, says string }{
		"assets/a.png":           {content: PNG(8, 3), names: GUID(1), says: "assets/a.png: error"},
		"assets/a.png.meta.json": {content: srgbSidecar(1), names: GUID(1), says: "its settings"},
		"assets/help.ts":         {content: "export const n = 2", names: "assets/s.pack.ts", says: "its dependency"},
		"assets/b.png":           {content: "broken", names: GUID(2), says: "does not cook now"},
		"assets/p.pack.json": {
			content: Pack(Asset(4, "prop", Object{"n": 2})), names: GUID(4), says: "assets/p.pack.json: error",
		},
	} {
		s.edit(Files{name: c.content})
		s.fails("verify", c.names, c.says, "run packcook build")
		s.passes("verify", "--catalog", "dist")
		s.edit(releasable())
	}
}

func TestVerifyAppliesTheLoadersRules(t *testing.T) {
	everyKind := string(Must(os.ReadFile("../cook/testdata/kinds.pack.ts")))
	s := newStudio(t, Files{"assets/kinds.pack.ts": everyKind}, "--base", "https://cdn.example/assets/v1")
	s.passes("gate")
	// Another tool's names do not vouch for the content.
	body := func(asset Object) Files {
		row := Object{"guid": GUID(1), "kind": asset["kind"], "packageUrl": "/assets/a.pack.json"}
		return Files{"other/assets/a.pack.json": Pack(asset), "other/pack-index.json": JSON([]Object{row})}
	}
	s.edit(body(Material(1, Object{})))
	s.passes("verify", "--catalog", "other")
	s.fails("gate --catalog other", "asset-source-unknown", "asset-not-cooked")
	s.edit(body(Asset(1, "sampler", Object{"magFilter": "cubic"})))
	s.fails("verify --catalog other", "payload-schema-mismatch", GUID(1))
	s.edit(body(Asset(1, "prop", Object{}, GUID(2))))
	s.fails("verify --catalog other", "pack-output-reference-missing", GUID(2))
	escaping := Asset(1, "prop", Object{})
	escaping["artifacts"] = Object{"a": Object{"path": "%2e%2e/../packcook.json", "mediaType": "m"}}
	s.edit(body(escaping))
	s.fails("archive --catalog other", "a path under the body's folder")
}

func TestRecookNamesTheFirstDifference(t *testing.T) {
	s := newStudio(t, releasable())
	s.edit(Files{"assets/p.pack.json": Pack(Asset(4, "prop", Object{"n": 2})), "assets/a.png": PNG(8, 9)})
	s.fails("verify --catalog dist --recook", "expected 2 at payload.n, as a cold cook gives, found 1",
		"at artifacts.body.")
}

func TestEvidence(t *testing.T) {
	s := newStudio(t, releasable())
	server := httptest.NewServer(http.StripPrefix("/game", http.FileServer(http.Dir(s.path("dist")))))
	defer server.Close()
	cook := func(status, freshness string) Object {
		return Object{"cook": Object{"status": status, "freshness": freshness}}
	}
	for _, catalog := range []string{"dist/pack-index.json", server.URL + "/game"} {
		s.gives("verify --project . --catalog "+catalog+" --guid "+GUID(1), Object{
			"ok":        true,
			"cook":      Object{"status": "ready", "freshness": "current", "receipt": Object{"status": "succeeded"}},
			"package":   Object{"status": "passed"},
			"artifacts": Object{"body": Object{"verification": "passed"}},
			"source":    Object{"origin": "sourceMeta", "sourcePath": "assets/a.png"},
			"texture":   Object{"width": 8, "colorSpace": "linear"},
			"usedBy":    []Object{{"guid": GUID(3)}},
			"recovery":  nil,
		})
	}
	s.gives("lookup --catalog dist "+GUID(1), cook("ready", "unknown"))
	s.gives("lookup ./assets/m.pack.json", Object{"assets": []Object{{
		"uses":    []Object{{"kind": "texture"}},
		"package": Object{"status": "notChecked"},
		"cook":    cook("notRequired", "current")["cook"],
	}}})

	s.edit(Files{
		"assets/a.png":           PNG(8, 5),
		"assets/n.wav":           Sound("n"),
		"assets/n.wav.meta.json": Sidecar(9, "audio", "audio", nil),
		"assets/p.pack.json":     Pack(Asset(4, "prop", Object{})),
	})
	Check(os.Remove(s.path("dist/" + filesOf(Load(t, s.path("dist"))[GUID(2)])["artifact"])))
	for n, want := range map[int]Object{
		1: cook("ready", "stale"),
		4: cook("notRequired", "stale"),
		9: cook("notCooked", "unknown"),
		2: {"package": Object{"status": "failed"}, "artifacts": Object{"body": Object{"verification": "failed"}}},
	} {
		want["ok"] = true
		if s.gives("lookup --guid "+GUID(n), want)["recovery"] == nil {
			t.Errorf("%d has no recovery step", n)
		}
		s.fails("verify --guid "+GUID(n), GUID(n))
	}
	s.passes("lookup", s.path("assets/n.wav.meta.json"))
	s.fails("lookup assets/nothing.png", "asset-not-found")
}
