package pass

import (
	"context"
	"errors"
	"sync"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cache"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

var errOtherSide = producer.Transiently(errors.New("the declaration's result comes another way"))

// A race is one step's look-up in the remote cache, against its cook. The cook starts once the look-up has missed, or
// sooner if the server is slow and a core is idle. Both give the same bytes, so it does not matter which is first.
//
// The graph lets a node wait for one thing at a time, so only one of the two may read other declarations. That is the
// look-up until the cook starts. A cook that reads one wins the race by that.
type race struct {
	fetch *cache.Fetch
	// library is the step's own.
	library action.Library

	// mu is held while the look-up uses its reader.
	mu     sync.Mutex
	reader *action.Reader
}

// fetchOrCook returns what the remote cache has for a step, or else the outcome of its cook.
func (p *Pass[P]) fetchOrCook(ctx context.Context, attempt Attempt) (*cache.Hit, *action.Product, error) {
	r := &race{library: attempt.Library, reader: p.pipeline.NewReader(attempt.Subject, attempt.Library)}
	r.reader.Crowded = true
	lookUpCtx, endLookUp := context.WithCancel(ctx)
	defer r.awaitReader() // Nothing may touch the project once the pass has ended.
	defer endLookUp()
	r.fetch = p.Cache.StartFetch(attempt.Inputs, func(reads []cooked.Read) ([]cooked.Read, bool) {
		return r.present(lookUpCtx, reads)
	})
	if !r.awaitIdleCore(ctx, attempt.Reader) {
		if hit := r.fetch.Settle(); hit != nil {
			return hit, nil, nil
		}
		product, err := p.runCook(ctx, attempt)
		return nil, product, err
	}
	defer attempt.Reader.Unclaim()
	cookCtx, endCook := r.fetch.Rival(ctx)
	defer endCook()
	attempt.Library = r
	attempt.Reader.ReadThrough(r)
	product, err := p.runCook(cookCtx, attempt)
	hit := r.fetch.Settle()
	if hit == nil {
		return nil, product, err
	}
	if product != nil {
		product.Release()
	}
	return hit, nil, nil
}

func (r *race) present(ctx context.Context, reads []cooked.Read) ([]cooked.Read, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if ctx.Err() != nil {
		return nil, false
	}
	return r.reader.Present(ctx, reads)
}

// awaitReader waits until the look-up is not using its reader.
func (r *race) awaitReader() {
	r.mu.Lock()
	defer r.mu.Unlock()
}

// awaitIdleCore reports true once the cook should start beside the look-up, and false if that has ended first.
func (r *race) awaitIdleCore(ctx context.Context, cook *action.Reader) bool {
	for r.fetch.AwaitOverdue(ctx) && cook.ClaimIdleCore(ctx, r.fetch.Done()) {
		if r.fetch.Overdue() && r.mu.TryLock() {
			r.reader.ReadThrough(closedLibrary{})
			r.mu.Unlock()
			return true
		}
		// The look-up may be waiting for another declaration, whose cook needs the core.
		cook.Unclaim()
		r.awaitReader()
	}
	return false
}

// Asset implements action.Library for the cook.
func (r *race) Asset(ctx context.Context, guid pack.GUID, purpose action.Purpose) (action.Shelved, error) {
	return r.cooksLibrary().Asset(ctx, guid, purpose)
}

// Package implements action.Library for the cook.
func (r *race) Package(ctx context.Context, packageID pack.GUID, purpose action.Purpose) (string, error) {
	return r.cooksLibrary().Package(ctx, packageID, purpose)
}

// cooksLibrary ends the race. A cook that has lost it may not have noticed yet.
func (r *race) cooksLibrary() action.Library {
	if r.fetch.Settle() != nil {
		return closedLibrary{}
	}
	return r.library
}

// A closedLibrary is that of the side which may not read other declarations.
type closedLibrary struct{}

func (closedLibrary) Asset(context.Context, pack.GUID, action.Purpose) (action.Shelved, error) {
	return action.Shelved{}, errOtherSide
}

func (closedLibrary) Package(context.Context, pack.GUID, action.Purpose) (string, error) {
	return "", errOtherSide
}
