package cache_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/testkit/cacheserver"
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
		RemoteTimeout:  10 * time.Minute, // Even on a busy machine, no cook outruns the server.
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
func (g *game) build(cooks int) *cook.Result {
	g.t.Helper()
	result := Must(cook.Build(g.t.Context(), g.Options))
	if len(result.Cooked) != cooks || len(result.Diagnostics) > 0 {
		g.t.Fatalf("want %d cooks, got %v\n%s", cooks, result.Cooked, result.Diagnostics.Text())
	}
	return result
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

// A remoteCache is a server that a game uses.
type remoteCache struct {
	*cacheserver.Server
	scheme, address string
	stop            func()
}

// eachRemote gives a game a remote cache, to which it uploads, for each protocol.
func eachRemote(t *testing.T, test func(t *testing.T, g *game, remote *remoteCache)) {
	for _, scheme := range []string{"http", "grpc"} {
		t.Run(scheme, func(t *testing.T) {
			t.Parallel()
			g := newGame(t)
			listener := cacheserver.Listen()
			remote := &remoteCache{Server: cacheserver.New(), scheme: scheme, address: listener.Addr().String()}
			g.RemoteCache, remote.stop = remote.Serve(listener, scheme, nil)
			g.RemoteUpload = true
			t.Cleanup(func() { remote.stop() })
			test(t, g, remote)
		})
	}
}

// restart follows stop.
func (r *remoteCache) restart() {
	_, r.stop = r.Serve(Must(net.Listen("tcp", r.address)), r.scheme, nil)
}

// eventually waits for something that happens in the background.
func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("still waiting until " + what)
		}
	}
}
