package e2e

import (
	"encoding/json"
	"encoding/xml"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// A studio is a project that has been built into dist.
type studio struct {
	t   *testing.T
	dir string
}

func releasable() Files {
	return Files{
		"assets/a.png": PNG(8, 1), "assets/a.png.meta.json": Sidecar(1, "image", "texture", nil),
		"assets/b.png": PNG(8, 2), "assets/b.png.meta.json": Sidecar(2, "image", "texture", nil),
		"assets/m.pack.json": Pack(Material(3, Object{"baseColorTexture": Object{"texture": 0}}, GUID(1))),
		"assets/p.pack.json": Pack(Asset(4, "prop", Object{"n": 1})),
		"assets/s.pack.ts":   Reader(5, "import { n } from './help';", GUID(4)), "assets/help.ts": "export const n = 1",
	}
}

func newStudio(t *testing.T, files Files, flags ...string) studio {
	s := studio{t, t.TempDir()}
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

func (s studio) fails(args string, texts ...string) {
	s.t.Helper()
	output, err := Attempt(s.dir, packcook, strings.Fields(args)...)
	for _, text := range texts {
		if err == nil || err.Error() != "exit status 1" || !strings.Contains(output, text) {
			s.t.Fatalf("%s: want exit status 1 and %q, got %v\n%s", args, text, err, output)
		}
	}
}

func (s studio) gives(args string, want Object) (got Object) {
	s.t.Helper()
	output, _ := Attempt(s.dir, packcook, strings.Fields(args+" --json")...)
	if json.Unmarshal([]byte(output), &got) != nil || !Near(got, want, 0) {
		s.t.Fatalf("%s: got %s\nwant %s", args, output, JSON(want))
	}
	return got
}

func filesOf(asset Loaded) map[string]string {
	body := asset.Row["packageUrl"].(string)
	return map[string]string{
		"body": body, "receipt": asset.Row["cookReceiptUrl"].(string),
		"artifact": filepath.Dir(body) + "/" + At(asset.Entry, "artifacts", "body", "path").(string),
	}
}

func TestVerifyFindsEveryDamage(t *testing.T) {
	for _, target := range []string{"current", "studio-0.3"} {
		s := newStudio(t, releasable(), "--target", target)
		s.passes("verify", "--recook")
		good, loaded := Read(s.path("dist"), false), Load(t, s.path("dist"))
		for part, name := range filesOf(loaded[GUID(1)]) {
			content := good[name]
			for how, damaged := range map[string]string{
				"flip": content[:len(content)-5] + string(content[len(content)-5]^1) + content[len(content)-4:], "truncate": content[:len(content)/2],
				"remove": "", "swap": good[filesOf(loaded[GUID(2)])[part]],
			} {
				if s.edit(Files{"dist/" + name: damaged}); how == "remove" {
					Check(os.Remove(s.path("dist/" + name)))
				}
				for _, args := range []string{"verify --no-source", "verify --guid " + GUID(1), "archive"} {
					s.fails(args, GUID(1), name, "run packcook build")
				}
			}
			good.Write(s.path("dist"))
		}
		index := good["pack-index.json"]
		first, second := filesOf(loaded[GUID(1)])["body"], filesOf(loaded[GUID(2)])["body"]
		for damaged, want := range map[string]string{
			index[:len(index)/2]: "pack-index.json:1:",
			"":                   "pack-index.json",
			strings.Replace(index, GUID(2), GUID(9), 1):                                             GUID(9),
			strings.NewReplacer(first, second, second, first).Replace(index):                        GUID(1),
			strings.Replace(index, `"lifecycle":"current"`, `"lifecycle":"failed"`, 1):              `"failed"`,
			strings.Replace(index, `"name":`, `"metadata":{},"name":`, 1):                           "metadata",
			`{"authority":"degraded","entries":` + index + `}`:                                      "is degraded",
			strings.Replace(index, `"name":`, `"diagnostics":[{"severity":"blocking"}],"name":`, 1): "no blocking diagnostic",
		} {
			s.edit(Files{"dist/pack-index.json": damaged})
			s.fails("verify --no-source", want, "pack-index.json")
		}
		good.Write(s.path("dist"))
		for name, c := range map[string]struct{ content, guid, says string }{
			"assets/a.png":           {PNG(8, 3), GUID(1), "assets/a.png: error"},
			"assets/a.png.meta.json": {Sidecar(1, "image", "texture", Object{"importSettings": Object{"colorSpace": "srgb"}}), GUID(1), "its settings"},
			"assets/p.pack.json":     {Pack(Asset(4, "prop", Object{"n": 2})), GUID(4), "assets/p.pack.json: error"},
			"assets/help.ts":         {"export const n = 2", "assets/s.pack.ts", "its dependency"},
			"assets/b.png":           {"broken", GUID(2), "does not cook now"},
		} {
			s.edit(Files{name: c.content})
			s.fails("verify", c.guid, c.says, "run packcook build")
			s.passes("verify", "--catalog", "dist")
			s.edit(releasable())
		}
		Same(t, "after verifying", Read(s.path("dist"), false), good)
	}
}

func TestVerifyAppliesTheLoadersRules(t *testing.T) {
	s := newStudio(t, Files{"assets/kinds.pack.ts": string(Must(os.ReadFile("../cook/testdata/kinds.pack.ts")))}, "--base", "https://cdn.example/assets/v1")
	s.passes("gate")
	// Another tool's names do not vouch for the content.
	body := func(assets ...Object) Files {
		return Files{"other/assets/a.pack.json": Pack(assets...), "other/pack-index.json": JSON([]Object{{"guid": GUID(1), "kind": assets[0]["kind"], "packageUrl": "/assets/a.pack.json"}})}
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
	s.fails("verify --catalog dist --recook", "expected 2 at payload.n, as a cold cook gives, found 1", "at artifacts.body.")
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
			"ok": true, "cook": Object{"status": "ready", "freshness": "current", "receipt": Object{"status": "succeeded"}}, "package": Object{"status": "passed"},
			"artifacts": Object{"body": Object{"verification": "passed"}}, "source": Object{"origin": "sourceMeta", "sourcePath": "assets/a.png"},
			"texture": Object{"width": 8, "colorSpace": "linear"}, "usedBy": []Object{{"guid": GUID(3)}}, "recovery": nil,
		})
	}
	s.gives("lookup --catalog dist "+GUID(1), cook("ready", "unknown"))
	s.gives("lookup ./assets/m.pack.json", Object{"assets": []Object{{"uses": []Object{{"kind": "texture"}}, "package": Object{"status": "notChecked"}, "cook": cook("notRequired", "current")["cook"]}}})
	s.edit(Files{"assets/a.png": PNG(8, 5), "assets/n.wav": Sound("n"), "assets/n.wav.meta.json": Sidecar(9, "audio", "audio", nil), "assets/p.pack.json": Pack(Asset(4, "prop", Object{}))})
	Check(os.Remove(s.path("dist/" + filesOf(Load(t, s.path("dist"))[GUID(2)])["artifact"])))
	for n, want := range map[int]Object{
		1: cook("ready", "stale"), 4: cook("notRequired", "stale"), 9: cook("notCooked", "unknown"),
		2: {"package": Object{"status": "failed"}, "artifacts": Object{"body": Object{"verification": "failed"}}},
	} {
		if want["ok"] = true; s.gives("lookup --guid "+GUID(n), want)["recovery"] == nil {
			t.Errorf("%d has no recovery step", n)
		}
		s.fails("verify --guid "+GUID(n), GUID(n))
	}
	s.passes("lookup", s.path("assets/n.wav.meta.json"))
	s.fails("lookup assets/nothing.png", "asset-not-found")
}

func TestDiffAndGate(t *testing.T) {
	const hostile = "x`|<img src=x>]]>\n# @all"
	for _, target := range []string{"current", "studio-0.3"} {
		files := releasable()
		files["assets/gone.pack.json"] = Pack(Asset(6, "prop", Object{}), Asset(7, "prop", Object{}))
		s := newStudio(t, files, "--target", target)
		s.passes("gate", "--write-baseline", "baseline.json")
		s.passes("archive", "--out", "old.tar.zst")
		old := Read(s.path("dist"), false)
		old.Write(s.path("old"))
		s.edit(Files{"index/pack-index.json": old["pack-index.json"], "saved.json": "\uFEFF" + strings.ReplaceAll(Read(s.dir, false)["baseline.json"], "\n", "\r\n")})
		s.gives("diff --baseline baseline.json", Object{"patchBytes": 0, "changed": []any{}})

		renamed := Asset(7, "sampler", Object{})
		renamed["name"] = hostile
		s.edit(Files{
			"assets/a.png": PNG(16, 1), "assets/b.png.meta.json": Sidecar(2, "image", "texture", Object{"importSettings": Object{"colorSpace": "srgb"}}),
			"assets/help.ts": "export const n = 2", "assets/gone.pack.json": Pack(renamed, Asset(8, "prop", Object{})),
		})
		s.fails("gate", "asset-stale", "asset-not-cooked", "asset-source-unknown")
		s.passes("gate", "--no-source")
		s.passes("build", "--target", target)
		patch := 0
		for name, content := range Read(s.path("dist"), false) {
			if old[name] != content && !strings.Contains(name, ".receipt.") {
				patch += len(content)
			}
		}
		for _, baseline := range []string{"old", "old.tar.zst", "baseline.json", "saved.json", "index/pack-index.json"} {
			got := s.gives("diff --baseline "+baseline, Object{
				"added": []Object{{"guid": GUID(8)}}, "removed": []Object{{"guid": GUID(6)}}, "retyped": []Object{{"guid": GUID(7), "was": "prop", "kind": "sampler"}},
				"patchIsUpperBound": baseline[0] == 'i',
			})
			var causes []string
			for _, change := range got["changed"].([]any) {
				causes = append(causes, At(change, "sourcePath").(string)+" "+At(change, "causes", 0).(string))
			}
			if slices.Sort(causes); strings.Join(causes, ", ") != "assets/a.png source, assets/b.png settings, assets/s.pack.ts dependency" ||
				int(got["patchBytes"].(float64)) < patch || baseline[0] != 'i' && int(got["patchBytes"].(float64)) != patch {
				t.Errorf("%s: got %v and %v bytes, want %d", baseline, causes, got["patchBytes"], patch)
			}
		}

		s.passes(strings.Fields("gate --baseline old --max-total-bytes 1MB --max-patch-bytes 1MB --max-asset-bytes 2kB --max-kind-bytes texture=3kB --allow-lost " + GUID(6) + " --allow-lost " + GUID(7))...)
		s.fails("gate --baseline baseline.json --write-baseline baseline.json --max-total-bytes 1kB --max-patch-bytes 1kB --max-asset-bytes 1kB --max-kind-bytes texture=1kB --junit out/j.xml --markdown out/m.md",
			"its budget of 1.0 kB", "returning player", "assets/a.png: error", "kind texture", "--allow-lost "+GUID(6), "--allow-lost "+GUID(7))
		s.fails("gate --baseline baseline.json", GUID(6)) // the failed gate did not replace it
		var junit struct {
			Failures []string `xml:"testsuite>testcase>failure"`
		}
		written := Read(s.path("out"), false)
		if Check(xml.Unmarshal([]byte(written["j.xml"]), &junit)); len(junit.Failures) != 5 || !strings.Contains(junit.Failures[4], "<img src=x>]]>") {
			t.Errorf("got %s", written["j.xml"])
		}
		for line := range strings.Lines(written["m.md"]) {
			for i, part := range strings.Split(line, "`") {
				if i%2 == 0 && strings.ContainsAny(part, "<@") || i%2 == 1 && strings.ContainsAny(part, "|\n") {
					t.Errorf("a name became markup in %q", line)
				}
			}
		}
		if !strings.Contains(written["m.md"], "<img src=x>") {
			t.Errorf("got %s", written["m.md"])
		}
	}
}

func TestArchive(t *testing.T) {
	var archives []string
	for _, cores := range []string{"1", "8"} {
		t.Setenv("GOMAXPROCS", cores)
		s := newStudio(t, releasable())
		want := Read(s.path("dist"), false)
		s.edit(Files{"dist/index.html": "not ours", "extracted/.keep": ""})
		Check(os.Symlink("linked.tar.zst", s.path("pack.tar.zst")))
		s.passes("archive")
		Must(os.Readlink(s.path("pack.tar.zst"))) // written through, not replaced
		s.passes("gate", "--catalog", "pack.tar.zst")
		PutProgramsOnPath(t)
		Run(t, s.dir, "tar", "-xf", "pack.tar.zst", "-C", "extracted")
		Same(t, "the archive", Read(s.path("extracted"), false), want)
		archive := string(Must(os.ReadFile(s.path("pack.tar.zst"))))
		archives = append(archives, archive)
		s.edit(Files{"pack.tar.zst": archive[:len(archive)-2]})
		s.fails("verify --catalog pack.tar.zst", "pack.tar.zst", "catalog-invalid")
	}
	if archives[0] != archives[1] {
		t.Error("two archives of one release differ")
	}
}

func TestTheRecipeIsAValidWorkflow(t *testing.T) {
	_, recipe, _ := strings.Cut(string(Must(os.ReadFile("../docs/releases.md"))), "```yaml\n")
	recipe, _, _ = strings.Cut(recipe, "```")
	dir := t.TempDir()
	Files{"assets.yml": recipe}.Write(dir)
	Run(t, dir, filepath.Join(Installed(t, "actionlint"), "actionlint"), "assets.yml")
}
