package cache

import (
	"slices"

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
	static := inputs.Identity()
	record := Record{Key: c.key(cookEntry, static), Manifest: new(cooked.Manifest)}
	var found bool
	if record.Encoded, found = open(record.Key); !found {
		list, listed := open(c.key(readsEntry, static))
		if !listed {
			return Record{}, false
		}
		reads, err := cooked.DecodeReads(list)
		if err != nil {
			return Record{}, false
		}
		if inputs.Reads, found = present(reads); !found {
			return Record{}, false
		}
		record.Key = c.Key(&inputs)
		if record.Encoded, found = open(record.Key); !found {
			return Record{}, false
		}
	}
	err := record.Manifest.UnmarshalBinary(record.Encoded)
	c.Degrade(err)
	return record, err == nil
}

// entriesOf returns the entry of a cook, and that of the list of its reads if it has any.
func (c *Cache) entriesOf(manifest *cooked.Manifest, files []pack.File) (entry ddc.Entry, list *ddc.Entry) {
	inputs := manifest.Inputs
	entry = ddc.Entry{Key: c.Key(&inputs), Files: files}
	entry.Manifest, _ = manifest.AppendBinary(make([]byte, 0, 512)) // Encoding cannot fail.
	if len(inputs.Reads) == 0 {
		return entry, nil
	}
	// The list has no digests, so that it outlasts an edit.
	reads := slices.Clone(inputs.Reads)
	for i := range reads {
		reads[i].Digest = pack.Digest{}
	}
	inputs.Reads = nil
	return entry, &ddc.Entry{Key: c.key(readsEntry, inputs.Identity()), Manifest: cooked.EncodeReads(reads)}
}
