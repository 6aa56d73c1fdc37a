package server_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packcook/packcook/ddc"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

const importMode = "X-Forgeax-Import-Mode"

func TestAFailedRebuildKeepsWhatWasAccepted(t *testing.T) {
	g := newGame(t, starter(), onDemand)
	g.want(200, nil, "POST", g.route("import/"+GUID(1)))
	p := g.open()
	accepted, scripted := rows{GUID(1): p.rows[GUID(1)], GUID(3): p.rows[GUID(3)]}, p.rows.scripted()["guid"].(string)
	before := g.load(accepted)

	Check(os.Remove(g.path("lib/help.ts")))
	g.write(Files{"assets/a b#%.png": PNG(8, 2)})
	delta := p.settle("degraded")[0]
	if !Near(
		delta,
		Object{
			"authority":   "degraded",
			"changed":     []any{},
			"diagnostics": []Object{{"severity": "blocking", "subject": Object{"id": "assets/p.pack.ts"}}},
		},
		0,
	) {
		t.Errorf("the delta is %s", JSON(delta))
	}
	if JSON(g.load(accepted)) != JSON(before) || !strings.Contains(g.log(), "assets/p.pack.ts:1:") {
		t.Errorf("the accepted bytes should stay, and the fault be logged:\n%s", g.log())
	}
	fenced := Object{"error": "runtime-scope-catalog-degraded", "diagnostics": At(delta, "diagnostics")}
	g.want(409, fenced, "POST", g.route("import/"+GUID(2)))
	g.want(409, fenced, "GET", p.rows[GUID(2)]["packageUrl"].(string))
	g.want(
		422,
		Object{"error": "source-package-failed", "guid": scripted},
		"POST",
		g.route("import/"+scripted),
		importMode,
		"rebuild",
	)
	g.load(
		rowsOf(
			g.want(200, []Object{{"lifecycle": "current"}}, "POST", g.route("import/"+GUID(2)), importMode, "rebuild").json(),
		),
	)
	if JSON(g.load(accepted)) != JSON(before) {
		t.Error("a rebuild published another asset of the failed generation")
	}

	g.save("lib/help.ts", "export const n = 1;")
	p.next("delta", changed(GUID(1), GUID(2)))
	p.settle("authoritative")
	g.load(p.rows)

	g.save("assets/m.pack.json", "{")
	p.next("delta", Object{"authority": "degraded"})
	p.next("change", Object{"refresh": false})
	g.save("assets/m.pack.json", starter()["assets/m.pack.json"])
	p.next("delta", changed())
}

func TestARebuildRunsTheProducerAgain(t *testing.T) {
	g := newGame(t, starter(), func(g *game) { g.cache = t.TempDir() })
	row := g.catalog("authoritative").scripted()
	g.want(200, []Object{row}, "POST", g.route("import/"+row["guid"].(string)))
	g.want(200, []Object{row}, "POST", g.route("import/"+row["guid"].(string)), importMode, "rebuild")
	if cooks := g.cooks.Load(); cooks != 4+1 {
		t.Errorf("%d cooks", cooks)
	}
}

func TestAFailedImportFailsOnlyItsRow(t *testing.T) {
	g := newGame(t, starter())
	p := g.open()
	good := p.rows[GUID(1)]
	g.save("assets/a b#%.png", PNG(8, 2)[:100])
	p.next("delta", changed(GUID(1)))
	p.next("change", Object{"refresh": false})
	failed := Object{
		"lifecycle": "failed", "projection": Object{"lifecycle": "failed",
			"lastKnownGood": Object{"packageUrl": good["packageUrl"]}},
		"diagnostics": []Object{{"code": "image-decode-failed", "severity": "blocking", "authority": "producer"}},
		"revision":    Object{"digest": "failure:image-decode-failed:produce:" + At(good, "revision", "digest").(string)},
	}
	if row := g.catalog("authoritative")[GUID(1)]; !Near(row, failed, 0) {
		t.Fatalf("the row is %s", JSON(row))
	}
	g.load(rows{GUID(1): good, GUID(3): p.rows[GUID(3)]})
	g.want(422, fault("import-failed"), "POST", g.route("import/"+GUID(1)))
	g.want(200, Object{"layers": []Object{{"health": "failed"}}}, "GET", g.route("inspector/caches.json"))
	inspected := g.want(200, Object{"problemCounts": Object{"blocking": 1}}, "GET", g.route("inspector/data.json"))
	if !strings.Contains(inspected.text, `"lifecycle":"failed"`) {
		t.Errorf("the inspector has %s", inspected.text)
	}

	g.save("raw/s.wav", Sound("another asset goes on"))
	p.next("delta", changed(GUID(2)))
	p.next("change", Object{"refresh": true})

	g.restart()
	p = g.open()
	g.want(404, fault("pack-body-not-found"), "GET", good["packageUrl"].(string))
	g.save("assets/a b#%.png", PNG(8, 3))
	p.next("delta", changed(GUID(1)))
	g.load(p.rows)
}

func TestAFailedStartRecovers(t *testing.T) {
	g := newGame(t, Files{"packcook.json": "{,"})
	for _, repair := range []Files{
		{"packcook.json": "{}"}, {"assets/m.pack.json": Pack(Asset(1, "prop", Object{}, GUID(2)))},
		{"assets/n.pack.json": Pack(Asset(2, "prop", Object{}))},
	} {
		g.want(500, Object{"error": "scan-failed", "detail": Object{"stage": "scan"}}, "GET", g.binding.CatalogURL)
		g.want(200, Object{"server": Object{"binding": Object{"status": "degraded"}}}, "GET", g.route("inspector/data.json"))
		g.write(repair)
	}
	g.load(g.catalog("authoritative"))
}

func TestARestartCooksOnlyWhatChanged(t *testing.T) {
	g := newGame(t, starter())
	before := g.load(g.catalog("authoritative"))
	for edits := range 2 {
		g.server.Close()
		if status := Must(Must(ddc.ResolveLayout(t.TempDir(), g.ddcRoot())).Status(true)); status.Health != ddc.HealthReady ||
			strings.Contains(JSON(status), "lease") {
			t.Errorf("after Close: %s", JSON(status))
		}
		g.write(Files{"lib/help.ts": "export const n = 1" + strings.Repeat("0", edits) + ";"})
		g.start()
		now := g.catalog("authoritative")
		same := JSON(
			g.load(now)[now.scripted()["guid"].(string)].Entry,
		) == JSON(
			before[now.scripted()["guid"].(string)].Entry,
		)
		if g.cooks.Load() != int64(4+edits) || same != (edits == 0) {
			t.Errorf("after %d edits there were %d cooks in all", edits, g.cooks.Load())
		}
	}
}

func TestADamagedDDCCostsOnlyTime(t *testing.T) {
	overwrite := func(pattern string) func(*game) {
		return func(g *game) {
			for _, name := range Must(filepath.Glob(filepath.Join(g.ddcRoot(), "*/scopes/*", pattern))) {
				data := Must(os.ReadFile(name))
				for i := 20; i < len(data); i += 50 {
					data[i]++
				}
				Check(os.WriteFile(name, data, 0o666))
			}
		}
	}
	for name, damage := range map[string]func(*game){
		"deleted": func(g *game) { Check(os.RemoveAll(g.ddcRoot())) }, "entries": overwrite("objects/*"),
		"heads": overwrite("heads"), "index": overwrite("index"),
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t, starter())
			accepted := g.catalog("authoritative")
			want := JSON(g.load(accepted))
			damage(g)
			if JSON(g.load(accepted)) != want {
				t.Error("other bytes were served")
			}
			damage(g)
			g.write(Files{"raw/s.wav": Sound("edited")})
			g.load(g.catalog("authoritative"))
			g.server.Close()
			damage(g)
			g.start()
			g.load(g.catalog("authoritative"))
		})
	}
}

func TestACandidateIsPrivateUntilItsCommit(t *testing.T) {
	g := newGame(t, starter())
	accepted := g.catalog("authoritative")
	heads := Must(filepath.Glob(filepath.Join(g.ddcRoot(), "*/scopes/*/heads")))[0]
	Check(os.Rename(heads, heads+".kept"))
	Check(os.Mkdir(heads, 0o777))
	g.write(Files{"raw/s.wav": Sound("edited")})
	if now := g.catalog("degraded"); JSON(now) != JSON(accepted) || !strings.Contains(g.log(), "[commit-failed]") {
		t.Fatalf("the Catalog is %v\n%s", now, g.log())
	}
	g.load(accepted)
	Check(os.Remove(heads))
	Check(os.Rename(heads+".kept", heads))
	g.want(200, nil, "POST", g.route("import/"+GUID(2)), importMode, "rebuild")
	if got := g.load(g.catalog("authoritative"))[GUID(2)].Artifacts["source"]; string(got) != Sound("edited") {
		t.Errorf("after the repair it is %q", got)
	}
}

func TestSupersededEntriesAreCollected(t *testing.T) {
	g := newGame(t, Files{"assets/s.wav": "", "assets/s.wav.meta.json": Sidecar(1, "audio", "audio", nil)})
	for n := range 20 {
		g.save("assets/s.wav", Sound(strings.Repeat(string(rune('a'+n)), 8<<20)))
		g.catalog("authoritative")
	}
	g.server.Close()
	if layer := Must(Must(ddc.ResolveLayout(t.TempDir(), g.ddcRoot())).Status(false)).Layers[1]; layer.Entries > 10 {
		t.Errorf("the scope has %d entries", layer.Entries)
	}
}
