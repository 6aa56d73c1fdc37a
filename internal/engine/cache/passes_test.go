package cache_test

import (
	"os"
	"testing"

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
