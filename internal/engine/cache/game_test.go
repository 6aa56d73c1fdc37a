package cache_test

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/producer"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// atlasBytes is the size of the file that each model ships.
const atlasBytes = 256 << 10

// models is an importer. A source names its atlas, or says "include NAME" to stand for another file. The atlas is
// noise that a sub-action makes from that name.
type models struct{}

func (models) Name() string    { return "model" }
func (models) Version() string { return "1" }

func (models) Produce(ctx context.Context, job *cook.Job) ([]pack.Asset, error) {
	text := string(job.Source)
	for strings.HasPrefix(text, "include ") {
		included, err := job.Read(strings.TrimPrefix(text, "include "))
		if err != nil {
			return nil, err
		}
		text = string(included)
	}
	piece, err := job.Share(ctx, producer.SubAction{Name: "atlas/1", Inputs: [][]byte{[]byte(text)}, Run: atlasOf(text)})
	if err != nil {
		return nil, err
	}
	payload, err := jsondoc.From(Object{"atlas": text})
	return []pack.Asset{{GUID: job.Document.Assets[0].GUID, Payload: payload, Artifacts: piece.Artifacts}}, err
}

func atlasOf(name string) func(context.Context) (producer.Piece, error) {
	return func(context.Context) (producer.Piece, error) {
		var seed [32]byte
		copy(seed[:], name)
		atlas := pack.Artifact{Key: "atlas", MediaType: "application/octet-stream", Data: make([]byte, atlasBytes)}
		_, err := rand.NewChaCha8(seed).Read(atlas.Data)
		return producer.Piece{Artifacts: []pack.Artifact{atlas}}, err
	}
}

// A game is a project of models, with its own output and build cache.
type game struct {
	t *testing.T
	cook.Options
	edits int
}

func newGame(t *testing.T) *game {
	dir := t.TempDir()
	return &game{t: t, Options: cook.Options{
		Project:        filepath.Join(dir, "project"),
		Out:            filepath.Join(dir, "out"),
		BuildCacheRoot: filepath.Join(dir, "cache"),
		Producers:      []cook.Producer{models{}},
		Jobs:           8,
		RemoteTimeout:  time.Minute,
	}}
}

func (g *game) write(files Files) { files.Write(filepath.Join(g.Project, "assets")) }

// addModels gives the game some models with one source text.
func (g *game) addModels(count int, source string) {
	for n := 1; n <= count; n++ {
		name := fmt.Sprint(n, ".model")
		g.write(Files{name: source, name + ".meta.json": Sidecar(n, "model", "prop", nil)})
	}
}

// edit gives the first model an atlas that it has never had.
func (g *game) edit() {
	g.edits++
	g.addModels(1, fmt.Sprint("edit ", g.edits))
}

// build expects exactly this many cooks, and no diagnostic.
func (g *game) build(cooks int) {
	g.t.Helper()
	result := Must(cook.Build(g.t.Context(), g.Options))
	if len(result.Cooked) != cooks || len(result.Diagnostics) > 0 {
		g.t.Fatalf("want %d cooks, got %v\n%s", cooks, result.Cooked, result.Diagnostics.Text())
	}
}

// forgetLocally leaves the game as a fresh checkout would have it.
func (g *game) forgetLocally() {
	Check(os.RemoveAll(g.Out))
	Check(os.RemoveAll(g.BuildCacheRoot))
}

// A devServer makes passes over a game, as `packcook serve` does.
type devServer struct {
	*game
	live    *cook.Live
	ddcRoot string
}

func (g *game) serve() devServer {
	root := g.t.TempDir()
	live := Must(cook.OpenLive(g.t.Context(), g.Options, root, "main"))
	g.t.Cleanup(func() { Check(live.Close()) })
	return devServer{game: g, live: live, ddcRoot: root}
}

// pass commits a generation, and returns what it did.
func (s devServer) pass() cook.Result {
	proposal := Must(s.live.Cook(s.t.Context(), s.Options, cook.Demand{}))
	Check(proposal.Commit())
	proposal.Tidy()
	return proposal.Result
}

// editAndPass expects a warning with this code, or none for "".
func (s devServer) editAndPass(warning pack.Code) {
	s.t.Helper()
	s.edit()
	var got pack.Code
	diagnostics := s.pass().Diagnostics
	if len(diagnostics) > 0 {
		got = diagnostics[0].Code
	}
	if got != warning || len(diagnostics) > 1 {
		s.t.Fatalf("want the warning %q, got\n%s", warning, diagnostics.Text())
	}
}

func bytesUnder(dir string) (total int) {
	for _, content := range Read(dir, true) {
		total += len(content)
	}
	return total
}

// A remoteCache is a server that keeps what is PUT, and counts the requests that carry an atlas.
type remoteCache struct {
	url   string
	files sync.Map
	// instead, if set, answers every request.
	instead               atomic.Pointer[http.HandlerFunc]
	atlasesIn, atlasesOut atomic.Int32
}

func newRemoteCache(t *testing.T) *remoteCache {
	r := new(remoteCache)
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	r.url = server.URL
	return r
}

func (r *remoteCache) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	if instead := r.instead.Load(); instead != nil {
		(*instead)(w, request)
		return
	}
	if request.Method == http.MethodPut {
		r.atlasesIn.Add(int32(len(body) / atlasBytes))
		r.files.Store(request.URL.Path, body)
		return
	}
	content, found := r.files.Load(request.URL.Path)
	if !found {
		http.NotFound(w, request)
		return
	}
	r.atlasesOut.Add(int32(len(content.([]byte)) / atlasBytes))
	_, _ = w.Write(content.([]byte))
}
