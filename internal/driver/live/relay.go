package live

import (
	"context"
	"errors"
	"io/fs"
	"sync"

	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/pack"
)

// A relay is the library of an ongoing cook. It asks the pass that is waiting for the cook. Between passes a read
// waits, and one that the end of a pass cuts short is put to the next.
type relay struct {
	mu      sync.Mutex
	current *attachment
	// refused says that a pass has given the cook an error, which no other pass should be left with.
	refused bool
}

// An attachment is one pass's library, for as long as its context lasts. replaced is closed when there is a later one.
type attachment struct {
	ctx      context.Context
	library  action.Library
	replaced chan struct{}
}

func (r *relay) attach(ctx context.Context, library action.Library) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current != nil {
		close(r.current.replaced)
	}
	r.current = &attachment{ctx: ctx, library: library, replaced: make(chan struct{})}
}

func (r *relay) hasRefused() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.refused
}

func (r *relay) Asset(ctx context.Context, guid pack.GUID, purpose action.Purpose) (asset action.Shelved, err error) {
	err = r.ask(ctx, func(library action.Library) (err error) {
		asset, err = library.Asset(ctx, guid, purpose)
		return err
	})
	return asset, err
}

func (r *relay) Package(ctx context.Context, packageID pack.GUID, purpose action.Purpose) (path string, err error) {
	err = r.ask(ctx, func(library action.Library) (err error) {
		path, err = library.Package(ctx, packageID, purpose)
		return err
	})
	return path, err
}

// ask puts a question to one pass after another, until one that is still running has answered it.
func (r *relay) ask(ctx context.Context, question func(action.Library) error) error {
	for {
		r.mu.Lock()
		pass := r.current
		r.mu.Unlock()
		if err := question(pass.library); r.accepts(pass, err) {
			return err
		}
		select {
		case <-pass.replaced:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// accepts reports whether an answer came from a pass that is still running.
func (r *relay) accepts(pass *attachment, answer error) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if pass.ctx.Err() != nil {
		return false
	}
	r.refused = r.refused || answer != nil && !errors.Is(answer, fs.ErrNotExist)
	return true
}
