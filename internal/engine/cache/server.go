package cache

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/cache/remote"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// A server is a remote cache. A problem with it costs one wait at most.
type server struct {
	client  *remote.Client
	uploads bool
	// ctx ends when the Cache is closed.
	ctx    context.Context
	cancel context.CancelFunc

	reading, writing atomic.Pointer[direction]
	health           health
}

// A direction is the downloads or the uploads. Stopping it ends those that are under way, and refuses any more.
type direction struct {
	ctx  context.Context
	stop context.CancelFunc
}

// openServer returns nil if there is to be none.
func openServer(ctx context.Context, options Options) (*server, error) {
	if options.Remote == "" {
		return nil, nil
	}
	client, err := remote.Open(options.Remote, options.Timeout)
	if err != nil {
		return nil, err
	}
	s := &server{client: client, uploads: options.Upload}
	s.ctx, s.cancel = context.WithCancel(ctx)
	s.resume()
	return s, nil
}

// resume starts each direction that is not running.
func (s *server) resume() {
	for _, place := range []*atomic.Pointer[direction]{&s.reading, &s.writing} {
		if old := place.Load(); old == nil || old.ctx.Err() != nil {
			ctx, stop := context.WithCancel(s.ctx)
			place.Store(&direction{ctx: ctx, stop: stop})
		}
	}
}

func (s *server) close() {
	if s != nil {
		s.cancel()
		s.client.Close()
	}
}

// try reports whether a transfer worked. After an error it gives up on as much as the error discredits: an upload may
// still heal a bad entry, and a server that refuses uploads may still be read.
func (s *server) try(way *direction, transfer func(context.Context) error) bool {
	if way.ctx.Err() != nil {
		return false
	}
	start := time.Now()
	err := transfer(way.ctx)
	if err == nil || errors.Is(err, ddc.ErrNotFound) || errors.Is(err, context.Canceled) {
		return err == nil
	}
	switch {
	case errors.Is(err, remote.ErrEvicted):
	case errors.Is(err, remote.ErrWrongBytes), errors.Is(err, remote.ErrRefused):
		way.stop()
	default:
		s.reading.Load().stop()
		s.writing.Load().stop()
	}
	s.health.note(err, time.Since(start))
	return false
}

// find returns nil for a miss or an error.
func (s *server) find(key ddc.Key) (found *remote.Found) {
	s.try(s.reading.Load(), func(ctx context.Context) (err error) {
		found, err = s.client.Find(ctx, key)
		return err
	})
	return found
}

func (s *server) download(found *remote.Found, atHand func(pack.FileInfo) []byte) bool {
	return s.try(s.reading.Load(), func(ctx context.Context) error { return found.Download(ctx, atHand) })
}

func (s *server) put(entry ddc.Entry) bool {
	return s.uploads && s.try(s.writing.Load(), func(ctx context.Context) error { return s.client.Put(ctx, entry) })
}

// probe asks for a key that nobody stores. A server that works says that it has none.
func (s *server) probe() error {
	_, err := s.client.Find(s.ctx, ddc.NewKey("probe"))
	if errors.Is(err, ddc.ErrNotFound) {
		return nil
	}
	return err
}

func (s *server) diagnostics() pack.Diagnostics {
	if s == nil {
		return nil
	}
	problem := s.health.current()
	if problem == nil {
		return nil
	}
	const hint = "the output is right, and only time was lost; " +
		"check the server and the credentials, which are sent only over https"
	subject := "the remote cache " + s.client.String()
	fault := pack.Fault(diag.RemoteDegraded, subject, "a working server", problem.Error(), hint)
	return pack.Diagnostics{fault.Saying("%s is not working: %v", subject, problem).AsWarning()}
}
