package cache

import (
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// The sorts of entry. Each has keys of its own.
const (
	cookEntry  = "entry"
	readsEntry = "reads"
	pieceEntry = "piece"
)

func (c *Cache) key(sort string, inputs pack.Digest) ddc.Key {
	return ddc.NewKey(sort, c.identity, string(inputs[:]))
}

// Key returns the key of a cook with these inputs.
func (c *Cache) Key(inputs *cooked.Inputs) ddc.Key { return c.key(cookEntry, inputs.Identity()) }

// A Present function returns the digests that some reads have now. It reports false if one cannot be answered.
type Present func([]cooked.Read) ([]cooked.Read, bool)

// A Record is a cook as a cache has it.
type Record struct {
	Key      ddc.Key
	Manifest *cooked.Manifest
	// Encoded is the stored form of the manifest.
	Encoded []byte
}

// lookUp follows the two levels from the inputs that are known before a cook. open returns the manifest under a key.
// After a hit, its last call was for the cook's entry.
func (c *Cache) lookUp(inputs cooked.Inputs, present Present, open func(ddc.Key) ([]byte, bool)) (Record, bool) {
	direct := c.Key(&inputs)
	if encoded, found := open(direct); found {
		return c.decodeRecord(direct, encoded)
	}
	lists, found := open(c.listsKey(inputs))
	if !found {
		return Record{}, false
	}
	for _, list := range decodeLists(lists) {
		reads, err := cooked.DecodeReads(list)
		if err != nil {
			continue
		}
		var answered bool
		inputs.Reads, answered = present(reads)
		if !answered {
			continue
		}
		key := c.Key(&inputs)
		if encoded, found := open(key); found {
			return c.decodeRecord(key, encoded)
		}
	}
	return Record{}, false
}

func (c *Cache) decodeRecord(key ddc.Key, encoded []byte) (Record, bool) {
	manifest := new(cooked.Manifest)
	if err := manifest.UnmarshalBinary(encoded); err != nil {
		c.Degrade(err)
		return Record{}, false
	}
	return Record{Key: key, Manifest: manifest, Encoded: encoded}, true
}

func (c *Cache) entryOf(manifest *cooked.Manifest, files []pack.File) ddc.Entry {
	encoded, _ := manifest.AppendBinary(make([]byte, 0, 512)) // Encoding cannot fail.
	return ddc.Entry{Key: c.Key(&manifest.Inputs), Manifest: encoded, Files: files}
}
