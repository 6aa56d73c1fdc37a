package server_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// The script's time limit is longer than that of the tests' client, so a request that waited for the loop would fail.
const endless = "for (;;); export const n = 1;"

// awaitCook gives the server time to start on what was saved. The tests hold whether or not it has.
func awaitCook() { time.Sleep(400 * time.Millisecond) }

func TestARepairedEndlessLoopIsStopped(t *testing.T) {
	for name, repair := range map[string]string{"by an edit": "export const n = 2;", "by undoing": "export const n = 1;"} {
		t.Run(name, func(t *testing.T) {
			files := starter()
			files["packcook.json"] = `{"jobs": 1}`
			g := newGame(t, files)
			g.catalog("authoritative")
			g.write(Files{"lib/help.ts": endless})
			awaitCook()
			g.write(Files{"lib/help.ts": repair})
			body := g.want(200, nil, "GET", g.catalog("authoritative").scripted()["packageUrl"].(string))
			if want := `"n":` + repair[len(repair)-2:len(repair)-1]; !strings.Contains(body.text, want) {
				t.Errorf("want %s in %s", want, body.text)
			}
		})
	}
}

func TestRequestsAboutOtherAssetsDoNotWaitForACook(t *testing.T) {
	g := newGame(t, starter(), onDemand)
	before := g.catalog("authoritative")
	g.write(Files{"lib/help.ts": endless})
	awaitCook()

	g.want(200, nil, "GET", before[GUID(4)]["packageUrl"].(string))
	g.want(200, nil, "GET", before[GUID(2)]["packageUrl"].(string))
	g.want(200, []any{Object{"guid": GUID(1), "lifecycle": "current"}}, "POST", g.route("import/"+GUID(1)))
	g.write(Files{"assets/m.pack.json": Pack(Material(3, Object{}), Asset(4, "edited", Object{}))})
	g.want(200, Object{"kind": "edited"}, "GET", g.route("asset/__pack/lookup/"+GUID(4)))

	// The Catalog must have every write, so it does wait.
	answered := make(chan *http.Response, 1)
	go func() { answered <- Must(client.Get(g.url + g.binding.CatalogURL)) }()
	awaitCook()
	if len(answered) > 0 {
		t.Fatal("the Catalog was sent without the saved script")
	}
	g.write(Files{"lib/help.ts": "export const n = 2;"})
	Check((<-answered).Body.Close())
	g.load(g.catalog("authoritative"))
}

func TestAPluginThatHangsAtItsStartIsStopped(t *testing.T) {
	PutProgramsOnPath(t)
	const plugin = "export const cookers = [{ key: 'rules', cook() {} }];"
	files := starter()
	files["packcook.json"] = `{"plugins": ["./c.mjs"]}`
	files["c.mjs"] = "for (;;);" + plugin
	g := newGame(t, files)
	awaitCook()
	g.write(Files{"c.mjs": plugin})
	g.catalog("authoritative")
}
