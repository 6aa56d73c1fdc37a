package server_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/driver/server"
	"github.com/packcook/packcook/internal/engine/pass"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func TestItServesWhatABuildShips(t *testing.T) {
	for _, target := range []pack.Target{pack.Current, pack.Studio} {
		g := newGame(t, starter(), func(g *game) { g.target = target })
		Must(cook.Build(context.Background(), cook.Options{Project: g.dir, Target: target, Producers: standard.Producers()}))
		built, served := Load(t, g.path("dist")), g.load(g.catalog("authoritative"))
		for guid, asset := range built {
			if JSON(
				[]any{asset.Entry, asset.Artifacts, asset.Row["inputFingerprint"]},
			) != JSON(
				[]any{served[guid].Entry, served[guid].Artifacts, served[guid].Row["inputFingerprint"]},
			) {
				t.Errorf("%s differs from the build for %s", guid, target)
			}
		}
		if len(built) != len(served) {
			t.Errorf("%d assets are served, and %d built", len(served), len(built))
		}
	}
}

func fault(code string) Object { return Object{"error": code} }

func TestRoutes(t *testing.T) {
	g := newGame(t, starter())
	row := g.catalog("authoritative")[GUID(1)]
	folder := path.Dir(row["packageUrl"].(string))
	for _, disabled := range []string{
		"/pack-index.json", "/__pack/index", "/__pack/lookup/x", "/__import/x", "/__forgeax-ddc/x",
	} {
		g.want(404, fault("global-runtime-scope-route-disabled"), "GET", disabled)
	}
	for _, unpublished := range []string{
		folder + "/none.bin", folder + "/9.pending.pack.json", folder + "/..%2F..%2F..%2Fpackcook.json",
		g.route("asset/assets/m.pack.json"), g.route("asset/../../raw/s.wav"),
	} {
		g.want(404, fault("pack-body-not-found"), "GET", unpublished)
	}
	g.want(404, nil, "GET", "/assets/m.pack.json")
	g.want(404, Object{"error": "runtime-scope-not-found", "scopeId": "a"}, "GET", "/__pack/scopes/a/1/catalog.json")
	g.want(404, fault("runtime-scope-route-not-found"), "POST", g.route("rebind"))
	g.want(404, nil, "POST", g.route("import/"))
	g.want(404, Object{"error": "meta-not-found", "guid": GUID(77)}, "POST", g.route("import/"+GUID(77)))
	g.want(404, Object{"error": "not-found", "guid": GUID(77)}, "GET", g.route("asset/__pack/lookup/"+GUID(77)))
	g.want(200, row, "GET", g.route("asset/__pack/lookup/"+GUID(1)))
	if allow := g.want(405, fault("method-not-allowed"), "GET",
		g.route("import/"+GUID(1))).Header.Get("Allow"); allow != "POST" {
		t.Errorf("Allow is %q", allow)
	}
	if header := g.want(200, []Object{row}, "POST", g.route("import/"+strings.ToUpper(GUID(1)))).Header; header.Get(
		"Cache-Control",
	) != "no-store" ||
		header.Get("Content-Type") != "application/json" {
		t.Errorf("the headers are %v", header)
	}

	artifact := folder + "/" + At(g.send("GET", row["packageUrl"].(string)).json(), "assets", 0, "artifacts", "body",
		"path").(string)
	whole := g.want(200, nil, "GET", artifact)
	g.want(304, nil, "GET", artifact, "If-None-Match", whole.Header.Get("ETag"))
	if part := g.want(206, nil, "GET", artifact, "Range", "bytes=10-19"); part.text != whole.text[10:20] {
		t.Errorf("the range is %q", part.text)
	}
}

func TestRebind(t *testing.T) {
	g := newGame(t, starter())
	p, old := g.open(), g.binding
	g.write(Files{"other/o.pack.json": Pack(Asset(9, "prop", Object{}))})
	g.binding.Generation, g.binding.PackageURLBase = 2, "http://cdn.example/game"
	g.binding.CatalogURL = strings.Replace(old.CatalogURL, "/1/", "/2/", 1)
	if g.server.Bind(server.Binding{}, nil, "") == nil || g.server.Bind(g.binding, nil, "relative") == nil {
		t.Fatal("a bad binding or root was taken")
	}
	g.want(200, nil, "GET", old.CatalogURL)
	Check(g.server.Bind(g.binding, []string{"other"}, ""))
	for _, url := range []string{old.CatalogURL, p.rows[GUID(1)]["packageUrl"].(string)} {
		g.want(410, Object{"error": "runtime-scope-generation-expired", "generation": 1, "currentGeneration": 2}, "GET", url)
	}
	if now := g.catalog("authoritative"); len(now) != 1 ||
		!strings.HasPrefix(now[GUID(9)]["packageUrl"].(string), "http://cdn.example/game/__pack/scopes/a%2Fb%20c/2/asset/") {
		t.Errorf("the new Catalog is %v", now)
	}
	if e, open := <-p.events; open {
		t.Errorf("the old binding sent %v", e)
	}

	listener := Must(net.Listen("tcp", "127.0.0.1:0"))
	unbound := server.Start(listener, g.options)
	defer unbound.Close()
	g.url = "http://" + listener.Addr().String()
	g.want(404, fault("runtime-scope-unbound"), "GET", old.CatalogURL)
	if err := unbound.Bind(old, nil, ""); pack.Diagnose(err).Code != pack.Code(ddc.ErrProjectRootRequired) {
		t.Errorf("with no root: %v", err)
	}
}

func TestOnDemand(t *testing.T) {
	files := starter()
	files["assets/r.pack.ts"] = Reader(8, "const n = 1;", GUID(7))
	files["assets/read.wav"] = Sound("read")
	files["assets/read.wav.meta.json"] = Sidecar(7, "audio", "audio", nil)
	files["assets/bad.png"], files["assets/bad.png.meta.json"] = "no image", Sidecar(9, "image", "texture", nil)
	g := newGame(t, files, onDemand)
	p := g.open()
	for n, lifecycle := range map[int]string{1: "missing", 2: "missing", 3: "current", 7: "current", 9: "missing"} {
		if row := p.rows[GUID(n)]; row["lifecycle"] != lifecycle {
			t.Errorf("want %s: %v", lifecycle, row)
		}
	}
	g.load(rowsOf(g.want(200, []Object{{"lifecycle": "current"}}, "POST", g.route("import/"+GUID(1))).json()))
	p.next("delta", changed(GUID(1)))
	g.want(200, Object{"assets": []Object{{"guid": GUID(2)}}}, "GET", p.rows[GUID(2)]["packageUrl"].(string))
	p.next("delta", changed(GUID(2)))
	g.want(
		422,
		Object{"error": "pack-cook-failed", "code": "image-format-unsupported"},
		"GET",
		p.rows[GUID(9)]["packageUrl"].(string),
	)
	g.want(
		422,
		Object{"error": "import-failed", "guid": GUID(9), "code": "image-format-unsupported"},
		"POST",
		g.route("import/"+GUID(9)),
	)
	p.next("delta", changed(GUID(9)))

	g.save("raw/s.wav", Sound("what has been imported is kept up to date"))
	p.next("delta", changed(GUID(2)))
	g.restart()
	if now := g.catalog("authoritative"); now[GUID(2)]["lifecycle"] != "current" ||
		now[GUID(9)]["lifecycle"] != "missing" {
		t.Errorf("after a restart: %v", now)
	}
}

func TestOnlyThisMachinesPagesAreAdmitted(t *testing.T) {
	g := newGame(t, starter(), func(g *game) {
		g.options.Hosts, g.options.Origins = []string{"Devbox"}, []string{"https://editor.example/"}
	})
	for header, status := range map[[2]string]int{
		{"Host", "localhost:1"}: 200, {"Host", "[::1]:1"}: 200, {"Host", "devbox:1"}: 200, {"Host", "localhost.example"}: 403,
		{"Origin", g.url}: 200, {"Origin", "http://localhost:5173"}: 200, {"Origin", "https://editor.example"}: 200,
		{"Origin", "https://other.example"}: 403, {"Origin", "null"}: 403,
	} {
		r := g.want(status, nil, "POST", g.route("import/"+GUID(1)), header[:]...)
		if allowed := r.Header.Get("Access-Control-Allow-Origin"); (allowed == header[1]) != (header[0] == "Origin" &&
			status == 200) {
			t.Errorf("%v allows %q", header, allowed)
		}
	}
	if r := Must(client.Post(g.url+g.route("import/"+GUID(1)), "",
		strings.NewReader(strings.Repeat("x", 5000)))); r.StatusCode != http.StatusRequestEntityTooLarge {
		t.Errorf("a body gave %s", r.Status)
	}
}

func TestAClientThatStallsIsCutOff(t *testing.T) {
	const size = 64 << 20 // more than the system's buffers
	files := Files{
		"assets/s.wav":           Sound(strings.Repeat("s", size)),
		"assets/s.wav.meta.json": Sidecar(1, "audio", "audio", nil),
	}
	g := newGame(t, files, func(g *game) { g.options.Patience = 300 * time.Millisecond })
	url := g.catalog("authoritative")[GUID(1)]["packageUrl"].(string)
	artifact := path.Dir(url) + "/" + SHA256(files["assets/s.wav"])[:32] + ".bin"
	for _, request := range []string{
		"GET / HTTP/1.1\r\nHo", fmt.Sprintf("GET %s HTTP/1.1\r\nHost: localhost\r\n\r\n", artifact),
	} {
		connection := Must(net.Dial("tcp", strings.TrimPrefix(g.url, "http://")))
		Must(io.WriteString(connection, request))
		_, _ = connection.Read(make([]byte, 1))
		time.Sleep(4 * g.options.Patience)
		if count, _ := io.Copy(io.Discard, connection); count >= size || count == 0 && strings.Contains(request, artifact) {
			t.Errorf("it got %d bytes", count)
		}
	}
}

func TestCloseAwaitsAnImport(t *testing.T) {
	cooking, closing := make(chan struct{}), make(chan struct{})
	g := newGame(
		t,
		Files{"assets/s.wav": Sound("sound"), "assets/s.wav.meta.json": Sidecar(1, "audio", "audio", nil)},
		onDemand,
		func(g *game) {
			g.options.Cooked = func([]pass.Explanation) {
				close(cooking)
				<-closing
			}
		},
	)
	p, imported := g.open(), make(chan reply)
	go func() { imported <- g.send("POST", g.route("import/"+GUID(1))) }()
	<-cooking
	go g.server.Close()
	<-p.events // it ends as the server starts to close
	close(closing)
	if r := <-imported; r.StatusCode != 200 {
		t.Errorf("%s: %s", r.Status, r.text)
	}
}
