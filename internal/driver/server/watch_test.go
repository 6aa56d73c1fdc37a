package server_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestEachEditArrivesAsADelta(t *testing.T) {
	g := newGame(t, starter())
	p := g.open()
	scripted, superseded := p.rows.scripted()["guid"].(string), p.rows[GUID(1)]["packageUrl"].(string)
	for _, edit := range []struct{ name, content, guid string }{
		{"assets/a b#%.png", PNG(8, 2), GUID(1)},
		{"assets/a b#%.png", PNG(8, 1), GUID(1)},
		{"raw/s.wav", Sound("other"), GUID(2)},
		{"lib/help.ts", "export const n = 2;", scripted},
	} {
		before := g.load(p.rows)[edit.guid]
		g.save(edit.name, edit.content)
		p.next("delta", changed(edit.guid))
		p.next("change", Object{"files": []string{edit.name}, "refresh": true})
		after := g.load(p.rows)[edit.guid]
		if JSON(after.Entry) == JSON(before.Entry) ||
			At(after.Row, "publication", "generation") != At(before.Row, "publication", "generation").(float64)+1 {
			t.Errorf("after an edit of %s: %v", edit.name, after.Row)
		}
	}
	g.want(404, fault("pack-body-not-found"), "GET", superseded)

	g.write(Files{"assets/.a.png.swp": "an editor's", "lib/unused.ts": "outside every closure"})
	g.save("assets/notes.md", "changes no row")
	p.next("change", Object{"files": []string{"assets/notes.md"}, "refresh": true})

	g.write(Files{"new/deep/n.pack.json": Pack(Asset(5, "prop", Object{}))})
	Check(os.Rename(g.path("new"), g.path("assets/new")))
	p.next("delta", Object{"added": []Object{{"guid": GUID(5)}}})
	p.settle("authoritative")
	Check(os.Rename(g.path("assets/new"), g.path("assets/moved")))
	p.next("delta", changed(GUID(5)))
	p.settle("authoritative")
	Check(os.RemoveAll(g.path("assets/moved")))
	p.next("delta", Object{"removed": []string{GUID(5)}})
	p.settle("authoritative")
}

func TestEveryWayOfSavingEndsOnTheFinalBytes(t *testing.T) {
	g := newGame(t, starter())
	p, name := g.open(), g.path("raw/s.wav")
	for way, save := range map[string]func(content string){
		"in place":    func(content string) { g.write(Files{"raw/s.wav": content}) },
		"rename over": func(content string) { g.save("raw/s.wav", Sound("first")); g.save("raw/s.wav", content) },
		"delete, then create": func(content string) {
			Check(os.Remove(name))
			g.write(Files{"raw/s.wav": content})
		},
		"its folder replaced": func(content string) {
			Check(os.RemoveAll(g.path("raw")))
			g.write(Files{"raw/s.wav": content})
		},
		"slowly": func(content string) {
			file := Must(os.Create(name))
			for i := range len(content) {
				Must(file.WriteString(content[i : i+1]))
				Check(file.Sync())
			}
			Check(file.Close())
		},
		"with the size and the time restored": func(content string) {
			g.save("raw/s.wav", Sound(strings.Repeat("x", len(content)-len(Sound("")))))
			modified := Must(os.Stat(name)).ModTime()
			g.write(Files{"raw/s.wav": content})
			Check(os.Chtimes(name, modified, modified))
		},
	} {
		// The file's name in the body is its digest, and no request prompts the server.
		sound := Sound(way)
		save(sound)
		for !strings.Contains(g.send("GET", p.rows[GUID(2)]["packageUrl"].(string)).text, SHA256(sound)[:32]) {
			for e := range p.events {
				if e.name == "delta" {
					p.apply(e.data)
					break
				}
			}
		}
		if got := g.load(g.catalog("authoritative"))[GUID(2)].Artifacts["source"]; string(got) != sound {
			t.Errorf("saved %s, it is %q", way, got)
		}
	}
}

func TestARequestSeesEveryEarlierWrite(t *testing.T) {
	g := newGame(t, Files{"assets/none": ""})
	for n := range 20 {
		g.write(Files{"assets/m.pack.json": Pack(Asset(n, "prop", Object{}))})
		if now := g.catalog("authoritative"); len(now) != 1 || now[GUID(n)] == nil {
			t.Fatalf("after write %d: %v", n, now)
		}
	}
}

func TestSettingsAndPluginsAreLoadedAgain(t *testing.T) {
	PutProgramsOnPath(t)
	g := newGame(t, Files{
		"packcook.json": `{"plugins": ["plugin.mjs"]}`, "word.mjs": "export default 'one';", "table.json": "1",
		"frames/a": "",
		"plugin.mjs": `import word from './word.mjs'; import fs from 'node:fs'; let table;
export const importers = [{ key: 'text', import: ({ subAssets: [{ guid }] }) =>
  ({ ok: true, value: { assets: [{ guid, kind: 'text',
    payload: { text: word + (table ??= fs.readFileSync('table.json', 'utf8') + fs.readdirSync('frames')) }, refs: [],
    artifacts: {} }] } }) }];`,
		"assets/t.x": "", "assets/t.x.meta.json": Sidecar(1, "text", "text", nil),
	})
	p := g.open()
	for _, edit := range [][3]string{
		{"word.mjs", "export default 'two';", "two1a"}, {"table.json", "2", "two2a"}, {"frames/b", "", "two2a,b"},
	} {
		g.save(edit[0], edit[1])
		p.settle("authoritative")
		if got := At(g.load(p.rows)[GUID(1)].Entry, "payload", "text"); got != edit[2] {
			t.Errorf("after an edit of %s: %v", edit[0], got)
		}
	}
	g.save("word.mjs", "export default 1; throw new Error('at ' + import.meta.url + ' and /etc/packcook/secret');")
	if deltas := p.settle("degraded"); !strings.Contains(JSON(deltas), "at …/word.mjs and …/secret") {
		t.Errorf("the fault should have no host path: %s", JSON(deltas))
	}
	g.write(Files{"more/m.pack.json": Pack(Asset(2, "prop", Object{}))})
	g.save("packcook.json", `{"roots": ["more"]}`)
	p.next("delta", Object{"added": []Object{{"guid": GUID(2)}}, "removed": []string{GUID(1)}})
}

func TestAnEditOfAModelsBufferIsServed(t *testing.T) {
	const buffer = "assets/a b%20#+.bin"
	m := NewModel()
	m.Show(m.Quad())
	entries := []Object{
		{"guid": GUID(1), "kind": "mesh", "sourceIndex": 0, "sourceKey": "mesh"},
		{"guid": GUID(2), "kind": "scene", "sourceIndex": 0, "sourceKey": "scene"},
	}
	g := newGame(t, Files{
		"assets/m.gltf": m.GLTF(
			"a%20b%2520%23+.bin",
		), buffer: string(m.Bin), "assets/m.gltf.meta.json": Sidecar(0, "gltf", "", Object{"subAssets": entries}),
	})
	p := g.open()
	for range 2 {
		before := g.load(p.rows)[GUID(1)].Artifacts
		m.Bin[len(m.Bin)-2]++
		g.save(buffer, string(m.Bin))
		p.settle("authoritative")
		if JSON(g.load(p.rows)[GUID(1)].Artifacts) == JSON(before) {
			t.Error("the mesh is stale")
		}
	}
}

func TestAMalformedFileRemovesNoRow(t *testing.T) {
	g := newGame(t, starter())
	accepted := g.catalog("authoritative")
	g.save("assets/m.pack.json", "{")
	if now := g.catalog("degraded"); JSON(now) != JSON(accepted) {
		t.Errorf("the Catalog is %s", JSON(now))
	}
	g.load(accepted)
}

func TestFilesThatVanishDuringAScan(t *testing.T) {
	g, passing := newGame(t, starter()), Files{}
	want := len(g.catalog("authoritative"))
	for n := range 40 {
		passing[fmt.Sprintf("assets/passing/%d/a.pack.json", n)] = Pack(Asset(100+n, "prop", Object{}))
	}
	for range 10 {
		g.write(passing)
		var removal sync.WaitGroup
		removal.Go(func() { Check(os.RemoveAll(g.path("assets/passing"))) })
		g.want(200, nil, "GET", g.binding.CatalogURL)
		removal.Wait()
		if now := g.catalog("authoritative"); len(now) != want {
			t.Fatalf("%d rows remain", len(now))
		}
	}
}

// The system reports nothing of the folder that a link leads to.
func TestTheProbeFindsWhatNoEventTells(t *testing.T) {
	g := newGame(
		t,
		Files{"assets/s.wav.meta.json": Sidecar(1, "audio", "audio", nil), "far/away/s.wav": Sound("one")},
		func(g *game) {
			Check(os.Symlink("../far/away/s.wav", g.path("assets/s.wav")))
		},
	)
	p := g.open()
	g.write(Files{"far/away/new": Sound("two")})
	Check(os.Rename(g.path("far/away/new"), g.path("far/away/s.wav")))
	p.next("delta", changed(GUID(1)))
}
