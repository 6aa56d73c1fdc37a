package server_test

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/driver/server"
	"github.com/packcook/packcook/internal/engine/pass"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// A game is a project with a running server.
type game struct {
	t        testing.TB
	dir, url string
	options  server.Options
	server   *server.Server
	binding  server.Binding
	target   pack.Target
	cache    string
	mu       sync.Mutex
	logged   pack.Diagnostics
	cooks    atomic.Int64
}

// script makes a prop from its helper.
const script = `import { definePackageId } from '@forgeax/engine/pack/source'; import { n } from '../lib/help';
export default { schemaVersion: '2.0.0', packageId: definePackageId('0190abcd-0000-7000-8000-00000000aaaa'),
  build() { return { ok: true, value: { out: { kind: 'prop', n } } }; } };`

func starter() Files {
	return Files{
		"assets/a b#%.png": PNG(8, 1), "assets/a b#%.png.meta.json": Sidecar(1, "image", "texture", nil),
		"raw/s.wav": Sound("sound"), "assets/s.meta.json": Sidecar(2, "audio", "audio", Object{"source": "../raw/s.wav"}),
		"assets/m.pack.json": Pack(
			Material(3, Object{"baseColorTexture": Object{"texture": 0}}, GUID(1)),
			Asset(4, "prop", Object{}, Cube),
		),
		"assets/p.pack.ts": script, "lib/help.ts": "export const n = 1;",
	}
}

func newGame(t testing.TB, files Files, change ...func(*game)) *game {
	g := &game{
		t:       t,
		dir:     filepath.Join(t.TempDir(), "my game"),
		target:  pack.Current,
		binding: server.Standalone("a/b c", ""),
	}
	files.Write(g.dir)
	g.options.Settings = func(roots []string) (config.Config, pack.Diagnostics) {
		settings, diagnostics := config.Load(g.dir)
		settings.Target, settings.BuildCacheRoot = g.target, g.cache
		if roots != nil {
			settings.Roots = roots
		}
		return settings, diagnostics
	}
	g.options.Log = func(diagnostics pack.Diagnostics) {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.logged = append(g.logged, diagnostics...)
	}
	g.options.Cooked = func(cooked []pass.Explanation) { g.cooks.Add(int64(len(cooked))) }
	for _, apply := range change {
		apply(g)
	}
	g.start()
	return g
}

func onDemand(g *game) { g.options.OnDemand = true }

func (g *game) start() {
	listener := Must(net.Listen("tcp", "127.0.0.1:0"))
	g.url, g.server = "http://"+listener.Addr().String(), server.Start(listener, g.options)
	g.t.Cleanup(g.server.Close)
	Check(g.server.Bind(g.binding, nil, g.ddcRoot()))
}

func (g *game) restart() {
	g.server.Close()
	g.start()
}

func (g *game) ddcRoot() string         { return g.path(".forgeax/ddc/v2") }
func (g *game) path(name string) string { return filepath.Join(g.dir, name) }
func (g *game) write(files Files)       { files.Write(g.dir) }
func (g *game) route(suffix string) string {
	return strings.TrimSuffix(g.binding.CatalogURL, "catalog.json") + suffix
}

func (g *game) log() string {
	Must(g.server.Drain(context.Background()))
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.logged.Text()
}

type reply struct {
	*http.Response
	text string
}

func (r reply) json() (value any) {
	_ = json.Unmarshal([]byte(r.text), &value)
	return value
}

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 128}, Timeout: time.Minute}

func (g *game) send(method, path string, headers ...string) reply {
	request := Must(http.NewRequest(method, g.url+path, nil))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
		if headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	response := Must(client.Do(request))
	defer response.Body.Close()
	r := reply{Response: response, text: string(Must(io.ReadAll(response.Body)))}
	if strings.Contains(r.text, filepath.Base(filepath.Dir(filepath.Dir(g.dir)))) {
		g.t.Errorf("%s has a host path: %s", path, r.text)
	}
	return r
}

// want expects a status, and JSON that has all that members has.
func (g *game) want(status int, members any, method, path string, headers ...string) reply {
	g.t.Helper()
	r := g.send(method, path, headers...)
	if r.StatusCode != status || members != nil && !Near(r.json(), members, 0) {
		g.t.Fatalf("%s %s: want %d %v, got %d %.2000s", method, path, status, members, r.StatusCode, r.text)
	}
	return r
}

type rows map[string]Object

func rowsOf(list any) rows {
	byGUID := rows{}
	for _, row := range list.([]any) {
		byGUID[At(row, "guid").(string)] = row.(Object)
	}
	return byGUID
}

func (g *game) catalog(authority string) rows {
	g.t.Helper()
	head := Object{
		"schemaVersion": "runtime-catalog-snapshot-v1",
		"scopeId":       g.binding.ScopeID,
		"generation":    g.binding.Generation,
		"authority":     authority,
	}
	return rowsOf(At(g.want(200, head, "GET", g.binding.CatalogURL).json(), "entries"))
}

func (r rows) scripted() Object {
	for _, row := range r {
		if row["sourcePath"] == "assets/p.pack.ts" {
			return row
		}
	}
	return nil
}

// load downloads some rows as a runtime would, and checks them with the loader of the other tests.
func (g *game) load(all rows) map[string]Loaded {
	g.t.Helper()
	files, index := Files{}, []Object{}
	for _, row := range all {
		url := row["packageUrl"].(string)
		body := g.want(200, nil, "GET", url)
		files[url] = body.text
		if g.target == pack.Current && At(body.json(), "scopeId") != g.binding.ScopeID {
			g.t.Fatalf("a body of another scope: %s", body.text)
		}
		for _, asset := range At(body.json(), "assets").([]any) {
			for _, descriptor := range At(asset, "artifacts").(Object) {
				name := path.Join(path.Dir(url), At(descriptor, "path").(string))
				artifact := g.want(200, nil, "GET", name)
				files[name] = artifact.text
				if artifact.Header.Get("Content-Type") != At(descriptor, "mediaType") {
					g.t.Fatalf("%v came as %s", descriptor, artifact.Header.Get("Content-Type"))
				}
			}
		}
		if receipt, ok := row["cookReceiptUrl"].(string); ok {
			files[receipt] = g.want(200, nil, "GET", receipt).text
		}
		index = append(index, row)
	}
	out := g.t.TempDir()
	files["pack-index.json"] = JSON(index)
	files.Write(out)
	return Load(g.t, out)
}

type event struct {
	name string
	data any
}

// A page keeps a replica of the Catalog from the events alone, by the runtime's rules.
type page struct {
	*game
	events chan event
	rows   rows
}

func (g *game) open() *page {
	response := Must(client.Get(g.url + g.route("events")))
	g.t.Cleanup(func() { response.Body.Close() })
	p := &page{game: g, events: make(chan event, 4096), rows: g.catalog("authoritative")}
	go func() {
		defer close(p.events)
		lines, name := bufio.NewScanner(response.Body), ""
		for lines.Buffer(nil, 1<<30); lines.Scan(); {
			if text, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
				p.events <- event{name: name, data: reply{text: text}.json()}
			}
			name = strings.TrimPrefix(lines.Text(), "event: ")
		}
	}()
	return p
}

// next waits for one event, with no request that could prompt it.
func (p *page) next(name string, members Object) any {
	p.t.Helper()
	select {
	case e := <-p.events:
		if e.name != name || !Near(e.data, members, 0) {
			p.t.Fatalf("want %s %v, got %s %s", name, members, e.name, JSON(e.data))
		} else if name == "delta" {
			p.apply(e.data)
		}
		return e.data
	case <-time.After(time.Minute):
		p.t.Fatalf("no %s event", name)
		return nil
	}
}

func (p *page) apply(delta any) {
	if refusal := p.rows.fold(delta); refusal != "" {
		p.t.Error(refusal)
	}
}

// settle applies deltas up to the end of a batch, and expects the replica to be the Catalog.
func (p *page) settle(authority string) (deltas []any) {
	p.t.Helper()
	for e := range p.events {
		if e.name == "change" {
			break
		}
		p.apply(e.data)
		deltas = append(deltas, e.data)
	}
	if now := p.catalog(authority); JSON(now) != JSON(p.rows) {
		p.t.Fatalf("the replica is\n%s\nand the Catalog\n%s", JSON(p.rows), JSON(now))
	}
	return deltas
}

func changed(guids ...string) Object {
	list := []Object{}
	for _, guid := range guids {
		list = append(list, Object{"guid": guid})
	}
	return Object{"added": []any{}, "changed": list, "removed": []any{}, "authority": "authoritative"}
}

// save replaces a file in one step.
func (g *game) save(name, content string) {
	g.write(Files{"saving": content})
	Check(os.Rename(g.path("saving"), g.path(name)))
}
