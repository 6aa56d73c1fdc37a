package cache

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cache/remote"
	"github.com/packcook/packcook/internal/engine/cooked"
)

// A Fetch is a look-up and download in the remote cache, which runs in the background. Its caller may meanwhile do the
// work itself, as a rival. Every Fetch must be settled.
type Fetch struct {
	server *server
	cancel context.CancelFunc
	done   chan struct{}

	mu      sync.Mutex
	settled bool
	hit     *Hit
	// answered says that the server has told whether it has the entry.
	answered bool
	// stopRival is set once a rival has begun, which it did at rivalSince.
	stopRival  context.CancelFunc
	rivalSince time.Time
	// counted says that it is for a cook, which the summary counts.
	counted bool
}

// A Hit is an entry that has been fetched. Release its memory once its files are written.
type Hit struct {
	ddc.Entry
	// Cook is the decoded manifest, if the entry is that of a cook.
	Cook   *cooked.Manifest
	Memory *action.Reservation
}

// A search finds an entry, by as many calls of find as it needs. It returns nil for a miss.
type search func(find func(ddc.Key) *remote.Found) (*remote.Found, *cooked.Manifest)

// StartFetch looks for a cook with the inputs that are known before one. It calls present from another goroutine,
// even after the Fetch has been settled.
func (c *Cache) StartFetch(inputs cooked.Inputs, present Present) *Fetch {
	f := c.startFetch(func(find func(ddc.Key) *remote.Found) (found *remote.Found, _ *cooked.Manifest) {
		record, isHit := c.lookUp(inputs, present, func(key ddc.Key) ([]byte, bool) {
			if found = find(key); found == nil {
				return nil, false
			}
			return found.Manifest, true
		})
		if !isHit {
			return nil, nil
		}
		return found, record.Manifest
	})
	f.counted = true
	return f
}

func (c *Cache) startFetch(search search) *Fetch {
	s := c.remote
	ctx, cancel := context.WithCancel(s.contextOf(&s.reading))
	f := &Fetch{server: s, cancel: cancel, done: make(chan struct{})}
	s.patience.begin()
	s.background.Go(func() {
		defer cancel()
		f.finish(c.fetch(ctx, search))
	})
	return f
}

// fetch returns a nil hit for a miss, and for a failure too. answered tells them apart.
func (c *Cache) fetch(ctx context.Context, search search) (hit *Hit, answered bool) {
	s := c.remote
	defer func() {
		// No graph is above this goroutine to report a crash, which would end a dev server.
		if cause := recover(); cause != nil {
			s.note(s.ctx, &s.reading, fmt.Errorf("a crash in a look-up: %v", cause))
			hit, answered = nil, false
		}
	}()
	answered = true
	worked := func(key ddc.Key, err error) bool {
		s.noteLookUp(key, err)
		answered = answered && (err == nil || errors.Is(err, ddc.ErrNotFound))
		return err == nil
	}
	found, manifest := search(func(key ddc.Key) *remote.Found {
		found, err := s.client.Find(ctx, key)
		if worked(key, err) || errors.Is(err, ddc.ErrNotFound) {
			s.patience.heard(found != nil)
		}
		return found
	})
	if found == nil {
		return nil, answered
	}
	defer c.leaveIfIdle()
	memory := s.downloading.NewReservation()
	if memory.Resize(ctx, found.Size()) != nil || !worked(found.Key, found.Download(ctx, c.readBlob)) {
		memory.Release()
		return nil, false
	}
	c.outbox.markShared(found.Key)
	return &Hit{Entry: found.Entry, Cook: manifest, Memory: memory}, true
}

// noteLookUp takes the outcome of a look-up. Even one that nobody waits for any more tells how the server is.
func (s *server) noteLookUp(key ddc.Key, err error) {
	if errors.Is(err, ddc.ErrNotFound) || errors.Is(err, remote.ErrDamaged) {
		s.lacking.Store(key, true)
	}
	if !errors.Is(err, context.Canceled) {
		s.note(s.ctx, &s.reading, err)
	}
}

func (f *Fetch) finish(hit *Hit, answered bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer close(f.done)
	if f.settled {
		if hit != nil {
			hit.Memory.Release()
		}
		return
	}
	f.hit, f.answered = hit, answered
	if hit != nil && f.stopRival != nil {
		f.server.patience.earn(time.Since(f.rivalSince))
		f.stopRival()
	}
}

// Done is closed when the Fetch has ended by itself.
func (f *Fetch) Done() <-chan struct{} { return f.done }

// Overdue reports whether the server has been waited for long enough, so that an idle core should do the work.
func (f *Fetch) Overdue() bool { return f.server.patience.left() <= 0 }

// AwaitOverdue waits until the Fetch is Overdue, and reports false if it or ctx has ended first.
func (f *Fetch) AwaitOverdue(ctx context.Context) bool {
	for !f.Overdue() {
		select {
		case <-time.After(f.server.patience.left()):
		case <-f.done:
			return false
		case <-ctx.Done():
			return false
		}
	}
	return true
}

// Rival returns the context for doing the work beside the Fetch. It ends at a hit. Call stop after the work.
func (f *Fetch) Rival(ctx context.Context) (rival context.Context, stop context.CancelFunc) {
	rival, stop = context.WithCancel(ctx)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.stopRival, f.rivalSince = stop, time.Now()
	if f.hit != nil {
		stop()
	}
	return rival, stop
}

// Settle returns the hit, if there is one by now. Otherwise it returns nil, and there will be none.
// It does not wait, and may be called again for the same answer.
func (f *Fetch) Settle() *Hit {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.settled && !f.answered && f.counted {
		f.server.abandoned.Add(1)
	}
	f.settled = true
	f.cancel()
	return f.hit
}
