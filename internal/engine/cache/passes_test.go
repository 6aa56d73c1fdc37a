package cache_test

import (
	"net/http"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func (g *game) wantWithinBound() {
	g.t.Helper()
	if size := bytesUnder(g.BuildCacheRoot); size > int(g.BuildCacheSize) {
		g.t.Fatalf("after %d edits the cache holds %d bytes", g.edits, size)
	}
}

func TestAServerKeepsTheCacheWithinItsBound(t *testing.T) {
	g := newGame(t)
	g.BuildCacheSize = 4 * atlasBytes
	s := g.serve()
	for range 10 {
		s.editAndPass("")
		g.wantWithinBound()
	}
	g.build(0)
}

func TestAnIdleServerLetsOtherBuildsTrim(t *testing.T) {
	served := newGame(t)
	served.serve().editAndPass("")
	other := newGame(t)
	other.BuildCacheRoot = served.BuildCacheRoot
	other.BuildCacheSize = 4 * atlasBytes
	other.edits = 100
	for range 10 {
		other.edit()
		other.build(1)
		other.wantWithinBound()
	}
}

func TestAServerSeesWhatOtherBuildsHaveCached(t *testing.T) {
	g := newGame(t)
	s := g.serve()
	s.editAndPass("")
	g.edit()
	g.build(1)
	if cooked := s.pass().Cooked; len(cooked) > 0 {
		t.Errorf("it cooked %v", cooked)
	}
}

func TestAServerRecoversFromAnUnwritableCache(t *testing.T) {
	g := newGame(t)
	Check(os.WriteFile(g.BuildCacheRoot, nil, 0o666)) // Unlike permissions, this stops root too.
	s := g.serve()
	s.editAndPass(diag.CacheDegraded)
	s.editAndPass(diag.CacheDegraded)
	Check(os.Remove(g.BuildCacheRoot))
	s.editAndPass("")
	g.build(0)
}

func TestAServerRecoversFromAFullDisk(t *testing.T) {
	g := newGame(t)
	s := g.serve()
	s.editAndPass("")
	Inject(g.BuildCacheRoot, FullDisk, 0, nil, func() { s.editAndPass(diag.CacheDegraded) })
	s.editAndPass("")
	g.build(0)
}

// editUntilRecovered allows for a probe that runs in the background.
func (s devServer) editUntilRecovered() {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if len(s.pass().Diagnostics) == 0 {
			s.editAndPass("")
			return
		}
	}
	s.t.Fatal("the warning stays")
}

func TestAServerRecoversFromAnUnreachableRemote(t *testing.T) {
	outages := map[string]http.HandlerFunc{
		"it hangs up": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"it refuses":  func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
	}
	for name, outage := range outages {
		t.Run(name, func(t *testing.T) {
			remote := newRemoteCache(t)
			remote.instead.Store(&outage)
			g := newGame(t)
			g.RemoteCache = remote.url
			g.RemoteUpload = true
			s := g.serve()
			s.editAndPass(diag.RemoteDegraded)
			s.editAndPass(diag.RemoteDegraded)
			remote.instead.Store(nil)
			s.editUntilRecovered()
			g.forgetLocally()
			g.build(0)
		})
	}
}

func TestAStalledRemoteIsProbedInTheBackground(t *testing.T) {
	remote := newRemoteCache(t)
	var requests atomic.Int32
	release := make(chan struct{})
	// The first request fails after a long wait, and the next hangs until the server is back.
	stall := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 1 {
			time.Sleep(300 * time.Millisecond)
			panic(http.ErrAbortHandler)
		}
		<-release
		http.NotFound(w, r)
	})
	remote.instead.Store(&stall)
	g := newGame(t)
	g.RemoteCache = remote.url
	s := g.serve()
	for range 4 {
		s.editAndPass(diag.RemoteDegraded)
	}
	if count := requests.Load(); count > 2 {
		t.Errorf("it made %d requests", count)
	}
	remote.instead.Store(nil)
	close(release)
	s.editUntilRecovered()
}
