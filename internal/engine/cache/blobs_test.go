package cache_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/packcook/packcook/internal/sys/disk"
)

// atlasesWritten returns how many atlases work writes under a folder. The rest that it writes must be less than one.
func atlasesWritten(dir string, work func()) int {
	var total atomic.Int64
	defer disk.Intercept(func(op disk.Op) error {
		if strings.HasPrefix(op.Name, dir) {
			total.Add(int64(len(op.Data)))
		}
		return nil
	})()
	work()
	return int(total.Load() / atlasBytes)
}

func TestAPieceAndItsModelsCostOneWrite(t *testing.T) {
	g := newGame(t)
	g.addModels(40, "shared")
	if written := atlasesWritten(g.BuildCacheRoot, func() { g.build(40) }); written != 1 {
		t.Errorf("the build cache got %d atlases", written)
	}
	s := g.serve()
	if written := atlasesWritten(s.ddcRoot, func() { s.pass() }); written != 1 {
		t.Errorf("the scope got %d atlases", written)
	}
}
