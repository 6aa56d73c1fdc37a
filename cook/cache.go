package cook

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/sys/version"
	"github.com/packcook/packcook/pack"
)

// segmentBytes is how much of small entries gathers before they are written as one file.
const segmentBytes = 1 << 20

// A cache is a build's view of the build cache. Nothing that goes wrong in it
// fails the build: it costs a cold cook, and one warning.
//
// Look-up has two levels. The inputs known before a cook name the list of
// files that the cook then read, and the present digests of those name the
// entry. A cook that read nothing more needs no list.
type cache struct {
	store    *ddc.Store // nil if there is none
	root     string
	identity string

	problem    atomic.Pointer[error] // the first
	unwritable atomic.Bool

	mu           sync.Mutex
	pending      []ddc.Entry
	pendingBytes int64
}

// openCache needs no identity if there is no root, unless something else needs keys.
func openCache(options Options, needsKeys bool) (*cache, error) {
	c := &cache{root: options.BuildCacheRoot}
	if c.root == "" && !needsKeys {
		return c, nil
	}
	var err error
	if c.identity, err = version.Identity(); err != nil || c.root == "" {
		c.degrade(err)
		return c, nil
	}
	c.store, err = ddc.Open(c.root)
	return c, err
}

func (c *cache) close() {
	if c.store != nil {
		_ = c.store.Close() // the end of the process does as well
	}
}

func (c *cache) degrade(err error) {
	if err != nil && !errors.Is(err, ddc.ErrNotFound) {
		c.problem.CompareAndSwap(nil, &err)
	}
}

func (c *cache) diagnostics() pack.Diagnostics {
	problem := c.problem.Load()
	if problem == nil {
		return nil
	}
	return pack.Diagnostics{pack.Fault(pack.CodeCacheDegraded, "the build cache "+c.root, "a working cache", (*problem).Error(),
		"the output is right, and only time was lost; if this repeats, free some space or choose another --build-cache-root").AsWarning()}
}

// The two levels of keys.
const (
	entryKey = "entry"
	readsKey = "reads"
)

func (c *cache) key(level string, inputs pack.Digest) ddc.Key {
	return ddc.NewKey(level, c.identity, string(inputs[:]))
}

func (c *cache) inspect(key ddc.Key) *ddc.Stored {
	stored, err := c.store.Inspect(key)
	c.degrade(err)
	return stored
}

// lookUp follows the two levels. open returns the manifest under a key; after a hit, its last call was for the entry.
func (c *cache) lookUp(inputs cooked.Inputs, files *reader, open func(ddc.Key) ([]byte, bool)) record {
	static := inputs.Identity()
	key := c.key(entryKey, static)
	encoded, found := open(key)
	if !found {
		list, found := open(c.key(readsKey, static))
		if !found {
			return record{}
		}
		reads, err := cooked.DecodeReads(list)
		var readable bool
		if inputs.Reads, readable = files.present(reads); err != nil || !readable {
			return record{}
		}
		key = c.key(entryKey, inputs.Identity())
		if encoded, found = open(key); !found {
			return record{}
		}
	}
	manifest := new(cooked.Manifest)
	if err := manifest.UnmarshalBinary(encoded); err != nil {
		c.degrade(err)
		return record{}
	}
	return record{key: key, encoded: encoded, manifest: manifest}
}

// find returns the entry for the inputs known before a cook, or nil.
func (c *cache) find(inputs cooked.Inputs, files *reader) (stored *ddc.Stored, hit record) {
	if c.store == nil {
		return nil, hit
	}
	drop := func() {
		if stored != nil {
			stored.Close()
		}
		stored = nil
	}
	hit = c.lookUp(inputs, files, func(key ddc.Key) ([]byte, bool) {
		drop()
		if stored = c.inspect(key); stored == nil {
			return nil, false
		}
		return stored.Manifest, true
	})
	if hit.manifest == nil {
		drop()
	}
	return stored, hit
}

// entriesOf returns a product's entry, and the list of its reads if it has any.
func (c *cache) entriesOf(product *Product) (entry ddc.Entry, list *ddc.Entry) {
	inputs := product.Inputs
	entry = ddc.Entry{Key: c.key(entryKey, inputs.Identity()), Files: product.Files}
	if entry.Manifest, _ = product.AppendBinary(make([]byte, 0, 512)); len(inputs.Reads) == 0 {
		return entry, nil
	}
	reads := slices.Clone(inputs.Reads)
	for i := range reads {
		if !reads[i].Absent() {
			reads[i].Digest = pack.Digest{0: 1} // so that the list outlasts an edit
		}
	}
	inputs.Reads = nil
	return entry, &ddc.Entry{Key: c.key(readsKey, inputs.Identity()), Manifest: cooked.EncodeReads(reads)}
}

// add stores a product: a large one at once, so that its memory is freed, and small ones in batches.
func (c *cache) add(product *Product) record {
	if c.store == nil || product.private {
		return record{key: c.key(entryKey, product.Inputs.Identity()), manifest: product.Manifest}
	}
	entry, list := c.entriesOf(product)
	if list != nil {
		c.listReads(*list)
	}
	c.enqueue(entry)
	return record{key: entry.Key, encoded: entry.Manifest, manifest: product.Manifest}
}

// listReads stores a list of reads. Which files a cook reads can depend on their content, so the latest list replaces any other.
func (c *cache) listReads(list ddc.Entry) {
	if stored := c.inspect(list.Key); stored != nil {
		defer stored.Close()
		if bytes.Equal(stored.Manifest, list.Manifest) {
			return
		}
		c.write(func() error { return c.store.Remove(list.Key) })
	}
	c.enqueue(list)
}

func (c *cache) enqueue(entry ddc.Entry) {
	size := entry.Size()
	if size >= segmentBytes/4 {
		c.publish([]ddc.Entry{entry})
		return
	}
	c.mu.Lock()
	c.pending, c.pendingBytes = append(c.pending, entry), c.pendingBytes+size
	full := c.pendingBytes >= segmentBytes
	c.mu.Unlock()
	if full {
		c.flush()
	}
}

func (c *cache) flush() {
	c.mu.Lock()
	entries := c.pending
	c.pending, c.pendingBytes = nil, 0
	c.mu.Unlock()
	if len(entries) > 0 {
		c.publish(entries)
	}
}

func (c *cache) publish(entries []ddc.Entry) {
	c.write(func() error {
		outcomes, err := c.store.Write(entries...)
		for i, outcome := range outcomes {
			if outcome == ddc.Conflict && len(entries[i].Files) > 0 {
				c.degrade(fmt.Errorf("two results for the key %s: a producer is not deterministic", entries[i].Key))
			}
		}
		return err
	})
}

// write gives up on the cache after one failure, so that a full or stuck one costs one wait.
func (c *cache) write(change func() error) {
	if c.unwritable.Load() {
		return
	}
	if err := change(); err != nil && !errors.Is(err, ddc.ErrNotFound) {
		c.degrade(err)
		c.unwritable.Store(true)
	}
}

func (c *cache) readState(key ddc.Key, into *state) {
	if c.store == nil {
		return
	}
	note, err := c.store.ReadNote(key)
	if err == nil {
		var same bool
		if note, same = bytes.CutPrefix(note, []byte(c.identity+"\n")); same {
			err = into.decode(note)
		}
		into.otherRelease = !same
	}
	c.degrade(err)
}

// finish saves the state and trims the cache, unless the build changed nothing.
func (c *cache) finish(key ddc.Key, next *nextState, limit int64) {
	if c.store == nil || !next.worthSaving() {
		return
	}
	inUse, size := make([]ddc.Key, len(next.records)), 0
	for i := range next.records {
		inUse[i] = next.records[i].key
		size += len(next.records[i].encoded) + 256
	}
	c.write(func() error {
		return c.store.WriteNote(key, next.encode(append(make([]byte, 0, size), c.identity+"\n"...)))
	})
	c.write(func() error { return c.store.Trim(limit, inUse...) })
}
