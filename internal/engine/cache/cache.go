// Package cache is the engine's view of the build cache and of a remote cache. Nothing that goes wrong in either fails
// a build: it costs a cook, and one warning.
//
// Look-up has two levels. The inputs that are known before a cook name the lists of what such cooks then read, and the
// present digests of one list's reads name an entry. A cook that read nothing more needs no list. A result is stored
// under the digests of the bytes that it really read, so an edit during a cook cannot poison it.
//
// No cook waits long for the remote cache. A Fetch runs in the background, and an idle core may race it. Uploads go
// through an outbox, which keeps what has failed until the server works again.
//
// A build gives up on a build cache that fails. A driver that makes many passes brackets each with BeginPass and
// EndPass, so that it takes that cache up again, and does not hold on to it while it is idle.
package cache

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/ddc/store"
	"github.com/packcook/packcook/internal/engine/cache/remote"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/sys/version"
	"github.com/packcook/packcook/pack"
)

// Options say where the caches are.
type Options struct {
	// Root is the absolute path of the build cache, or "" for none.
	Root string
	// Remote has no URL if there is no server. That is only read, unless Upload is set.
	Remote remote.Options
	Upload bool
	// NeedsKeys says that the driver uses keys even if there is no cache.
	NeedsKeys bool
}

// A Cache is safe for concurrent use.
type Cache struct {
	root string
	// store, remote and outbox are nil where there is none.
	store  *store.Store
	remote *server
	outbox *outbox
	// identity is that of this packcook. It is in every key.
	identity string

	// health is that of the build cache, and unwritable says that it has failed a write since it last worked.
	health     health
	unwritable atomic.Bool
	probes     sync.WaitGroup
	// idle is set between passes, and grown says that entries have been written since the last one ended.
	idle, grown atomic.Bool

	bulky bulky

	// pending has small entries that wait to be written together.
	mu           sync.Mutex
	pending      []ddc.Entry
	pendingBytes int64
}

// Open fails only for options that make no sense. The context bounds every transfer.
func Open(ctx context.Context, options Options) (*Cache, error) {
	server, err := openServer(ctx, options.Remote, options.Upload)
	if err != nil {
		return nil, err
	}
	c := &Cache{root: options.Root, remote: server}
	if c.root == "" && c.remote == nil && !options.NeedsKeys {
		return c, nil
	}
	c.identity, err = version.Identity()
	c.Degrade(err)
	if c.Shares() && options.Upload {
		c.outbox = newOutbox(server, c.deliver)
		server.resumed = c.resumeUploads
	}
	if err != nil || c.root == "" {
		return c, nil
	}
	c.store, err = ddc.Open(c.root)
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Close ends the transfers, and lets go of the build cache.
func (c *Cache) Close() {
	if c.remote != nil {
		c.closeRemote()
	}
	c.probes.Wait()
	if c.store != nil {
		_ = c.store.Close() // The end of the process would do as well.
	}
}

// Degrade notes a problem of the build cache. A nil error, or a plain miss, is none.
func (c *Cache) Degrade(err error) {
	if err != nil && !errors.Is(err, ddc.ErrNotFound) {
		c.health.note(err, 0)
	}
}

// Diagnostics returns a warning for each cache that has had a problem.
func (c *Cache) Diagnostics() pack.Diagnostics {
	var diagnostics pack.Diagnostics
	if c.remote != nil {
		diagnostics = c.remote.diagnostics()
	}
	problem := c.health.current()
	if problem == nil {
		return diagnostics
	}
	fault := pack.Fault(diag.CacheDegraded, "the build cache "+c.root, "a working cache", problem.Error(),
		"the output is right, and only time was lost; "+
			"if this repeats, free some space or choose another --build-cache-root")
	return append(diagnostics, fault.Saying("the build cache %s is not working: %v", c.root, problem).AsWarning())
}

// write gives up on the build cache after one failure, so that a full or stuck one costs one wait.
func (c *Cache) write(change func() error) {
	if c.store == nil || c.unwritable.Load() {
		return
	}
	start := time.Now()
	if err := change(); err != nil {
		c.unwritable.Store(true)
		c.health.note(err, time.Since(start))
	}
}

// Keeps reports whether there is a build cache.
func (c *Cache) Keeps() bool { return c.store != nil }

// ReadNote returns a driver's own record, or nil. otherRelease says that there is one, but from another packcook.
func (c *Cache) ReadNote(key ddc.Key) (note []byte, otherRelease bool) {
	if c.store == nil {
		return nil, false
	}
	note, err := c.store.ReadNote(key)
	if err != nil {
		c.Degrade(err)
		return nil, false
	}
	note, same := bytes.CutPrefix(note, []byte(c.identity+"\n"))
	if !same {
		return nil, true
	}
	return note, false
}

// WriteNote replaces a driver's own record with what appendTo appends, which is about size bytes.
func (c *Cache) WriteNote(key ddc.Key, size int, appendTo func([]byte) []byte) {
	c.write(func() error {
		heading := append(make([]byte, 0, size), c.identity+"\n"...)
		return c.store.WriteNote(key, appendTo(heading))
	})
}

// Trim brings the build cache within a limit, and spares the entries that are in use.
func (c *Cache) Trim(limit int64, inUse []ddc.Key) {
	c.write(func() error { return c.store.Trim(limit, inUse...) })
}
