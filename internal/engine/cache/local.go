package cache

import (
	"fmt"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/ddc/store"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/sys/bulk"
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
		return nil, Record{}
	}
	c.listReads(&record.Manifest.Inputs) // A list that is in use must not be the next to go.
	return stored, record
}

// Add stores a cook: a large one at once, so that its memory is freed, and small ones in batches.
func (c *Cache) Add(manifest *cooked.Manifest, files []pack.File) Record {
	if c.store == nil {
		return Record{Key: c.Key(&manifest.Inputs), Manifest: manifest}
	}
	c.listReads(&manifest.Inputs)
	entry := c.entryOf(manifest, files)
	if !c.bulky.leavesOutCook(entry) {
		c.enqueue(entry)
	}
	return Record{Key: entry.Key, Manifest: manifest, Encoded: entry.Manifest}
}

// listReads makes the reads of a cook the first of the lists of its key. Two processes that do so at once may lose one
// list, which costs one cook.
func (c *Cache) listReads(inputs *cooked.Inputs) {
	if len(inputs.Reads) == 0 {
		return
	}
	key := c.listsKey(*inputs)
	var lists readLists
	if stored := c.inspect(key); stored != nil {
		defer stored.Close()
		lists = decodeLists(stored.Manifest)
	}
	if entry, changed := lists.leadWith(key, listOf(inputs.Reads)); changed {
		c.enqueue(entry)
	}
}

// load reads a whole entry of the build cache into memory. It first tells reserve its size.
func (c *Cache) load(key ddc.Key, reserve func(bytes int64) error) (entry ddc.Entry, found bool) {
	if c.store == nil {
		return entry, false
	}
	stored := c.inspect(key)
	if stored == nil {
		return entry, false
	}
	defer stored.Close()
	entry = ddc.Entry{Key: key, Manifest: stored.Manifest, Files: make([]pack.File, len(stored.Files))}
	for i, info := range stored.Files {
		entry.Files[i].FileInfo = info
	}
	if reserve(entry.Size()) != nil {
		return entry, false
	}
	for i, info := range stored.Files {
		content := lazyBuffer{size: info.Size}
		if err := stored.CopyFile(i, &content); err != nil {
			c.Degrade(err)
			return entry, false
		}
		entry.Files[i].Data = content.data
	}
	return entry, true
}

// readBlob returns a file that some entry of the build cache has, or nil.
func (c *Cache) readBlob(file pack.FileInfo) []byte {
	if c.store == nil {
		return nil
	}
	content := lazyBuffer{size: file.Size}
	if c.store.CopyBlob(file, &content) != nil {
		return nil
	}
	return content.data
}

// A lazyBuffer takes its whole size at the first write, so a miss allocates nothing.
type lazyBuffer struct {
	size int64
	data []byte
}

func (b *lazyBuffer) Write(data []byte) (int, error) {
	if b.data == nil {
		b.data = bulk.Bytes(int(b.size))[:0]
	}
	b.data = append(b.data, data...)
	return len(data), nil
}

// isBatched reports whether an entry waits for others, before it is written.
func isBatched(entry ddc.Entry) bool { return entry.Size() < batchBytes/4 }

func (c *Cache) enqueue(entry ddc.Entry) {
	if !isBatched(entry) {
		c.publish([]ddc.Entry{entry})
		return
	}
	c.mu.Lock()
	c.pending = append(c.pending, entry)
	c.pendingBytes += entry.Size()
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
		c.grown.Store(true)
		outcomes, err := c.store.Write(entries...)
		for i, outcome := range outcomes {
			if outcome == store.Conflict && len(entries[i].Files) > 0 {
				c.Degrade(fmt.Errorf("the key %s has two results, so a producer is not deterministic", entries[i].Key))
			}
		}
		return err
	})
}
