package cache_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/internal/testkit/cacheserver"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func TestASharedFileTravelsOnce(t *testing.T) {
	eachRemote(t, func(t *testing.T, g *game, _ *remoteCache) {
		g.addModels(40, "shared")
		if sent := g.build(40).Traffic.SentBytes / atlasBytes; sent != 1 {
			t.Errorf("the atlas was sent %d times", sent)
		}
		g.forgetLocally()
		if fetched := g.build(0).Traffic.FetchedBytes / atlasBytes; fetched != 1 {
			t.Errorf("the atlas was fetched %d times", fetched)
		}
		g.addModels(41, "shared")
		if traffic := g.build(1).Traffic; traffic.FetchedBytes+traffic.SentBytes > atlasBytes {
			t.Errorf("an atlas that both sides had cost %+v", traffic)
		}
	})
}

func TestUploadsNeedNoBuildCache(t *testing.T) {
	eachRemote(t, func(_ *testing.T, g *game, _ *remoteCache) {
		g.BuildCacheRoot = ""
		g.addModels(3, "shared")
		g.build(3)
		g.forgetLocally()
		g.build(0)
	})
}

// tiny is the importer of models, but gives no atlas to a source that is empty.
type tiny struct{ models }

func (m tiny) Produce(ctx context.Context, job *cook.Job) ([]pack.Asset, error) {
	assets, err := m.models.Produce(ctx, job)
	if err == nil && len(job.Source) == 0 {
		assets[0].Artifacts = nil
	}
	return assets, err
}

func TestManyRefusalsCostOnlyTheirEntries(t *testing.T) {
	eachRemote(t, func(t *testing.T, g *game, remote *remoteCache) {
		remote.stop()
		remote.MaxBlobBytes = atlasBytes / 2
		remote.restart()
		g.Producers = []cook.Producer{tiny{}}
		g.addModels(30, "")
		for n := 1; n <= 20; n++ {
			g.write(Files{fmt.Sprint(n, ".model"): fmt.Sprint(n)})
		}
		result := Must(cook.Build(t.Context(), g.Options))
		if result.Traffic.Sent != 10 || result.Traffic.Unsent != 20 || len(result.Diagnostics) != 1 {
			t.Errorf("%+v\n%s", result.Traffic, result.Diagnostics.Text())
		}
	})
}

func TestDeniedUploadsLeaveTheDownloads(t *testing.T) {
	eachRemote(t, func(t *testing.T, g *game, remote *remoteCache) {
		g.addModels(20, "shared")
		g.build(20)
		remote.Intercept(func(_ context.Context, request cacheserver.Request) error {
			if request.Writes {
				return status.Error(codes.PermissionDenied, "")
			}
			return nil
		})
		g.forgetLocally()
		g.edit()
		result := Must(cook.Build(t.Context(), g.Options))
		if result.Remote != 19 || result.Traffic.Unsent != 1 || !strings.Contains(result.Diagnostics.Text(), "credentials") {
			t.Errorf("%d were remote, with %+v\n%s", result.Remote, result.Traffic, result.Diagnostics.Text())
		}
	})
}

// endless is the importer of models, but its cooks end only when they are stopped.
type endless struct {
	models
	started chan struct{}
}

func (e endless) Produce(ctx context.Context, _ *cook.Job) ([]pack.Asset, error) {
	close(e.started)
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestALateHitStopsTheCook(t *testing.T) {
	eachRemote(t, func(t *testing.T, g *game, remote *remoteCache) {
		g.addModels(1, "shared")
		g.build(1)
		g.RemoteTimeout = 10 * time.Second
		for _, run := range []func() cook.Result{
			func() cook.Result { return *g.build(0) },
			func() cook.Result { return g.serve().pass() },
		} {
			importer := endless{started: make(chan struct{})}
			remote.Intercept(func(context.Context, cacheserver.Request) error {
				<-importer.started
				return nil
			})
			g.forgetLocally()
			g.Producers = []cook.Producer{importer}
			if result := run(); result.Remote != 1 || len(result.Diagnostics) > 0 {
				t.Errorf("%d were remote\n%s", result.Remote, result.Diagnostics.Text())
			}
		}
	})
}

func TestADevServerSendsWhatItCookedDuringAnOutage(t *testing.T) {
	eachRemote(t, func(t *testing.T, g *game, remote *remoteCache) {
		remote.stop()
		s := g.serve()
		for range 2 {
			s.edit()
			s.pass()
		}
		eventually(t, "it warns", func() bool { return len(s.pass().Diagnostics) == 1 })
		remote.restart()

		// No pass is needed for that, and even the cook that an edit has since replaced is sent.
		other := newGame(t)
		other.RemoteCache = g.RemoteCache
		for range 2 {
			other.edit()
			eventually(t, "the cook is shared", func() bool {
				other.forgetLocally()
				return Must(cook.Build(t.Context(), other.Options)).Remote == 1
			})
		}
		eventually(t, "the warning ends", func() bool { return len(s.pass().Diagnostics) == 0 })
	})
}

func TestNoEditWaitsForAStalledServer(t *testing.T) {
	eachRemote(t, func(t *testing.T, g *game, remote *remoteCache) {
		var isBack atomic.Bool
		remote.Intercept(func(ctx context.Context, _ cacheserver.Request) error {
			for !isBack.Load() && ctx.Err() == nil {
				time.Sleep(time.Millisecond)
			}
			return nil
		})
		g.RemoteTimeout = 10 * time.Second
		s := g.serve()
		for range 4 {
			s.edit()
			if result := s.pass(); len(result.Cooked) != 1 || result.Traffic.Unanswered != s.edits {
				t.Fatalf("%v cooked\n%s", result.Cooked, result.Diagnostics.Text())
			}
		}
		isBack.Store(true)
		eventually(t, "all is sent", func() bool {
			result := s.pass()
			return len(result.Diagnostics) == 0 && result.Traffic.Sent == 4
		})
	})
}
