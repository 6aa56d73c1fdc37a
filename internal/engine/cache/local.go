package cache

import (
	"bytes"
	"fmt"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// batchBytes is how much of small entries gathers before they are written as one file.
const batchBytes = 1 << 20

func (c *Cache) inspect(key ddc.Key) *ddc.Stored {
	stored, err := c.store.Inspect(key)
	c.Degrade(err)
	return stored
}

// Find returns the build cache's entry for the inputs that are known before a cook, or nil. Close it after use.
func (c *Cache) Find(inputs cooked.Inputs, present Present) (stored *ddc.Stored, record Record) {
	if c.store == nil {
		return nil, Record{}
	}
	drop := func() {
		if stored != nil {
			stored.Close()
		}
		stored = nil
	}
	record, found := c.lookUp(inputs, present, func(key ddc.Key) ([]byte, bool) {
		drop()
		stored = c.inspect(key)
		if stored == nil {
			return nil, false
		}
		return stored.Manifest, true
	})
	if !found {
		drop()
	}
	return stored, record
}

// Add stores a cook: a large one at once, so that its memory is freed, and small ones in batches.
func (c *Cache) Add(manifest *cooked.Manifest, files []pack.File) Record {
	if c.store == nil {
		return Record{Key: c.Key(&manifest.Inputs), Manifest: manifest}
	}
	entry, list := c.entriesOf(manifest, files)
	if list != nil {
		c.listReads(*list)
	}
	c.enqueue(entry)
	return Record{Key: entry.Key, Manifest: manifest, Encoded: entry.Manifest}
}

// listReads stores a list of reads. Which files a cook reads can depend on their content, so the latest list replaces
// any other.
func (c *Cache) listReads(list ddc.Entry) {
	if stored := c.inspect(list.Key); stored != nil {
		defer stored.Close()
		if bytes.Equal(stored.Manifest, list.Manifest) {
			return
		}
		c.write(func() error { return c.store.Remove(list.Key) })
	}
	c.enqueue(list)
}

func (c *Cache) enqueue(entry ddc.Entry) {
	size := entry.Size()
	if size >= batchBytes/4 {
		c.publish([]ddc.Entry{entry})
		return
	}
	c.mu.Lock()
	c.pending = append(c.pending, entry)
	c.pendingBytes += size
	full := c.pendingBytes >= batchBytes
	c.mu.Unlock()
	if full {
		c.Flush()
	}
}

// Flush writes the entries that are waiting for a batch.
func (c *Cache) Flush() {
	c.mu.Lock()
	entries := c.pending
	c.pending = nil
	c.pendingBytes = 0
	c.mu.Unlock()
	if len(entries) > 0 {
		c.publish(entries)
	}
}

func (c *Cache) publish(entries []ddc.Entry) {
	c.write(func() error {
		outcomes, err := c.store.Write(entries...)
		for i, outcome := range outcomes {
			if outcome == ddc.Conflict && len(entries[i].Files) > 0 {
				c.Degrade(fmt.Errorf("the key %s has two results, so a producer is not deterministic", entries[i].Key))
			}
		}
		return err
	})
}
