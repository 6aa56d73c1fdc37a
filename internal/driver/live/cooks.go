package live

import (
	"context"
	"sync"
	"time"

	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/pass"
	"github.com/packcook/packcook/pack"
)

// cooks runs each cook on a goroutine of its own, so that it can outlast the pass that started it.
type cooks struct {
	// goroutines includes those of cooks that were stopped, and have not noticed yet.
	goroutines sync.WaitGroup

	mu sync.Mutex
	// byPath has each cook until a pass takes its result, or stops it.
	byPath map[string]*ongoing
}

// An ongoing cook is one that no pass has taken the result of.
type ongoing struct {
	attempt pass.Attempt
	// earlier is the manifest of the declaration's last cook, or nil.
	earlier *cooked.Manifest
	library *relay
	started time.Time
	cancel  context.CancelFunc

	// product and err are set when done is closed.
	done    chan struct{}
	product *action.Product
	err     error
}

// cook takes up the declaration's ongoing cook if its inputs are still the same, and otherwise starts another.
// If ctx ends first, the cook goes on.
func (c *cooks) cook(ctx context.Context, attempt pass.Attempt, earlier *cooked.Manifest) (*action.Product, error) {
	path := attempt.Subject.Stored
	if old := c.find(path); old != nil && old.serves(ctx, attempt) {
		old.library.attach(ctx, attempt.Library)
		if err := old.await(ctx); err != nil {
			return nil, err
		}
		// It may have read more since the first look, and through the earlier pass's view of the folders.
		if old.isCurrent(ctx, attempt) && ctx.Err() == nil {
			return c.take(path, old)
		}
	}
	// A look that was cut short says nothing about the ongoing cook.
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	c.stop(path)
	if attempt.Reader.Quick(ctx) {
		return attempt.Reader.Cook(ctx) // Handing it to a goroutine would cost more than cooking it twice.
	}
	fresh := c.start(ctx, attempt, earlier)
	if err := fresh.await(ctx); err != nil {
		return nil, err
	}
	return c.take(path, fresh)
}

func (c *cooks) start(passCtx context.Context, attempt pass.Attempt, earlier *cooked.Manifest) *ongoing {
	ctx, cancel := context.WithCancel(context.WithoutCancel(passCtx))
	cook := &ongoing{
		attempt: attempt,
		earlier: earlier,
		library: new(relay),
		started: time.Now(),
		cancel:  cancel,
		done:    make(chan struct{}),
	}
	cook.library.attach(passCtx, attempt.Library)
	attempt.Reader.ReadThrough(cook.library)

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byPath == nil {
		c.byPath = map[string]*ongoing{}
	}
	c.byPath[attempt.Subject.Stored] = cook
	c.goroutines.Go(func() {
		defer close(cook.done)
		cook.product, cook.err = attempt.Reader.Cook(ctx)
	})
	return cook
}

// serves reports whether the cook, as far as it has come, is the one that a later attempt needs.
func (o *ongoing) serves(ctx context.Context, attempt pass.Attempt) bool {
	if attempt.Forced && !o.attempt.Forced || o.library.hasRefused() {
		return false
	}
	return o.isCurrent(ctx, attempt)
}

// isCurrent reports whether all that the cook has read is still the same.
func (o *ongoing) isCurrent(ctx context.Context, attempt pass.Attempt) bool {
	inputs := o.attempt.Inputs
	inputs.Reads = o.attempt.Reader.Recorded()
	select {
	case <-o.done:
		if o.product != nil {
			inputs = o.product.Inputs
		}
	default:
	}
	return attempt.Reader.ChangeSince(ctx, &inputs, &attempt.Inputs) == ""
}

// await returns once the cook has ended, or with an error once ctx has.
func (o *ongoing) await(ctx context.Context) error {
	select {
	case <-o.done:
		return nil
	case <-ctx.Done():
		go o.releaseMemory()
		return context.Cause(ctx)
	}
}

// releaseMemory keeps a result that no pass is waiting for from holding up the cooks of other passes.
func (o *ongoing) releaseMemory() {
	<-o.done
	if o.product != nil {
		o.product.Memory.Release()
	}
}

func (c *cooks) find(path string) *ongoing {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byPath[path]
}

// take hands over the result of a cook that has ended.
func (c *cooks) take(path string, cook *ongoing) (*action.Product, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.byPath, path)
	cook.cancel()
	return cook.product, cook.err
}

// stop ends a declaration's ongoing cook, if it has one. It does not wait for that.
func (c *cooks) stop(path string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cook := c.byPath[path]; cook != nil {
		delete(c.byPath, path)
		cook.cancel()
		go cook.releaseMemory()
	}
}

func (c *cooks) stopUnless(keeps func(path string) bool) {
	for path := range c.paths() {
		if !keeps(path) {
			c.stop(path)
		}
	}
}

func (c *cooks) paths() map[string]bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	paths := make(map[string]bool, len(c.byPath))
	for path := range c.byPath {
		paths[path] = true
	}
	return paths
}

func (c *cooks) backlog(slowAfter time.Duration) Backlog {
	c.mu.Lock()
	defer c.mu.Unlock()
	backlog := Backlog{Count: len(c.byPath), Slow: map[pack.GUID]bool{}}
	for _, cook := range c.byPath {
		if time.Since(cook.started) < slowAfter {
			continue
		}
		backlog.AnySlow = true
		for _, manifest := range []*cooked.Manifest{cook.attempt.Subject.Manifest, cook.earlier} {
			for i := 0; manifest != nil && i < len(manifest.Assets); i++ {
				backlog.Slow[manifest.Assets[i].GUID] = true
			}
		}
	}
	return backlog
}
